#include "core/datasets/archive_cache.h"
#include "core/files/file_io.h"
#include "core/files/image_files.h"
#include "core/layouts/class_folders.h"
#include "core/layouts/class_words.h"
#include "core/layouts/folder_tree.h"
#include "core/layouts/label_files.h"
#include "core/layouts/layouts.h"
#include "core/layouts/table_names.h"
#include "core/layouts/table_rows.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Where a dataset has no test images to be judged on, its validation images take their place.
void testOnValidation(std::vector<LayoutRow>& images, Dataset& dataset)
{
    const auto has = [&](Split split, bool labelled) {
        return std::ranges::any_of(images, [&](const LayoutRow& image) {
            return image.split == split && image.className.isEmpty() != labelled;
        });
    };
    const bool unlabelledTests = has(Split::Test, false);
    if (has(Split::Test, true) ||
        !(has(Split::Validation, true) || (has(Split::Validation, false) && !unlabelledTests))) {
        return;
    }
    for (LayoutRow& image : images) {
        image.split = image.split == Split::Validation ? Split::Test : image.split;
    }
    dataset.notes.emplace_back(
        unlabelledTests ? "The test images have no labels, so the val images count as test images too."
                        : "There are no test images, so the val images are the test split.");
}

std::vector<LayoutRow> rowsFor(const QStringList& names)
{
    std::vector<LayoutRow> images;
    images.reserve(names.size());
    for (const QString& name : names) {
        images.push_back({.name = name});
    }
    return images;
}

QStringList takeArchives(QStringList& files)
{
    QStringList archives;
    std::ranges::copy_if(files, std::back_inserter(archives), isArchivePath);
    files.removeIf(isArchivePath);
    return archives;
}

Dataset listFolder(const QString& folder, const ListingChoices& choices, const Job& job)
{
    FolderFiles files = filesUnder(folder, job);
    const QStringList archives = takeArchives(files.others);
    if (files.images.isEmpty()) {
        throw fileError(folder, u"the folder holds no images"_s,
                        archives.isEmpty() ? QString()
                                           : u"Open or unpack the archives in it (%1)."_s.arg(
                                                 QString::fromStdString(someOf(archives))));
    }
    Dataset dataset{.source = folder, .imageFolder = folder, .unreadableFolders = files.unreadable};
    std::vector<LayoutRow> images = rowsFor(files.images);
    std::optional<Error> doubt;
    try {
        readClassFolders(images, choices.folders, dataset);
    } catch (const Error& error) {
        doubt = error; // which a table may settle
        images = rowsFor(files.images);
    }
    if (choices.folders == ListingChoices::Folders::Unsaid) {
        readLabelFiles(images, files.others, choices, dataset, job);
    }
    if (doubt && std::ranges::all_of(images, &QString::isEmpty, &LayoutRow::className)) {
        throw Error(*doubt);
    }
    testOnValidation(images, dataset);
    setImages(dataset, std::move(images));
    readClassWords(dataset, files.others);
    dataset.layout = dataset.classNames.empty() ? "A folder of images" : dataset.layout;

    static const QRegularExpression readElsewhere(uR"((attribute|part_points)[^/]*$)"_s,
                                                  QRegularExpression::CaseInsensitiveOption);
    files.others.removeIf([](const QString& name) { return name.contains(readElsewhere); });
    passOver(dataset, archives, "archives inside a dataset are not unpacked");
    passOver(dataset, files.others, "not images");
    passOver(dataset, files.clutter, "hidden, or a system's own");
    return dataset;
}

/// Whether the table has paths that lead from its own folder to files.
bool hasPaths(const TableSample& sample, const QDir& folder)
{
    const std::optional<qsizetype> column = sample.column(pathColumns());
    return column && std::ranges::any_of(sample.rows, [&](const QStringList& row) {
               return QFileInfo(folder.filePath(pathInCell(row[*column]))).isFile();
           });
}

/// The images that a table with ids may mean, with the splits of their folders.
std::vector<LayoutRow> imagesBeside(const QString& folder, const Job& job)
{
    std::vector<LayoutRow> images = rowsFor(filesUnder(folder, {.stop = job.stop}).images);
    try {
        Dataset unused{.imageFolder = folder};
        readClassFolders(images, ListingChoices::Folders::Splits, unused);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the table says what the images are
    }
    return images;
}

Dataset listImageTable(const QString& path, const ListingChoices& choices, const Job& job)
{
    const QFileInfo file(path);
    Dataset dataset{.source = path, .imageFolder = file.path(), .layout = "A table of images"};
    const TableSample sample = sampleTable(path);
    const bool arePaths = hasPaths(sample, file.dir());
    const std::vector<LayoutRow> present =
        arePaths ? std::vector<LayoutRow>() : imagesBeside(file.path(), job);
    ImageIndex index(present);
    const ImageScope scope = scopeOfTable(file.fileName(), index, choices);
    const std::optional<qsizetype> imageColumn =
        arePaths ? sample.column(pathColumns()) : findImageColumn(sample, index, scope);
    if (!imageColumn) {
        throw fileError(path, u"no column is called path, and none names images in the table's folder"_s);
    }
    const bool namedLikeLabels =
        labelFileCalled(file.fileName()).value_or(LabelFile()).promise != Promise::Little;
    const LabelColumns columns =
        findLabelColumns(sample, *imageColumn, !arePaths || namedLikeLabels, choices);
    const bool hasLabels = columns.label || !columns.oneHot.empty();
    std::vector<LayoutRow> images;
    for (auto& [image, place] : readTableRows(sample, columns, index, scope, arePaths, choices, job)) {
        image.split = image.split == Split::None && place ? present[*place].split : image.split;
        images.push_back(std::move(image));
    }
    if (hasLabels) {
        dataset.labelFiles.append(file.fileName());
        dataset.notes.push_back(labelsInWords(file.fileName(), sample, columns));
    }
    testOnValidation(images, dataset);
    setImages(dataset, std::move(images));
    return dataset;
}

} // namespace

void passOver(Dataset& dataset, const QStringList& names, const char* reason)
{
    if (!names.isEmpty()) {
        dataset.passedOver.push_back(std::format("{} ({})", someOf(names), reason));
    }
}

/// Any folder of images. Its subfolders or its tables may give them classes and splits.
DatasetLayout folderLayout()
{
    return {.key = "folder", .detect = [](const QString&) { return true; }, .list = listFolder};
}

/// A table that names images, and perhaps their labels and splits. They lie in or below its folder, or it has
/// their paths from there.
DatasetLayout imageTableLayout()
{
    return {.key = "table",
            .detect = [](const QString& path) { return !QFileInfo(path).isDir(); },
            .list = listImageTable};
}

} // namespace apn
