// Needs: core/datasets/unpacking.cpp core/files/file_io.cpp -larchive

#include "core/datasets/unpacking.h"
#include "tests/fuzz/fuzz_target.h"

#include <QTemporaryDir>

#include <filesystem>

using namespace apn;
using namespace Qt::StringLiterals;

/// Zip and tar files. Nothing but plain files may be made, within the folder and the limit.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    constexpr qint64 limit = 1 << 20;
    const QTemporaryDir scratch;
    const QString folder = scratch.filePath(u"a/b/in"_s);
    fuzz::isAccepted([&] {
        unpackArchive(fuzz::asFile({data, static_cast<qsizetype>(size)}), folder, {},
                      {.bytes = limit, .entries = 50});
    });
    std::error_code tooDeep;
    for (std::filesystem::recursive_directory_iterator entry(scratch.path().toStdString(), tooDeep), end;
         entry != end; entry.increment(tooDeep)) {
        const bool inside = entry->path().native().starts_with(folder.toStdString() + '/');
        fuzz::require(!entry->is_symlink() &&
                      (inside || folder.toStdString().starts_with(entry->path().native())));
        fuzz::require(entry->is_directory() || (entry->is_regular_file() && entry->file_size() <= limit));
    }
    return 0;
}
