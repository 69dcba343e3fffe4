#include "tests/support/toy_dataset.h"

#include "tests/support/toy_model.h"

#include <QFile>
#include <QRegularExpression>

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

RgbImage thing(const QString& file)
{
    const QString colour = file.left(file.indexOf(QRegularExpression(u"[0-9.]"_s)));
    const int side = colour == u"grey" ? 0 : file.sliced(colour.size(), 2).toInt();
    // The shade sets the confidence, since the patch fills a whole cell in any case.
    const int low = 160 - (4 * side);
    const QRgb rgb =
        qRgb(colour == u"red" ? 255 : low, colour == u"green" ? 255 : low, colour == u"blue" ? 255 : low);
    return patchImage({.width = 256, .height = 256}, side == 0 ? QRect() : QRect(70, 70, 110, 110), rgb);
}

QList<std::pair<QString, QRgb>> colourClasses()
{
    return {{u"001.Red"_s, red},
            {u"002.Green"_s, green},
            {u"003.Blue"_s, blue},
            {u"004.Yellow"_s, red | green},
            {u"005.Magenta"_s, red | blue},
            {u"006.Cyan"_s, green | blue}};
}

RgbImage colourImage(QRgb colour, int index)
{
    const QRect patch(4 + (index % 6), 4 + (index % 5), 16 + (index % 7), 16 + (index % 4));
    // On black, which has no features. After ImageNet's normalisation, mid-grey would be a shade of blue.
    return patchImage({.width = 36, .height = 32}, patch, colour, 0);
}

/// PNG files are looked at for their bit depth before a job starts, so those that a HeldFile holds are called
/// .jpg.
QString imageName(const QString& className, int index)
{
    static const QStringList held = u"001.Red/20 002.Green/10 003.Blue/24 004.Yellow/10 005.Magenta/24 "
                                    u"green/20 magenta/10 yellow/24"_s.split(u' ');
    const QString stem = u"%1/%2"_s.arg(className).arg(index, 2, 10, u'0');
    return stem + (held.contains(stem) ? u".jpg" : u".png");
}

/// Files of one size are compared before a job starts, so a HeldFile would stop it there. These all differ.
void writeColourImage(const Scratch& scratch, const QString& name, QRgb colour, int index)
{
    const int shade = (qRed(colour) & 1) + (qGreen(colour) & 2) + (qBlue(colour) & 4);
    QFile::resize(scratch.write(name, test::encoded(colourImage(colour, index), "png")),
                  600 + (shade * imagesPerClass) + index);
}

} // namespace

void writeMatStrings(const QString& path, const char* name, const QStringList& strings)
{
    std::array<std::size_t, 2> shape{static_cast<std::size_t>(strings.size()), 1};
    matvar_t* cells = Mat_VarCreate(name, MAT_C_CELL, MAT_T_CELL, 2, shape.data(), nullptr, 0);
    int index = 0;
    for (const QString& text : strings) {
        QByteArray bytes = text.toUtf8();
        shape = {1, static_cast<std::size_t>(bytes.size())};
        Mat_VarSetCell(cells, index++,
                       Mat_VarCreate(nullptr, MAT_C_CHAR, MAT_T_UINT8, 2, shape.data(), bytes.data(), 0));
    }
    mat_t* file = Mat_CreateVer(QFile::encodeName(path).constData(), nullptr, MAT_FT_MAT5);
    Mat_VarWrite(file, cells, MAT_COMPRESSION_NONE);
    Mat_VarFree(cells);
    Mat_Close(file);
}

QString writeThings(const Scratch& scratch, const QString& name)
{
    for (const char* path : {"red_thing/red40.png", "red_thing/red28.png", "red_thing/red20.png",
                             "red_thing/green34.png", "red_thing/grey.png", "Green Thing/green36.png",
                             "Green Thing/red24.png", "blue-thing/blue32.png"}) {
        const QString file = QString::fromUtf8(path);
        scratch.write(name + u'/' + file, thing(file.section(u'/', 1)));
    }
    scratch.write(name + u"/Green Thing/broken.png", "no image");
    return scratch.path(name);
}

QString writeWalls(const Scratch& scratch)
{
    for (const QString& file : {u"grey1.png"_s, u"grey2.jpg"_s, u"green30.png"_s}) {
        scratch.write(u"walls/plain/" + file, test::encoded(thing(file), "png"));
    }
    return scratch.path(u"walls"_s);
}

QString toyImage(const Scratch& scratch, const QString& name)
{
    return scratch.path(u"toy/CUB_200_2011/images/" + name);
}

QString writeOwnDataset(const Scratch& scratch, const QString& name)
{
    QString table = u"class,primary::red,primary::green,primary::blue\n"_s;
    for (const auto& [numbered, colour] : colourClasses()) {
        const QString className = numbered.section(u'.', 1).toLower();
        table += u"%1,%2,%3,%4\n"_s.arg(className)
                     .arg(qRed(colour) / 255)
                     .arg(qGreen(colour) / 255)
                     .arg(qBlue(colour) / 255);
        for (int index = 0; index < trainablePerClass && className != u"cyan"; ++index) {
            writeColourImage(scratch, name + u'/' + imageName(className, index), colour, index);
        }
    }
    scratch.write(name + u"/attributes.csv", table.toUtf8());
    return scratch.path(name);
}

QString writeColourFolders(const Scratch& scratch, const QString& name, const std::vector<int>& counts,
                           int first)
{
    for (qsizetype place = 0; const int count : counts) {
        const auto [numbered, colour] = colourClasses().at(place++);
        for (int index = first; index < first + count; ++index) {
            scratch.write(
                u"%1/%2/%3.png"_s.arg(name, numbered.section(u'.', 1).toLower()).arg(index, 2, 10, u'0'),
                patchImage({.width = 64, .height = 64}, {8 + (index % 17), 8 + (index % 11), 24, 24}, colour,
                           140 + (index % 19)));
        }
    }
    return scratch.path(name);
}

QString writeToyDataset(const Scratch& scratch, const QString& name)
{
    const QList<std::pair<QString, QRgb>> classes = colourClasses();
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
            const QString image = imageName(className, index);
            writeColourImage(scratch, root + u"images/" + image, colour, index);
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
