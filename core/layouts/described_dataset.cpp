#include "core/layouts/described_dataset.h"

#include "core/datasets/archive_cache.h"
#include "core/datasets/attribute_table.h"
#include "core/datasets/name_matching.h"
#include "core/files/file_io.h"
#include "core/layouts/layouts.h"
#include "core/layouts/open_dataset.h"
#include "core/layouts/xlsa_split.h"

#include <QDir>
#include <QFileInfo>
#include <QSet>

#include <algorithm>
#include <cmath>
#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

std::optional<DescribedDataset> readPublished(const QString& folder, const Job& job)
{
    const auto describe = findLayout(folder, job).layout.describe;
    if (describe == nullptr) {
        return std::nullopt;
    }
    Dataset dataset = listDataset(folder, job);
    const QString xlsaPath = describe(dataset, job);
    const std::optional<Matrix> stored =
        xlsaPath.isEmpty() ? std::nullopt : readXlsaAttributes(xlsaPath, dataset);
    return DescribedDataset{.dataset = std::move(dataset),
                            .classAttributes = stored.value_or(Matrix()),
                            .hasXlsaAttributes = stored.has_value()};
}

std::vector<std::size_t> rowsOfClasses(const Dataset& dataset, const AttributeTable& table,
                                       const QString& path)
{
    QSet<QString> folders;
    for (const std::string& name : dataset.classNames) {
        folders.insert(nameKey(QString::fromStdString(name)));
    }
    const auto isFolder = [&](const std::string& name) {
        return folders.contains(nameKey(QString::fromStdString(name)));
    };
    const bool turned =
        2 * std::ranges::count_if(table.attributeNames, isFolder) > std::ssize(dataset.classNames);
    return matchNames(
        dataset.classNames, table.classNames, path, u"the table has no row for the classes"_s,
        turned ? u"The table has the classes as columns, but it needs them as rows, so transpose it."_s
               : u"Correct the names, or add the rows."_s);
}

/// A class whose images are only out of reach must not become an unseen one, nor be trained on a part of
/// them.
void requireAllClassFolders(const Dataset& dataset, const AttributeTable& table)
{
    if (!dataset.unreadableFolders.isEmpty()) {
        throw unreachableError(dataset.unreadableFolders.front());
    }
    // The folders that hold the class folders of the training images.
    QSet<QString> parents{QString()};
    for (const DatasetImage& image : dataset.images) {
        if (image.classIndex != DatasetImage::unlabelled &&
            (image.split == Split::None || image.split == Split::Train)) {
            const QString folder = u'/' + QString::fromStdString(dataset.classNames[image.classIndex]) + u'/';
            parents.insert(
                image.name.left(std::max<qsizetype>(QString(u'/' + image.name).lastIndexOf(folder), 0)));
        }
    }
    const QDir top(dataset.imageFolder);
    QFileInfoList folders;
    for (const QString& parent : std::as_const(parents)) {
        folders += QDir(top.filePath(parent)).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot);
    }
    for (const QFileInfo& folder : std::as_const(folders)) {
        const std::string name = folder.fileName().toStdString();
        const QString start = top.relativeFilePath(folder.absoluteFilePath()) + u'/';

        const auto next = std::ranges::lower_bound(dataset.images, start, {}, &DatasetImage::name);
        if (!dataset.published && (next == dataset.images.end() || !next->name.startsWith(start)) &&
            placesOf({&name, 1}, table.classNames).front() != noPlace) {
            throw unreachableError(folder.filePath());
        }
    }
}

void requireClasses(const Dataset& dataset)
{
    if (dataset.classNames.empty()) {
        throw fileError(dataset.source, u"the images are not in class folders"_s,
                        u"Put each class's images in a folder of its name."_s);
    }
}

/// The outermost that has a table, of the dataset's folder and those that it wraps.
QString folderOfTables(const QString& path, const Job& job)
{
    const QStringList folders = foldersInside(unpacked(path, job));
    const auto found = std::ranges::find_if_not(folders, &QStringList::isEmpty, possibleAttributeTables);
    return found == folders.end() ? folders.front() : *found;
}

Dataset listAndTell(const QString& path, const Job& job)
{
    Dataset dataset = listDataset(path, job);
    for (const std::string& note : dataset.notes) {
        job.onNotice(path.toStdString() + ": " + note);
    }
    return dataset;
}

DescribedDataset readOwn(const QString& folder, const QString& attributeTable, const Job& job)
{
    DescribedDataset described{.attributeTable = attributeTable.isEmpty()
                                                     ? findAttributeTable(folderOfTables(folder, job))
                                                     : attributeTable};
    AttributeTable table = readAttributeTable(described.attributeTable, job);
    Dataset& dataset = described.dataset = listAndTell(folder, job);
    requireAllClassFolders(dataset, table);
    requireClasses(dataset);
    // A class takes its folder's spelling, so that the table's makes no difference to the model.
    const std::vector<std::size_t> rows = rowsOfClasses(dataset, table, described.attributeTable);
    std::map<std::size_t, std::string> folders;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const auto [first, isNew] = folders.emplace(rows[index], dataset.classNames[index]);
        table.classNames[rows[index]] = first->second;
        if (!isNew) {
            job.onNotice(std::format(R"(The folders "{}" and "{}" have the same row, and are one class.)",
                                     first->second, dataset.classNames[index]));
        }
    }
    replaceClasses(dataset, std::move(table.classNames), rows);
    dataset.attributeNames = std::move(table.attributeNames);
    dataset.attributeValues = std::move(table.values);
    return described;
}

