#include "tests/support/toy_dataset.h"

#include "tests/support/toy_model.h"

#include <QFile>

#include <matio.h>

#include <map>

using namespace Qt::StringLiterals;

namespace apn::test {
namespace {

constexpr int imagesPerClass = 30;
constexpr int trainablePerClass = 25;

void writeSplit(const QString& path, std::map<std::string, std::vector<double>> variables)
{
    mat_t* file = Mat_CreateVer(QFile::encodeName(path).constData(), nullptr, MAT_FT_MAT5);
    for (auto& [name, values] : variables) {
        std::array<std::size_t, 2> shape{values.size(), 1};
        matvar_t* variable =
            Mat_VarCreate(name.c_str(), MAT_C_DOUBLE, MAT_T_DOUBLE, 2, shape.data(), values.data(), 0);
        Mat_VarWrite(file, variable, MAT_COMPRESSION_ZLIB);
        Mat_VarFree(variable);
    }
    Mat_Close(file);
}

} // namespace

QString writeToyDataset(const Scratch& scratch, const QString& name)
{
    const QList<std::pair<QString, QRgb>> classes{{u"001.Red"_s, red},
                                                  {u"002.Green"_s, green},
                                                  {u"003.Blue"_s, blue},
                                                  {u"004.Yellow"_s, red | green},
                                                  {u"005.Magenta"_s, red | blue},
                                                  {u"006.Cyan"_s, green | blue}};
    const QString root = name + u"/CUB_200_2011/";
    const int total = static_cast<int>(classes.size()) * imagesPerClass;
    std::map<QString, QString> lists;
    std::map<std::string, std::vector<double>> split;
    int label = 0;
    int location = 0;
    for (const auto& [className, colour] : classes) {
        lists[u"classes.txt"_s] += u"%1 %2\n"_s.arg(++label).arg(className);
        lists[u"attributes/class_attribute_labels_continuous.txt"_s] +=
            u"%1.0 %2.0 %3.0\n"_s.arg(qRed(colour) * 100 / 255)
                .arg(qGreen(colour) * 100 / 255)
                .arg(qBlue(colour) * 100 / 255);
        for (int index = 0; index < imagesPerClass; ++index) {
            const QString image = u"%1/%2.png"_s.arg(className).arg(index, 2, 10, u'0');
            const QRect patch(4 + (index % 6), 4 + (index % 5), 16 + (index % 7), 16 + (index % 4));
            scratch.write(root + u"images/" + image, patchImage({.width = 36, .height = 32}, patch, colour));
            const int id = total - location++;
            const bool trainable = index < trainablePerClass;
            lists[u"images.txt"_s].prepend(u"%1 %2\n"_s.arg(id).arg(image));
            lists[u"image_class_labels.txt"_s].prepend(u"%1 %2\n"_s.arg(id).arg(label));
            lists[u"train_test_split.txt"_s].prepend(u"%1 %2\n"_s.arg(id).arg(trainable ? 1 : 0));
            if (className.endsWith(u"Cyan")) {
                split["test_unseen_loc"].push_back(location);
            } else {
                split[trainable ? "trainval_loc" : "test_seen_loc"].push_back(location);
            }
            if (className.endsWith(u"Yellow")) {
                split["val_loc"].push_back(location); // with its test images, as in AWA2's file
            }
        }
    }
    for (const auto& [file, text] : lists) {
        scratch.write(root + file, text.toUtf8());
    }
    scratch.write(name + u"/attributes.txt",
                  "1 has_primary::red\n2 has_primary::green\n3 has_primary::blue\n");
    writeSplit(scratch.path(name + u"/att_splits.mat"), split);
    return scratch.path(name);
}

} // namespace apn::test
