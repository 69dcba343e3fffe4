#include "core/layouts/part_points.h"

#include "core/datasets/list_file.h"
#include "core/files/csv.h"
#include "core/files/file_io.h"
#include "core/layouts/layouts.h"

#include <QDir>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

void addPoint(PartPoints& points, const QString& image, const std::string& name, Point at)
{
    const auto part = static_cast<std::size_t>(std::ranges::find(points.names, name) - points.names.begin());
    if (part == points.names.size()) {
        points.names.push_back(name);
    }
    points.byImage[image].push_back({.part = part, .at = at});
}

PartPoints readCubPoints(const QDir& root)
{
    // By CUB's part id, in the words that its attributes use. Those of the head are points of "head" too.
    static const std::array<std::pair<std::string, bool>, 15> parts{{{"back", false},
                                                                     {"bill", true},
                                                                     {"belly", false},
                                                                     {"breast", false},
                                                                     {"crown", true},
                                                                     {"forehead", true},
                                                                     {"eye", true},
                                                                     {"leg", false},
                                                                     {"wing", false},
                                                                     {"nape", true},
                                                                     {"eye", true},
                                                                     {"leg", false},
                                                                     {"wing", false},
                                                                     {"tail", false},
                                                                     {"throat", true}}};
    const std::map<int, ListLine> images = readNumberedLines(root.filePath(u"images.txt"_s));
    PartPoints points;
    for (const ListLine& line : readLines(root.filePath(u"parts/part_locs.txt"_s))) {
        const std::vector<float> values = line.toNumbers();
        const auto image = values.size() == 5 && std::abs(values[0]) < 1e9F
                               ? images.find(static_cast<int>(values[0]))
                               : images.end();
        if (image == images.end() || values[1] < 1 || values[1] > parts.size()) {
            throw line.error(u"it is not an image's id, a part's id, x, y and whether the part is visible"_s);
        }
        if (values[4] != 0) {
            const auto& [name, onHead] = parts.at(static_cast<std::size_t>(values[1]) - 1);
            const QString imageName = QString(image->second.text).replace(u'\\', u'/');
            const Point at{.x = values[2], .y = values[3]};
            addPoint(points, imageName, name, at);
            if (onHead) {
                addPoint(points, imageName, "head", at);
            }
        }
    }
    return points;
}

QString folded(const QString& name)
{
    return name.normalized(QString::NormalizationForm_KC).simplified().toLower();
}

PartPoints readOwnPoints(const QString& path, const Dataset& dataset)
{
    constexpr std::size_t mostParts = 1000;
    CsvReader table(path, {u"part"_s});
    const std::array columns{table.column(pathColumns()), table.column({u"part"_s}), table.column({u"x"_s}),
                             table.column({u"y"_s})};
    if (!std::ranges::all_of(columns, &std::optional<qsizetype>::has_value)) {
        throw fileError(path, u"the table needs the columns path, part, x and y"_s);
    }
    const std::optional<qsizetype> visible = table.column({u"visible"_s});
    const QDir images(dataset.imageFolder);
    const QDir beside = QFileInfo(path).dir();
    PartPoints points;
    while (table.next()) {
        if (table.flag(visible) == false) {
            continue;
        }
        const QString image = table.text(columns[0]).replace(u'\\', u'/');
        const QString part = folded(table.text(columns[1]));
        const std::optional<double> x = table.number(columns[2]);
        const std::optional<double> y = table.number(columns[3]);
        if (image.isEmpty() || part.isEmpty() || !x || !y) {
            throw table.error(u"the row lacks its path, part, x or y"_s,
                              u"Leave out a part that is not visible."_s);
        }
        addPoint(points, images.relativeFilePath(beside.absoluteFilePath(image)), part.toStdString(),
                 {.x = *x, .y = *y});
        if (points.names.size() > mostParts) {
            throw table.error(u"there are more than %1 kinds of part"_s.arg(mostParts));
        }
    }
    if (std::ranges::none_of(
            dataset.images, [&](const DatasetImage& image) { return points.byImage.contains(image.name); })) {
        throw fileError(path, u"it names none of the dataset's images"_s,
                        u"The paths in it must be relative to the folder that it is in."_s);
    }
    return points;
}

} // namespace

PartPoints readPartPoints(const Dataset& dataset)
{
    if (dataset.layoutKey == cubLayout().key) {
        const QDir root = QFileInfo(dataset.imageFolder).dir();
        return root.exists(u"parts/part_locs.txt"_s) ? readCubPoints(root) : PartPoints();
    }
    // A table of images lies beside its points, and its folder may hold anything.
    const bool isFolder = dataset.layoutKey == folderLayout().key;
    for (const QString& folder :
         isFolder ? foldersInside(dataset.imageFolder) : QStringList{dataset.imageFolder}) {
        const QFileInfoList tables =
            QDir(folder).entryInfoList({u"part_points.csv"_s, u"part_points.tsv"_s}, QDir::Files, QDir::Name);
        if (!tables.isEmpty()) {
            return readOwnPoints(tables.front().filePath(), dataset);
        }
    }
    return {};
}

AttributeParts matchParts(std::span<const std::string> attributes, std::span<const std::string> parts)
{
    std::vector<std::string> names;
    std::ranges::transform(attributes, std::back_inserter(names), [](const std::string& name) {
        return folded(QString::fromStdString(name)).toStdString();
    });
    return partsOfAttributes(names, parts);
}

} // namespace apn
