#include "core/files/csv.h"
#include "core/files/image_files.h"
#include "core/layouts/layouts.h"

#include <QDir>
#include <QSet>

#include <algorithm>
#include <set>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// Where a dataset has no test images, its validation images are what it is judged on.
void testOnValidation(std::vector<LayoutRow>& images)
{
    if (std::ranges::count(images, Split::Test, &LayoutRow::split) == 0) {
        for (LayoutRow& image : images) {
            image.split = image.split == Split::Validation ? Split::Test : image.split;
        }
    }
}

/// The name of the folder at this depth of a path; empty if the file comes first.
QString folderAt(const QString& name, int depth)
{
    return name.count(u'/') > depth ? name.section(u'/', depth, depth) : QString();
}

Dataset listFolder(const QString& folder, const Job& job)
{
    Dataset dataset{.source = folder, .imageFolder = folder};
    std::vector<LayoutRow> images;
    const qsizetype prefix = QDir(folder).filePath(u"x"_s).size() - 1;
    for (const QString& path : imagesUnder(folder, job, &dataset.unreadableFolders)) {
        images.push_back({.name = path.sliced(prefix)});
    }
    // A loose image, or a further folder beside those for training and testing, must not turn them into
    // classes.
    std::set<std::optional<Split>> tops;
    for (const LayoutRow& image : images) {
        if (const QString top = folderAt(image.name, 0); !top.isEmpty()) {
            tops.insert(splitCalled(top));
        }
    }
    const bool hasSplits = !tops.contains(std::nullopt) || (tops.contains(Split::Train) && tops.size() > 2);
    for (LayoutRow& image : images) {
        image.split = hasSplits ? splitCalled(folderAt(image.name, 0)).value_or(Split::None) : Split::None;
        // Nothing says that a further folder is for testing, so its images get no label to be judged by.
        image.className =
            hasSplits && image.split == Split::None ? QString() : folderAt(image.name, hasSplits ? 1 : 0);
    }
    testOnValidation(images);

    setImages(dataset, std::move(images));
    dataset.layout = dataset.classNames.empty() ? "A folder of images" : "Class folders";
    return dataset;
}

Dataset listImageTable(const QString& path, const Job& /*job*/)
{
    CsvReader table(path, pathColumns());
    const std::optional<qsizetype> pathColumn = table.column(pathColumns());
    const std::optional<qsizetype> labelColumn = table.column(labelColumns());
    const std::optional<qsizetype> splitColumn = table.column({u"split"_s});
    std::vector<LayoutRow> images;
    QSet<QString> listed;
    while (table.next()) {
        const QString name = QDir::cleanPath(table.text(pathColumn).replace(u'\\', u'/'));
        if (name.isEmpty()) {
            throw table.error(u"the row has no path"_s);
        }
        if (listed.contains(name)) {
            throw table.error(u"%1 was listed before"_s.arg(name));
        }
        listed.insert(name);
        const QString label = table.text(labelColumn).simplified();
        images.push_back({.name = name,
                          .className = isMissingValue(label) ? QString() : label,
                          .split = splitOfRow(table, splitColumn)});
    }
    testOnValidation(images);
    Dataset dataset{.source = path, .imageFolder = QFileInfo(path).path(), .layout = "A table of images"};
    setImages(dataset, std::move(images));
    return dataset;
}

} // namespace

const QStringList& pathColumns()
{
    static const QStringList names =
        u"path filepath file_path image_path filename file_name file image"_s.split(u' ');
    return names;
}

const QStringList& labelColumns()
{
    static const QStringList names = u"true_label label class_name class"_s.split(u' ');
    return names;
}

std::optional<Split> splitCalled(const QString& word)
{
    static const QHash<QString, Split> splits{
        {u"train"_s, Split::Train},      {u"training"_s, Split::Train},
        {u"trainval"_s, Split::Train},   {u"val"_s, Split::Validation},
        {u"valid"_s, Split::Validation}, {u"validation"_s, Split::Validation},
        {u"test"_s, Split::Test},        {u"testing"_s, Split::Test},
        {u"test_seen"_s, Split::Test},   {u"test_unseen"_s, Split::Test},
        {u"dev"_s, Split::Validation},   {u"holdout"_s, Split::Test}};
    const auto found = splits.find(word.toLower());
    return found == splits.end() ? std::nullopt : std::optional(*found);
}

Split splitOfRow(const CsvReader& table, std::optional<qsizetype> column)
{
    const QString word = table.text(column);
    const std::optional<Split> split = isMissingValue(word) ? Split::None : splitCalled(word);
    if (!split) {
        throw table.error(u"the split \"%1\" is not train, val or test"_s.arg(word),
                          u"Write one of those, or rename the column so that it is ignored."_s);
    }
    return *split;
}

/// Any folder of images. Its subfolders are classes, or splits (train, val, test) that hold classes.
DatasetLayout folderLayout()
{
    return {.key = "folder", .detect = [](const QString&) { return true; }, .list = listFolder};
}

/// A table with a `path` column, and perhaps `label` and `split`. Paths start from the table's folder.
DatasetLayout imageTableLayout()
{
    return {.key = "table",
            .detect = [](const QString& path) { return !QFileInfo(path).isDir(); },
            .list = listImageTable};
}

} // namespace apn
