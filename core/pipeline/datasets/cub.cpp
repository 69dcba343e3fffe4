#include "core/pipeline/datasets/cub.h"

#include "core/pipeline/datasets/list_file.h"
#include "core/pipeline/datasets/xlsa_split.h"
#include "core/pipeline/files/file_io.h"

#include <QDir>

#include <algorithm>
#include <format>
#include <set>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// The names of a list whose ids run from 1 without a gap.
std::vector<std::string> readNames(const QString& path)
{
    std::vector<std::string> names;
    std::set<QString> used;
    for (const auto& [id, line] : readNumberedLines(path)) {
        if (std::cmp_not_equal(id, names.size() + 1)) {
            throw line.error(u"the id is %1, but there is no %2"_s.arg(id).arg(names.size() + 1));
        }
        if (!used.insert(line.text).second) {
            throw line.error(u"the name %1 was used before"_s.arg(line.text));
        }
        names.push_back(line.text.toStdString());
    }
    return names;
}

Matrix readAttributeValues(const QString& path, std::size_t attributeCount, std::size_t classCount)
{
    const std::vector<ListLine> lines = readLines(path);
    std::vector<std::vector<float>> rows;
    for (const ListLine& line : lines) {
        const std::vector<float>& row = rows.emplace_back(line.toNumbers());
        if (row.size() != attributeCount) {
            throw line.error(u"there are %1 values for %2 attributes"_s.arg(row.size()).arg(attributeCount));
        }
        if (const auto [low, high] = std::ranges::minmax(row); low < 0 || high > 100) {
            throw line.error(u"a value is not a percentage from 0 to 100"_s);
        }
    }
    if (rows.size() != classCount) {
        throw fileError(path, u"there are %1 rows for %2 classes"_s.arg(rows.size()).arg(classCount));
    }
    Matrix values = Matrix::zeros(attributeCount, classCount);
    for (std::size_t attribute = 0; attribute < attributeCount; ++attribute) {
        for (std::size_t index = 0; index < classCount; ++index) {
            values.at(attribute, index) = rows[index][attribute] / 100;
        }
    }
    return values;
}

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

} // namespace

std::optional<Dataset> listCub(const QString& folder, const Job& /*job*/)
{
    const QString labels =
        firstPresent(folder, {u"CUB_200_2011/image_class_labels.txt"_s, u"image_class_labels.txt"_s});
    if (labels.isEmpty()) {
        return std::nullopt;
    }
    const QDir root = QFileInfo(labels).dir();
    const QString xlsaPath = findXlsaSplit(root.path(), u"CUB"_s);
    Dataset dataset{.source = folder,
                    .imageFolder = root.filePath(u"images"_s),
                    .layout = xlsaPath.isEmpty() ? "CUB with its own train_test_split.txt"
                                                 : "CUB with the xlsa17 split",
                    .classNames = readNames(root.filePath(u"classes.txt"_s))};
    dataset.images = readImageList(root, xlsaPath, dataset.classNames.size());
    return dataset;
}

Dataset readCub(const QString& folder, const Job& job)
{
    if (!QFileInfo(folder).isDir()) {
        throw fileError(folder, u"there is no such folder"_s);
    }
    std::optional<Dataset> dataset = listCub(folder, job);
    if (!dataset) {
        throw fileError(
            folder, u"this is not a dataset in CUB's layout"_s,
            u"Name the CUB_200_2011 folder, which holds image_class_labels.txt, or the folder above it."_s);
    }
    const QDir root = QFileInfo(dataset->imageFolder).dir();
    const QString attributes = firstPresent(
        root.path(), {u"attributes.txt"_s, u"attributes/attributes.txt"_s, u"../attributes.txt"_s});
    if (attributes.isEmpty()) {
        throw fileError(folder, u"attributes.txt is missing"_s,
                        u"CUB's archive has it beside CUB_200_2011."_s);
    }
    if (findXlsaSplit(root.path(), u"CUB"_s).isEmpty()) {
        job.onNotice(folder.toStdString() +
                     ": no att_splits.mat was found, so train_test_split.txt is used.");
    }
    dataset->attributeNames = readNames(attributes);
    dataset->attributeValues =
        readAttributeValues(root.filePath(u"attributes/class_attribute_labels_continuous.txt"_s),
                            dataset->attributeNames.size(), dataset->classNames.size());
    const std::size_t listed = dataset->images.size();
    removeAbsent(*dataset, job);
    if (dataset->absentImages > 0) {
        job.onNotice(std::format("{}: {} of the {} listed images are absent; {} are present.",
                                 folder.toStdString(), dataset->absentImages, listed,
                                 dataset->images.size()));
    }
    return *dataset;
}

} // namespace apn
