#include "tests/support/test_files.h"

#include "core/files/file_io.h"

#include <QBuffer>
#include <QDir>
#include <QImage>
#include <QTransform>

namespace apn::test {
namespace {

QImage viewOf(const RgbImage& image)
{
    return {image.pixels.data(), image.size.width, image.size.height,
            static_cast<qsizetype>(image.offset(0, 1)), QImage::Format_RGB888};
}

QByteArray encoded(const QImage& image, const char* format)
{
    QBuffer buffer;
    image.save(&buffer, format, qstricmp(format, "png") == 0 ? -1 : 100);
    return buffer.data();
}

} // namespace

QString Scratch::write(const QString& name, const QByteArray& bytes) const
{
    QDir().mkpath(QFileInfo(path(name)).path());
    writeFile(path(name), bytes);
    return path(name);
}

QString Scratch::write(const QString& name, const RgbImage& image) const
{
    return write(name, encoded(image, qPrintable(QFileInfo(name).suffix())));
}

QByteArray bytesOf(const QString& path)
{
    return readFile(path, qint64{1} << 30);
}

QByteArray encoded(const RgbImage& image, const char* format)
{
    return encoded(viewOf(image), format);
}

RgbImage turned(const RgbImage& upright, int orientation)
{
    // The EXIF standard's table, as the mirroring and then the clockwise turn that a viewer applies.
    constexpr std::array mirrored{false, true, false, true, true, false, true, false};
    constexpr std::array degrees{0, 0, 180, 180, 270, 90, 90, 270};
    QImage stored = viewOf(upright).transformed(QTransform().rotate(-degrees.at(orientation - 1)));
    if (mirrored.at(orientation - 1)) {
        stored.flip(Qt::Horizontal);
    }
    stored.convertTo(QImage::Format_RGB888);
    RgbImage image = RgbImage::black({.width = stored.width(), .height = stored.height()});
    for (int y = 0; y < stored.height(); ++y) {
        std::copy_n(stored.constScanLine(y), image.offset(0, 1), &image.pixels[image.offset(0, y)]);
    }
    return image;
}

QByteArray orientedJpeg(const RgbImage& upright, int orientation)
{
    // Cameras use both byte orders.
    const QByteArray value = "0" + QByteArray::number(orientation);
    const QByteArray tiff = orientation % 2 == 0
                                ? "4d4d002a 00000008 0001 0112 0003 00000001 00" + value + "0000 00000000"
                                : "49492a00 08000000 0100 1201 0300 01000000 " + value + "000000 00000000";
    return encoded(turned(upright, orientation), "jpg")
        .insert(2, QByteArray::fromHex("ffe1 0022 457869660000" + tiff));
}

double meanDifference(const RgbImage& first, const RgbImage& second)
{
    if (first.size != second.size) {
        return 255;
    }
    double sum = 0;
    for (std::size_t index = 0; index < first.pixels.size(); ++index) {
        sum += std::abs(first.pixels[index] - second.pixels[index]);
    }
    return sum / static_cast<double>(first.pixels.size());
}

Job noting(QString& notices)
{
    return {.onNotice = [&notices](const std::string& notice) {
        notices += QString::fromStdString(notice) + u'\n';
    }};
}

QString sharedData(const QString& name)
{
    const QString root = qEnvironmentVariable("APN_SHARED_DATA");
    return !root.isEmpty() && QDir(root).exists(name) ? QDir(root).filePath(name) : QString();
}

} // namespace apn::test
