#include "core/base/crop.h"
#include "tests/support/test_main.h"

using namespace apn;

class TestCrop : public QObject
{
    Q_OBJECT

private slots:
    void truncatesTheLongSide()
    {
        const CropGeometry geometry = cropGeometry({.width = 500, .height = 333}, {});
        QCOMPARE(geometry.x.resizedLength, 384); // 384.4
        QCOMPARE(geometry.y.resizedLength, 256);
        QCOMPARE(cropGeometry({.width = 300, .height = 401}, {}).y.resizedLength, 342); // 342.2
        QCOMPARE(cropGeometry({.width = 300, .height = 403}, {}).y.resizedLength, 343); // 343.9
    }

    void roundsTheOffsetHalfToEven()
    {
        QCOMPARE(cropGeometry({.width = 257, .height = 256}, {}).x.offset, 16); // 16.5
        QCOMPARE(cropGeometry({.width = 259, .height = 256}, {}).x.offset, 18); // 17.5
    }

    void mapsBetweenCropAndPhotograph()
    {
        const CropGeometry geometry = cropGeometry({.width = 1024, .height = 512}, {});
        QCOMPARE(geometry.toPhoto({.x = 0, .y = 0}), (Point{.x = 288, .y = 32}));
        QCOMPARE(geometry.toPhoto({.x = 1, .y = 1}), (Point{.x = 736, .y = 480}));
        QCOMPARE(geometry.toCrop({.x = 400, .y = 368}), (Point{.x = 0.25, .y = 0.75}));
    }

    void equalsPillow_data()
    {
        // From Pillow 12.3 through torchvision's Resize(256) and CenterCrop(224), on the pattern below.
        QTest::addColumn<int>("width");
        QTest::addColumn<int>("height");
        QTest::addColumn<qint64>("checksum");
        QTest::newRow("landscape") << 500 << 375 << 9708227021LL;
        // Bicubic: with the offset rounded down, and of the whole photograph at 224.
        QTest::newRow("bicubic") << 343 << 500 << 9702076327LL;
        QTest::newRow("bicubic whole") << 500 << 100 << 9708376061LL;
        QTest::newRow("portrait") << 333 << 500 << 9707740381LL;
        QTest::newRow("not resized") << 256 << 259 << 9700129014LL;
        QTest::newRow("much reduced") << 1600 << 1201 << 9707401934LL;
        QTest::newRow("enlarged") << 40 << 30 << 9756351566LL;
        QTest::newRow("one pixel") << 1 << 1 << 6454834975LL;
        QTest::newRow("strip") << 900 << 7 << 9624501453LL;
    }

    void equalsPillow()
    {
        QFETCH(const int, width);
        QFETCH(const int, height);
        RgbImage photo = RgbImage::black({.width = width, .height = height});
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                for (int channel = 0; channel < 3; ++channel) {
                    photo.pixels[photo.offset(x, y) + channel] =
                        ((x * x * 7) + (y * 13) + (x * y) + (channel * 85)) % 256;
                }
            }
        }
        const std::map<std::string, Preprocessing> others{
            {"bicubic", {.shorterSide = 235, .framing = Framing::CentreRoundedDown, .bicubic = true}},
            {"bicubic whole", {.shorterSide = 224, .framing = Framing::Whole, .bicubic = true}}};
        const auto other = others.find(QTest::currentDataTag());
        qint64 sum = 0;
        qint64 index = 0;
        for (const std::uint8_t byte :
             cropImage(photo, other == others.end() ? Preprocessing() : other->second).pixels) {
            sum += byte * ((index++ % 1009) + 1);
        }
        QTEST(sum, "checksum");
    }

    void cropsAStripWhoseResizedFormWouldNotFitInMemory()
    {
        RgbImage strip = RgbImage::black({.width = 10'000'000, .height = 1});
        std::ranges::fill(strip.pixels, 77);
        const RgbImage crop = cropImage(strip, {});
        QCOMPARE(std::ranges::count(crop.pixels, 77), 224 * 224 * 3);
    }
};

APN_TEST(TestCrop, QCoreApplication)
#include "test_crop.moc"
