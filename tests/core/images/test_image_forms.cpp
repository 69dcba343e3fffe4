#include "core/images/decode.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_model.h"
#include "ui/drawing/photo.h"

#include <QBuffer>
#include <QDataStream>
#include <QImage>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

using Bytes = std::vector<std::uint8_t>;

QByteArray savedByQt(const QImage& image, const char* format)
{
    QBuffer buffer;
    image.save(&buffer, format, 100);
    return buffer.data();
}

QImage filled(QImage::Format format, const QColor& colour)
{
    QImage image(16, 16, format);
    if (format == QImage::Format_Indexed8) {
        image.setColorTable({colour.rgba()});
        image.fill(0);
    } else {
        image.fill(colour);
    }
    return image;
}

enum TiffTag : std::uint16_t {
    Width = 256,
    Height = 257,
    Bits = 258,
    Photometric = 262,
    Offset = 273,
    Orientation = 274,
    Samples = 277,
    Length = 279,
    Largest = 281,
    Extra = 338
};

/// An uncompressed TIFF, by default of one 8-bit RGB pixel.
QByteArray tiff(const Bytes& samples, std::map<TiffTag, qsizetype> tags = {})
{
    tags.insert({{Width, 1},
                 {Height, 1},
                 {Bits, 8},
                 {Photometric, 2},
                 {Offset, 8},
                 {Samples, 3},
                 {Length, std::ssize(samples)}});
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    stream.setByteOrder(QDataStream::LittleEndian);
    stream << quint32{0x2A4949} << static_cast<quint32>(8 + samples.size());
    for (const std::uint8_t sample : samples) {
        stream << sample;
    }
    stream << static_cast<quint16>(tags.size());
    for (const auto& [tag, value] : tags) {
        stream << quint16{tag} << quint16{3} << quint32{1}
               << static_cast<quint32>(value); // one 16-bit number
    }
    stream << quint32{0};
    return bytes;
}

/// One pixel of (200, 60, 30), with a strip for each colour.
QByteArray planarTiff()
{
    return QByteArray::fromHex("49492a00 1a000000 c8c8 3c3c 1e1e 0800 0a00 0c00 0200 0200 0200 0800"
                               "0001 0300 01000000 01000000 0101 0300 01000000 01000000"
                               "0201 0300 01000000 10000000 0601 0300 01000000 02000000"
                               "1101 0300 03000000 0e000000 1501 0300 01000000 03000000"
                               "1701 0300 03000000 14000000 1c01 0300 01000000 02000000 00000000");
}

/// In the extended container, which alone can hold EXIF.
QByteArray orientedWebp(const RgbImage& stored, int orientation)
{
    const auto number = [](qsizetype value, qsizetype length) {
        const quint32_le bytes(static_cast<quint32>(value));
        return QByteArray(reinterpret_cast<const char*>(&bytes), length);
    };
    const auto chunk = [&](const char* name, const QByteArray& data) -> QByteArray {
        return name + number(data.size(), 4) + data;
    };
    const QByteArray plain = encoded(stored, "webp");
    const QByteArray exif = QByteArray::fromHex("49492a00 08000000 0100 1201 0300 01000000") +
                            number(orientation, 4) + number(0, 4);
    return chunk("RIFF", "WEBP" +
                             chunk("VP8X", number(8, 4) + number(stored.size.width - 1, 3) +
                                               number(stored.size.height - 1, 3)) +
                             plain.sliced(plain.indexOf("VP8L")) + chunk("EXIF", exif));
}

} // namespace

class TestImageForms : public QObject
{
    Q_OBJECT

private slots:
    void everyOrientationEndsUpright()
    {
        for (int orientation = 1; orientation <= 8; ++orientation) {
            const RgbImage stored = turned(lopsided(), orientation);
            const std::map<std::string, QByteArray> files{
                {"JPEG", orientedJpeg(lopsided(), orientation)},
                {"WebP", orientedWebp(stored, orientation)},
                {"TIFF", tiff(stored.pixels, {{Width, stored.size.width},
                                              {Height, stored.size.height},
                                              {Orientation, orientation}})}};
            for (const auto& [format, bytes] : files) {
                QVERIFY2(meanDifference(decodeImage(bytes, {}), lopsided()) < 1,
                         (format + std::to_string(orientation)).c_str());
            }
        }
    }

    void theContentDecidesAndNotTheName()
    {
        const Scratch scratch;
        for (const char* format : {"png", "bmp", "tiff", "webp", "ppm"}) {
            for (const QString& name : {u"Möwe 写真 🐦 %1.jpg"_s, u"A.PNG"_s, u"none"_s}) {
                QCOMPARE(readImage(scratch.write(name, encoded(lopsided(), format))), lopsided());
            }
        }
    }

