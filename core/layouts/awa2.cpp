#include "core/datasets/list_file.h"
#include "core/datasets/mat_file.h"
#include "core/datasets/name_matching.h"
#include "core/files/image_files.h"
#include "core/layouts/layouts.h"
#include "core/layouts/xlsa_split.h"

#include <QDir>

#include <format>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// "class/file.jpg", whatever comes before it.
QString lastTwoParts(const QString& path)
{
    return path.section(u'/', -2, -1, QString::SectionSkipEmpty);
}

/// The names of all the images in the split's order, which AWA2 has no list of. Empty if they cannot be had.
QStringList xlsaOrder(const QString& xlsaPath, const QStringList& present)
{
    if (std::cmp_equal(present.size(), xlsaImageCount(xlsaPath))) {
        return present;
    }
    const QString folder = QFileInfo(xlsaPath).path();
    QStringList names;
    if (const QString list = firstPresent(folder, {u"image_order.txt"_s}); !list.isEmpty()) {
        std::ranges::transform(readLines(list), std::back_inserter(names), lastTwoParts, &ListLine::text);
    } else if (const QString features = firstPresent(folder, {u"res101.mat"_s}); !features.isEmpty()) {
        std::ranges::transform(readMatStrings(features, "image_files"), std::back_inserter(names),
                               lastTwoParts);
    }
    return names;
}

/// Empty if the folder has another layout.
QString findAwa2(const QString& folder)
{
    const QString list =
        firstPresent(folder, {u"Animals_with_Attributes2/predicates.txt"_s, u"predicates.txt"_s});
    const QString root = QFileInfo(list).path();
    return list.isEmpty() ||
                   firstPresent(root, {u"JPEGImages"_s, u"predicate-matrix-continuous.txt"_s}).isEmpty()
               ? QString()
               : root;
}

Dataset listAwa2(const QString& folder, const ListingChoices& /*choices*/, const Job& job)
{
    const QDir root(findAwa2(folder));
    Dataset dataset{.source = folder,
                    .imageFolder = root.filePath(u"JPEGImages"_s),
                    .layout = "AWA2 with the xlsa17 split"};
    QStringList present;
    // The lists alone are enough to import a checkpoint.
    if (QFileInfo(dataset.imageFolder).isDir() && !QDir(dataset.imageFolder).isEmpty()) {
        std::ranges::transform(imagesUnder(dataset.imageFolder, job, &dataset.unreadableFolders),
                               std::back_inserter(present), lastTwoParts);
    }

    const QString xlsaPath = findXlsaSplit(root.path(), u"AWA2"_s);
    const QStringList order = xlsaPath.isEmpty() ? QStringList() : xlsaOrder(xlsaPath, present);
    std::vector<LayoutRow> images;
    dataset.hasXlsaSplit = !order.isEmpty();
    if (dataset.hasXlsaSplit) {
        const std::vector<Split> splits = readXlsaSplit(xlsaPath, order.size());
        for (const QString& name : order) {
            images.push_back(
                {.name = name, .className = name.section(u'/', 0, 0), .split = splits[images.size()]});
        }
    } else {
        if (!xlsaPath.isEmpty()) {
            job.onNotice(std::format(
                "{}: the split is for {} images and {} are present, so testclasses.txt is used instead. "
                "Put xlsa17's res101.mat beside it, which lists them all.",
                xlsaPath.toStdString(), xlsaImageCount(xlsaPath), present.size()));
        }
        dataset.layout = "AWA2 with its own testclasses.txt";
        QStringList testClasses;
        std::ranges::transform(readLines(root.filePath(u"testclasses.txt"_s)),
                               std::back_inserter(testClasses), &ListLine::text);
        for (const QString& name : std::as_const(present)) {
            const QString className = name.section(u'/', 0, 0);
            images.push_back({.name = name,
                              .className = className,
                              .split = testClasses.contains(className) ? Split::Test : Split::Train});
        }
    }
    setImages(dataset, std::move(images));
    return dataset;
}

QString describeAwa2(Dataset& dataset, const Job& /*job*/)
{
    const QDir root = QFileInfo(dataset.imageFolder).dir();
    const QString list = root.filePath(u"classes.txt"_s);
    const std::vector<std::string> names = readNames(list);
    replaceClasses(dataset, names,
                   matchNames(dataset.classNames, names, list, u"the dataset lacks the class folders"_s));
    dataset.attributeNames = readNames(root.filePath(u"predicates.txt"_s));
    dataset.attributeValues = readPercentages(root.filePath(u"predicate-matrix-continuous.txt"_s),
                                              dataset.attributeNames.size(), names.size());
    return findXlsaSplit(root.path(), u"AWA2"_s);
}

} // namespace

DatasetLayout awa2Layout()
{
    return {.key = "awa2",
            .detect = [](const QString& folder) { return !findAwa2(folder).isEmpty(); },
            .list = listAwa2,
            .describe = describeAwa2,
            .published = true};
}

} // namespace apn
