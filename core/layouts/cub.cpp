#include "core/datasets/list_file.h"
#include "core/files/file_io.h"
#include "core/layouts/described_dataset.h"
#include "core/layouts/layouts.h"
#include "core/layouts/xlsa_split.h"

#include <QDir>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// A whole number for each image, from a file of "image id, number" lines.
class ImageColumn
{
public:
    ImageColumn(const QString& path, int low, int high)
        : m_path(path)
        , m_lines(readNumberedLines(path))
        , m_low(low)
        , m_high(high)
    {
    }

    int at(int imageId) const
    {
        const auto found = m_lines.find(imageId);
        if (found == m_lines.end()) {
            throw fileError(m_path, u"there is no line for image %1"_s.arg(imageId));
        }
        const int value = found->second.toInteger();
        if (value < m_low || value > m_high) {
            throw found->second.error(u"%1 is not between %2 and %3"_s.arg(value).arg(m_low).arg(m_high));
        }
        return value;
    }

private:
    QString m_path;
    std::map<int, ListLine> m_lines;
    int m_low;
    int m_high;
};

/// Every listed image, sorted by name.
std::vector<DatasetImage> readImageList(const QDir& root, const QString& xlsaPath, std::size_t classCount)
{
    const ImageColumn labels(root.filePath(u"image_class_labels.txt"_s), 1, static_cast<int>(classCount));
    std::optional<ImageColumn> forTraining;
    if (xlsaPath.isEmpty()) {
        forTraining.emplace(root.filePath(u"train_test_split.txt"_s), 0, 1);
    }

    std::vector<DatasetImage> images;
    for (const auto& [id, line] : readNumberedLines(root.filePath(u"images.txt"_s))) {
        const QString name = QString(line.text).replace(u'\\', u'/');
        images.push_back({.path = root.filePath(u"images/" + name),
                          .name = name,
                          .classIndex = static_cast<std::size_t>(labels.at(id) - 1),
                          .split = forTraining && forTraining->at(id) == 1 ? Split::Train : Split::Test});
    }
    std::ranges::sort(images, {}, &DatasetImage::name);
    if (!forTraining) {
        const std::vector<Split> splits = readXlsaSplit(xlsaPath, images.size());
        for (std::size_t index = 0; index < images.size(); ++index) {
            images[index].split = splits[index];
        }
    }
    return images;
}

/// In CUB-200-2011's CUB_200_2011 folder, or below the folder above that.
QString findCubLabels(const QString& folder)
{
    return firstPresent(folder, {u"CUB_200_2011/image_class_labels.txt"_s, u"image_class_labels.txt"_s});
}

/// xlsa17's att_splits.mat, where it is in one of those or in xlsa17/data/CUB beside, overrides
/// train_test_split.txt.
Dataset listCub(const QString& folder, const ListingChoices& /*choices*/, const Job& /*job*/)
{
    const QDir root = QFileInfo(findCubLabels(folder)).dir();
    const QString xlsaPath = findXlsaSplit(root.path(), u"CUB"_s);
    Dataset dataset{.source = folder,
                    .imageFolder = root.filePath(u"images"_s),
                    .layout = xlsaPath.isEmpty() ? "CUB with its own train_test_split.txt"
                                                 : "CUB with the xlsa17 split",
                    .hasXlsaSplit = !xlsaPath.isEmpty(),
                    .classNames = readNames(root.filePath(u"classes.txt"_s))};
    dataset.images = readImageList(root, xlsaPath, dataset.classNames.size());
    return dataset;
}

QString describeCub(Dataset& dataset, const Job& job)
{
    const QDir root = QFileInfo(dataset.imageFolder).dir();
    const QString attributes = firstPresent(
        root.path(), {u"attributes.txt"_s, u"attributes/attributes.txt"_s, u"../attributes.txt"_s});
    if (attributes.isEmpty()) {
        throw fileError(dataset.source, u"attributes.txt is missing"_s,
                        u"CUB's archive has it beside CUB_200_2011."_s);
    }
    const QString xlsaPath = findXlsaSplit(root.path(), u"CUB"_s);
    if (xlsaPath.isEmpty()) {
        job.onNotice(dataset.source.toStdString() +
                     ": no att_splits.mat was found, so train_test_split.txt is used.");
    }
    dataset.attributeNames = readNames(attributes);
    dataset.attributeValues =
        readPercentages(root.filePath(u"attributes/class_attribute_labels_continuous.txt"_s),
                        dataset.attributeNames.size(), dataset.classNames.size());
    return xlsaPath;
}

} // namespace

DatasetLayout cubLayout()
{
    return {.key = "cub",
            .detect = [](const QString& folder) { return !findCubLabels(folder).isEmpty(); },
            .list = listCub,
            .describe = describeCub,
            .published = true};
}

} // namespace apn