    void pixelsBecomeEightBitRgbOnWhite_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QColor>("expected");
        const QColor brick(200, 60, 30);
        const QColor grey(90, 90, 90);
        const QColor faint(0, 255, 0, 51);
        const QColor faintOnWhite(204, 255, 204);
        const auto png = [](QImage::Format format, const QColor& colour) {
            return savedByQt(filled(format, colour), "png");
        };
        QTest::newRow("16-bit PNG") << png(QImage::Format_RGBX64, brick) << brick;
        QTest::newRow("grey PNG") << png(QImage::Format_Grayscale8, grey) << grey;
        QTest::newRow("16-bit grey PNG") << png(QImage::Format_Grayscale16, grey) << grey;
        QTest::newRow("palette PNG") << png(QImage::Format_Indexed8, brick) << brick;
        QTest::newRow("clear PNG") << png(QImage::Format_ARGB32, QColor(200, 60, 30, 0)) << QColor(Qt::white);
        QTest::newRow("faint PNG") << png(QImage::Format_ARGB32, faint) << faintOnWhite;
        QTest::newRow("faint 16-bit PNG") << png(QImage::Format_RGBA64, faint) << faintOnWhite;
        QTest::newRow("faint palette PNG") << png(QImage::Format_Indexed8, faint) << faintOnWhite;
        QTest::newRow("faint WebP") << savedByQt(filled(QImage::Format_ARGB32, faint), "webp")
                                    << faintOnWhite;
        QTest::newRow("grey JPEG") << savedByQt(filled(QImage::Format_Grayscale8, grey), "jpg") << grey;
        QTest::newRow("CMYK JPEG")
            << savedByQt(filled(QImage::Format_RGB32, brick).convertToFormat(QImage::Format_CMYK8888), "jpg")
            << brick;
        QTest::newRow("16-bit TIFF") << tiff({200, 200, 60, 60, 30, 30}, {{Bits, 16}}) << brick;
        QTest::newRow("grey TIFF") << tiff({90, 0}, {{Photometric, 1}, {Samples, 1}}) << grey;
        QTest::newRow("CMYK TIFF") << tiff({0, 178, 217, 55}, {{Photometric, 5}, {Samples, 4}}) << brick;
        QTest::newRow("TIFF with near infrared")
            << tiff({200, 60, 30, 0}, {{Samples, 4}, {Extra, 0}}) << brick;
        QTest::newRow("16-bit TIFF with near infrared")
            << tiff({200, 200, 60, 60, 30, 30, 0, 0}, {{Bits, 16}, {Samples, 4}, {Extra, 0}}) << brick;
        QTest::newRow("TIFF with five bands") << tiff({200, 60, 30, 0, 9, 0}, {{Samples, 5}}) << brick;
        QTest::newRow("16-bit TIFF whose 0 is white")
            << tiff({165, 165}, {{Bits, 16}, {Photometric, 0}, {Samples, 1}}) << grey;
        QTest::newRow("12 bits in a TIFF whose 0 is white")
            << tiff({0x5A, 0x0A}, {{Bits, 16}, {Photometric, 0}, {Samples, 1}}) << grey;
        QTest::newRow("TIFF that states 14 bits")
            << tiff({0x83, 0x02}, {{Bits, 16}, {Photometric, 1}, {Samples, 1}, {Largest, 16'383}})
            << QColor(10, 10, 10);
        QTest::newRow("TIFF of packed 12 bits")
            << tiff({0x5A, 0x50}, {{Bits, 12}, {Photometric, 1}, {Samples, 1}}) << grey;
        QTest::newRow("planar 16-bit TIFF") << planarTiff() << brick;
        QTest::newRow("PPM up to 1023") << "P6 1 1 1023\n\x03\x22\x00\xF1\x00\x78"_ba << brick;
        QTest::newRow("PGM up to 100") << "P5\n# dim\n1 1\n100\n\x14"_ba << QColor(51, 51, 51);
        QTest::newRow("PPM as text") << "P3\n1 1\n255\n200 60 30\n"_ba << brick;
        QTest::newRow("PBM") << "P4\n1 1\n\x80"_ba << QColor(Qt::black);
        QTest::newRow("BMP with three masks")
            << QByteArray::fromHex(
                   "424d 46000000 00000000 42000000 28000000 01000000 01000000 0100 2000 03000000"
                   "04000000 00000000 00000000 00000000 00000000 0000ff00 00ff0000 ff000000 1e3cc800")
            << brick;
        QTest::newRow("faint TIFF") << tiff({0, 255, 0, 51}, {{Samples, 4}, {Extra, 2}}) << faintOnWhite;
        QTest::newRow("faint premultiplied TIFF")
            << tiff({0, 51, 0, 51}, {{Samples, 4}, {Extra, 1}}) << faintOnWhite;
        QTest::newRow("faint 16-bit TIFF")
            << tiff({0, 0, 255, 255, 0, 0, 51, 51}, {{Bits, 16}, {Samples, 4}, {Extra, 2}}) << faintOnWhite;
        QTest::newRow("faint premultiplied 16-bit TIFF")
            << tiff({0, 0, 51, 51, 0, 0, 51, 51}, {{Bits, 16}, {Samples, 4}, {Extra, 1}}) << faintOnWhite;
    }

    void pixelsBecomeEightBitRgbOnWhite()
    {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QColor, expected);
        const QColor pixel = toQImage(decodeImage(bytes, {})).pixelColor(0, 0);
        const int tolerance = QByteArrayView(QTest::currentDataTag()).startsWith("CMYK") ? 2 : 0;
        QVERIFY2(std::max({std::abs(pixel.red() - expected.red()), std::abs(pixel.green() - expected.green()),
                           std::abs(pixel.blue() - expected.blue())}) <= tolerance,
                 qPrintable(pixel.name()));
    }

    void bandsOfNoStatedColourAreRefused()
    {
        VERIFY_CONTAINS(errorOf([] { decodeImage(tiff(Bytes(8), {{Photometric, 1}, {Samples, 8}}), {}); }),
                        u"has 8 bands");
    }

    void aRawFilesPreviewDoesNotPassForThePhotograph()
    {
        VERIFY_CONTAINS(errorOf([] { decodeImage(tiff({1, 2, 3, 0}), u"DSC_1.NEF"_s); }),
                        u"raw format cannot be read");
    }
};

APN_TEST(TestImageForms, QCoreApplication)
#include "test_image_forms.moc"