void settleImages(DescribedDataset& described, const Job& job)
{
    Dataset& dataset = described.dataset;
    const std::size_t loose = std::erase_if(dataset.images, [](const DatasetImage& image) {
        return image.classIndex == DatasetImage::unlabelled;
    });
    if (loose > 0) {
        job.onNotice(std::format("{}: images that {} are left out: {}.", dataset.source.toStdString(),
                                 dataset.labelFiles.isEmpty() ? "are in no class's folder" : "have no label",
                                 loose));
    }
    dataset.hasOwnSplit = std::ranges::any_of(dataset.images, isTrainable, &DatasetImage::split);
    described.seen.resize(dataset.classNames.size());
    for (DatasetImage& image : dataset.images) {
        image.split = !dataset.hasOwnSplit && image.split == Split::None ? Split::Train : image.split;
        // In a user's split, validation images are not trained on.
        if (image.split == Split::Train || (isTrainable(image.split) && described.attributeTable.isEmpty())) {
            described.seen[image.classIndex] = true;
        }
    }
    const std::size_t listedImages = dataset.images.size();
    removeAbsent(dataset, job);
    dataset.depth = settleSampleDepth(pathsOf(dataset), job);
    if (dataset.depth.bits > 0) {
        job.onNotice(dataset.depth.text());
    }
    if (!dataset.absent.empty()) {
        job.onNotice(std::format("{}: {} of the {} listed images are absent; {} are present.",
                                 dataset.source.toStdString(), dataset.absent.size(), listedImages,
                                 dataset.images.size()));
    }
}

} // namespace

void replaceClasses(Dataset& dataset, std::vector<std::string> names, const std::vector<std::size_t>& indices)
{
    dataset.classNames = std::move(names);
    dataset.classWords.clear();
    for (DatasetImage& image : dataset.images) {
        if (image.classIndex != DatasetImage::unlabelled) {
            image.classIndex = indices[image.classIndex];
        }
    }
}

DescribedDataset readDescribedDataset(const QString& folder, const QString& attributeTable, const Job& job)
{
    if (!QFileInfo(unpacked(folder, job)).isDir()) {
        throw fileError(folder, u"there is no such folder"_s);
    }
    std::optional<DescribedDataset> published =
        attributeTable.isEmpty() ? readPublished(folder, job) : std::nullopt;
    DescribedDataset described = published ? std::move(*published) : readOwn(folder, attributeTable, job);
    if (!described.hasXlsaAttributes) {
        described.classAttributes = withUnitColumns(described.dataset.attributeValues);
    }
    settleImages(described, job);
    return described;
}

bool hasAttributes(const QString& path, const Job& job)
{
    if (!QFileInfo(unpacked(path, job)).isDir()) {
        return false;
    }
    const QString folder = folderOfTables(path, job);
    QStringList tables = possibleAttributeTables(folder);
    if (findLayout(path, job).layout.describe != nullptr ||
        !tables.filter(u"attribute"_s, Qt::CaseInsensitive).isEmpty()) {
        return true;
    }
    // Datasets come with all sorts of tables, so one of another name must be about the classes.
    const Dataset dataset = tables.isEmpty() ? Dataset() : listDataset(path, job);
    // These may have a column for each class, and still are about images.
    tables.removeIf([&](const QString& name) {
        return name.contains(u"submission", Qt::CaseInsensitive) ||
               dataset.labelFiles.contains(
                   QDir(dataset.imageFolder).relativeFilePath(QDir(folder).absoluteFilePath(name)));
    });
    const auto namesAClass = [&](const std::vector<std::string>& names) {
        return std::ranges::any_of(placesOf(dataset.classNames, names),
                                   [](std::size_t place) { return place != noPlace; });
    };
    return std::ranges::any_of(tables, [&](const QString& name) {
        std::string cause = "it has no row for any class";
        try {
            const AttributeTable table = readAttributeTable(QDir(folder).filePath(name), {.stop = job.stop});
            if (namesAClass(table.classNames) || namesAClass(table.attributeNames)) {
                return true;
            }
        } catch (const Error& error) {
            cause = error.cause();
        }
        job.onNotice(
            std::format("{} is not taken for a table of attributes: {}.", name.toStdString(), cause));
        return false;
    });
}

Dataset readLabelledDataset(const QString& path, const Job& job)
{
    if (!QFileInfo::exists(path)) {
        throw fileError(path, u"there is no such folder"_s);
    }
    DescribedDataset described{.dataset = listAndTell(path, job)};
    requireClasses(described.dataset);
    settleImages(described, job);
    return std::move(described.dataset);
}

Matrix withUnitColumns(Matrix matrix)
{
    for (std::size_t column = 0; column < matrix.columns; ++column) {
        double length = 0;
        for (std::size_t row = 0; row < matrix.rows; ++row) {
            length = std::hypot(length, matrix.at(row, column));
        }
        for (std::size_t row = 0; length > 0 && row < matrix.rows; ++row) {
            matrix.at(row, column) /= static_cast<float>(length);
        }
    }
    return matrix;
}

Error unreachableError(const QString& folder)
{
    return fileError(
        folder, u"the folder is empty or cannot be read, so the model would lack its images"_s,
        u"Check its permissions, or mount the network drive that it is on. If it is meant to have no images, remove it."_s);
}

} // namespace apn
