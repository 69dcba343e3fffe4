// Needs: core/base/names.cpp core/files/csv.cpp core/files/csv_records.cpp core/files/file_io.cpp
// Needs: core/files/csv_cells.cpp core/files/table_reader.cpp
// Needs: core/files/image_files.cpp core/datasets/dataset.cpp core/datasets/label_table.cpp
// Needs: core/datasets/list_file.cpp core/datasets/name_matching.cpp core/layouts/class_folders.cpp
// Needs: core/datasets/class_words.cpp core/layouts/folder_tree.cpp core/datasets/image_index.cpp
// Needs: core/layouts/label_columns.cpp core/layouts/label_files.cpp core/layouts/split_folders.cpp
// Needs: core/layouts/split_words.cpp core/layouts/table_names.cpp core/layouts/table_rows.cpp

#include "core/datasets/class_words.h"
#include "core/files/file_io.h"
#include "core/layouts/class_folders.h"
#include "core/layouts/label_files.h"
#include "tests/fuzz/fuzz_target.h"

#include <QTemporaryDir>

#include <algorithm>

using namespace apn;
using namespace Qt::StringLiterals;

/// The first line has the names of images, with spaces between them. The rest is read as each kind of file
/// that gives a dataset its labels.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    static const QTemporaryDir folder;
    const QByteArray bytes = QByteArrayView(data, static_cast<qsizetype>(size)).toByteArray();
    const qsizetype lineEnd = bytes.indexOf('\n');
    QStringList names = QString::fromUtf8(bytes.left(lineEnd)).split(u' ', Qt::SkipEmptyParts);
    names.removeIf([](const QString& name) { return name.split(u'/').contains(QString()); });
    names.sort();
    names.removeDuplicates();
    std::vector<LayoutRow> listed;
    std::ranges::transform(names, std::back_inserter(listed),
                           [](const QString& name) { return LayoutRow{.name = name}; });
    Dataset start{.imageFolder = folder.path()};
    fuzz::isAccepted([&] { readClassFolders(listed, ListingChoices::Folders::Unsaid, start); });

    const QString content = fuzz::asFile(bytes.mid(lineEnd + 1));
    const QStringList tables =
        u"train.csv _classes.csv metadata.csv metadata.jsonl val_annotations.txt places365_val.txt"_s.split(
            u' ');
    for (const QString& name : tables + QStringList{u"categories_places365.txt"_s, u"words.txt"_s}) {
        QFile::link(content, folder.filePath(name));
    }
    for (const QString& table : tables) {
        fuzz::isAccepted([&] {
            Dataset dataset = start;
            std::vector<LayoutRow> images = listed;
            QStringList files{table, u"words.txt"_s};
            readLabelFiles(images, files, {}, dataset, {});
            fuzz::require(images.size() >= listed.size());
            setImages(dataset, std::move(images));
            readClassWords(dataset, files);
            fuzz::require(dataset.classWords.empty() ||
                          dataset.classWords.size() == dataset.classNames.size());
        });
    }
    return 0;
}
