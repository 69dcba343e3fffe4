#include "core/pipeline/datasets/layouts.h"
#include "core/pipeline/datasets/mat_file.h"
#include "core/pipeline/datasets/xlsa_split.h"
#include "core/pipeline/files/file_io.h"

#include <QDir>

using namespace Qt::StringLiterals;

namespace apn {

std::optional<Dataset> listSun(const QString& folder, const Job& /*job*/)
{
    const QString list = firstPresent(folder, {u"SUNAttributeDB/images.mat"_s, u"images.mat"_s});
    if (list.isEmpty()) {
        return std::nullopt;
    }
    const QStringList names = readMatStrings(list, "images");
    if (names.isEmpty() || names.contains(QString())) {
        throw fileError(list, u"the variable images is missing or damaged"_s);
    }
    const QString database = QDir::cleanPath(QFileInfo(list).path());
    const QString xlsaPath = findXlsaSplit(database, u"SUN"_s);
    const std::vector<Split> splits =
        xlsaPath.isEmpty() ? std::vector(names.size(), Split::None) : readXlsaSplit(xlsaPath, names.size());

    std::vector<ListedImage> images;
    for (const QString& name : names) {
        // "b/badminton_court/indoor/sun_a.jpg" is of the class badminton_court_indoor.
        images.push_back({.name = name,
                          .className = name.section(u'/', 1, -2).replace(u'/', u'_'),
                          .split = splits[images.size()]});
    }
    Dataset dataset{.source = folder,
                    .imageFolder = QDir::cleanPath(
                        database + (QDir(database).exists(u"images"_s) ? u"/images"_s : u"/../images"_s)),
                    .layout = xlsaPath.isEmpty() ? "SUN Attribute, with no split"
                                                 : "SUN Attribute with the xlsa17 split"};
    setImages(dataset, std::move(images));
    return dataset;
}

} // namespace apn
