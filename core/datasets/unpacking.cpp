#include "core/datasets/unpacking.h"

#include "core/files/file_io.h"

#include <QDir>

#include <archive.h>
#include <archive_entry.h>

using namespace Qt::StringLiterals;

namespace apn {

void unpackArchive(const QString& path, const QString& folder, const Job& job)
{
    const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
    const auto check = [&](int status) {
        if (status < ARCHIVE_WARN) {
            throw fileError(path, u"it could not be unpacked (%1)"_s.arg(
                                      QString::fromUtf8(archive_error_string(reader.get()))));
        }
        return status;
    };
    QDir().mkpath(folder);
    const QByteArray root = QFile::encodeName(QDir(folder).canonicalPath() + u'/');
    if (root == "/") {
        throw fileError(folder, u"the folder cannot be made"_s);
    }
    archive_read_support_filter_gzip(reader.get());
    archive_read_support_format_tar(reader.get());
    check(archive_read_open_filename(reader.get(), QFile::encodeName(path).constData(), 1 << 16));
    for (archive_entry* entry = nullptr;
         check(archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
        job.throwIfStopped();
        if (archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr) {
            archive_entry_set_pathname(entry, QByteArray(root + archive_entry_pathname(entry)).constData());
            // It calls a failed write, such as on a full disk, only a warning.
            check(archive_read_extract(reader.get(), entry, ARCHIVE_EXTRACT_SECURE_NODOTDOT) == ARCHIVE_OK
                      ? ARCHIVE_OK
                      : ARCHIVE_FATAL);
        }
    }
}

} // namespace apn
