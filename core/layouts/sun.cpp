#include "core/datasets/list_file.h"
#include "core/datasets/mat_file.h"
#include "core/files/file_io.h"
#include "core/layouts/layouts.h"
#include "core/layouts/xlsa_split.h"

#include <QDir>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

QString findImageList(const QString& folder)
{
    return firstPresent(folder, {u"SUNAttributeDB/images.mat"_s, u"images.mat"_s});
}

QStringList readAttributeNames(const QString& database)
{
    const QString path =
        firstPresent(database, {u"attributes.mat"_s, u"attribute_names.txt"_s, u"../attribute_names.txt"_s});
    if (path.isEmpty()) {
        throw fileError(database, u"attributes.mat is missing"_s,
                        u"You can use an attribute_names.txt with one name on each line instead."_s);
    }
    if (path.endsWith(u".mat")) {
        return readMatStrings(path, "attributes");
    }
    QStringList names;
    std::ranges::transform(readLines(path), std::back_inserter(names), &ListLine::text);
    return names;
}

Dataset listSun(const QString& folder, const ListingChoices& /*choices*/, const Job& /*job*/)
{
    const QString list = findImageList(folder);
    const QStringList names = readMatStrings(list, "images");
    if (names.isEmpty() || names.contains(QString())) {
        throw fileError(list, u"the variable images is missing or damaged"_s);
    }
    const QString database = QDir::cleanPath(QFileInfo(list).path());
    const QString xlsaPath = findXlsaSplit(database, u"SUN"_s);
    const std::vector<Split> splits =
        xlsaPath.isEmpty() ? std::vector(names.size(), Split::None) : readXlsaSplit(xlsaPath, names.size());

    std::vector<LayoutRow> images;
    for (const QString& name : names) {
        // "b/badminton_court/indoor/sun_a.jpg" is of the class badminton_court_indoor.
        images.push_back({.name = name,
                          .className = name.section(u'/', 1, -2).replace(u'/', u'_'),
                          .split = splits[images.size()]});
    }
    Dataset dataset{
        .source = folder,
        .imageFolder =
            QDir::cleanPath(database + (QDir(database).exists(u"images"_s) ? u"/images"_s : u"/../images"_s)),
        .layout = xlsaPath.isEmpty() ? "SUN Attribute, with no split" : "SUN Attribute with the xlsa17 split",
        .hasXlsaSplit = !xlsaPath.isEmpty()};
    setImages(dataset, std::move(images));
    return dataset;
}

QString describeSun(Dataset& dataset, const Job& job)
{
    const QString list = findImageList(findLayout(dataset.source, job).path);
    const QString database = QDir::cleanPath(QFileInfo(list).path());
    std::ranges::transform(readAttributeNames(database), std::back_inserter(dataset.attributeNames),
                           &QString::toStdString);
    const std::size_t attributeCount = dataset.attributeNames.size();

    // The labels are per image, column by column in the order of the list. A class has its images' mean.
    const QStringList names = readMatStrings(list, "images");
    const QString path = database + u"/attributeLabels_continuous.mat";
    const std::vector<double> labels = readMatNumbers(path, "labels_cv");
    if (labels.empty() || labels.size() != attributeCount * names.size() ||
        !std::ranges::all_of(labels, [](double value) { return value >= 0 && value <= 1; })) {
        throw fileError(
            path, u"labels_cv is not a table of %1 images by %2 attributes, from 0 to 1"_s.arg(names.size())
                      .arg(attributeCount));
    }
    std::vector<float> counts(dataset.classNames.size());
    for (const DatasetImage& image : dataset.images) {
        if (image.classIndex == DatasetImage::unlabelled) {
            throw fileError(list, u"the image %1 is in no class's folder"_s.arg(image.name));
        }
        ++counts[image.classIndex];
    }
    dataset.attributeValues = Matrix::zeros(attributeCount, counts.size());
    for (qsizetype row = 0; row < names.size(); ++row) {
        const std::size_t index =
            std::ranges::lower_bound(dataset.images, names[row], {}, &DatasetImage::name)->classIndex;
        for (std::size_t attribute = 0; attribute < attributeCount; ++attribute) {
            dataset.attributeValues.at(attribute, index) +=
                static_cast<float>(labels[(attribute * names.size()) + row]) / counts[index];
        }
    }
    return findXlsaSplit(database, u"SUN"_s);
}

} // namespace

DatasetLayout sunLayout()
{
    return {.key = "sun",
            .detect = [](const QString& folder) { return !findImageList(folder).isEmpty(); },
            .list = listSun,
            .describe = describeSun,
            .published = true};
}

} // namespace apn
