#include "core/base/on_threads.h"
#include "core/images/decode.h"
#include "core/images/vips_library.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

#include <QBuffer>
#include <QColorSpace>
#include <QImage>

#include <jxl/encode_cxx.h>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;
using vips::VImage;

namespace {

/// Smooth, with every level of red, times `light`.
RgbImage ramps(double light = 1)
{
    RgbImage image = RgbImage::black({.width = 256, .height = 64});
    for (int y = 0; y < image.size.height; ++y) {
        for (int x = 0; x < image.size.width; ++x) {
            for (std::size_t at = image.offset(x, y); const int level : {x, 4 * y, 200 - (x / 2)}) {
                image.pixels[at++] = static_cast<std::uint8_t>(light * level);
            }
        }
    }
    return image;
}

/// In 16 bits, with `white` for 255.
VImage deepened(const RgbImage& image, int white)
{
    startVips();
    return VImage::new_from_memory_copy(image.pixels.data(), image.pixels.size(), image.size.width,
                                        image.size.height, 3, VIPS_FORMAT_UCHAR)
        .linear(white / 255.0, 0.5)
        .cast(VIPS_FORMAT_USHORT)
        .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_RGB16));
}

/// `name` may end in libvips's options, such as "a.jxl[lossless]".
QString savedByVips(const Scratch& scratch, const VImage& image, const QString& name)
{
    image.write_to_file(qPrintable(scratch.path(name)));
    return scratch.path(name.section(u'[', 0, 0));
}

/// Marked as linear, as encoders of arrays do it.
QByteArray deepJxl(const RgbImage& image, int bits)
{
    const JxlEncoderPtr encoder = JxlEncoderMake(nullptr);
    JxlBasicInfo info;
    JxlEncoderInitBasicInfo(&info);
    info.xsize = image.size.width;
    info.ysize = image.size.height;
    info.bits_per_sample = bits;
    info.uses_original_profile = JXL_TRUE;
    JxlEncoderSetBasicInfo(encoder.get(), &info);
    JxlColorEncoding colours;
    JxlColorEncodingSetToLinearSRGB(&colours, JXL_FALSE);
    JxlEncoderSetColorEncoding(encoder.get(), &colours);
    JxlEncoderFrameSettings* frame = JxlEncoderFrameSettingsCreate(encoder.get(), nullptr);
    JxlEncoderSetFrameLossless(frame, JXL_TRUE);
    const JxlPixelFormat format{.num_channels = 3, .data_type = JXL_TYPE_UINT8};
    JxlEncoderAddImageFrame(frame, &format, image.pixels.data(), image.pixels.size());
    JxlEncoderCloseInput(encoder.get());
    QByteArray bytes(1 << 20, 0);
    auto* next = reinterpret_cast<std::uint8_t*>(bytes.data());
    std::size_t left = bytes.size();
    JxlEncoderProcessOutput(encoder.get(), &next, &left);
    return bytes.chopped(static_cast<qsizetype>(left));
}

QByteArray withProfile(const RgbImage& image, const QColorSpace& space, const char* format)
{
    QImage tagged(image.pixels.data(), image.size.width, image.size.height, QImage::Format_RGB888);
    tagged.setColorSpace(QColorSpace::SRgb);
    QBuffer buffer;
    tagged.convertedToColorSpace(space).save(&buffer, format, 100);
    return buffer.data();
}

} // namespace

class TestDeepImages : public QObject
{
    Q_OBJECT

private slots:
    void aStatedDepthHoldsEvenForADarkImage_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<double>("tolerance");
        for (const auto& [name, tolerance] : {std::pair{"a.avif[bitdepth=10,lossless]", 1.0},
                                              {"a.avif[bitdepth=12,lossless]", 1},
                                              {"a.heic[bitdepth=8,lossless]", 1},
                                              {"a.jxl[lossless]", 0},
                                              {"a.jp2[lossless]", 0},
                                              {"a.png[profile=srgb]", 0},
                                              {"a.tif[tile,compression=deflate]", 0}}) {
            QTest::newRow(name) << name << tolerance;
        }
    }

    void aStatedDepthHoldsEvenForADarkImage()
    {
        QFETCH(const QString, name);
        QFETCH(const double, tolerance);
        const Scratch scratch;
        const QString path = savedByVips(scratch, deepened(ramps(0.2), 65'535), name);
        QCOMPARE_LE(meanDifference(readImage(path), ramps(0.2)), tolerance);
        const QByteArray file = bytesOf(path);
        VERIFY_CONTAINS(errorOf([&] { decodeImage(file.first(file.size() * 3 / 4), {}); }), u"ends early");
    }

    void aDamagedTileIsNotLeftBlack()
    {
        const Scratch scratch;
        QByteArray tiff =
            bytesOf(savedByVips(scratch, deepened(ramps(), 65'535), u"a.tif[tile,compression=deflate]"_s));
        VERIFY_CONTAINS(errorOf([&] { decodeImage(tiff.replace(8, 50, QByteArray(50, 0)), {}); }),
                        u"is damaged");
    }

    void jpegXlOfTenAndTwelveBitsKeepsItsSamples()
    {
        QCOMPARE(decodeImage(deepJxl(ramps(0.2), 10), {}), ramps(0.2));
        QCOMPARE(decodeImage(deepJxl(ramps(), 12), {}), ramps());
    }

    void anUntaggedFileAloneGetsTheDepthOfItsSamples()
    {
        const Scratch scratch;
        for (const int bits : {8, 10, 12, 14, 16}) {
            for (const QString& name : {u"a.png"_s, u"a.tif"_s, u"a.ppm"_s, u"a.jp2[lossless]"_s}) {
                QCOMPARE(readImage(savedByVips(scratch, deepened(ramps(), (1 << bits) - 1), name)), ramps());
            }
        }
        // A camera that puts its 12 bits at the top.
        const VImage shifted = (deepened(ramps(0.1), 4095) * 16).cast(VIPS_FORMAT_USHORT);
        QCOMPARE(readImage(savedByVips(scratch, shifted, u"a.png"_s)), ramps(0.1));
    }

    void oneDepthHoldsForAllOfADataset()
    {
        const Scratch scratch;
        qputenv("XDG_CACHE_HOME", scratch.path(u"cache"_s).toUtf8());
        QStringList paths{scratch.write(u"plain.png"_s, encoded(ramps(0.1), "png")),
                          scratch.write(u"bad.png"_s, "x")};
        for (int number = 0; number < 300; ++number) {
            // The one bright image is not among those that are probed.
            paths.append(scratch.write(u"%1.tif"_s.arg(number),
                                       number == 0 || number == 6 ? "" : bytesOf(paths.back())));
            if (number == 0 || number == 6 || number == 7) {
                savedByVips(scratch, deepened(ramps(number == 6 ? 1 : 0.1), 4095), u"%1.tif"_s.arg(number));
            }
        }
        QCOMPARE_NE(readImage(paths.back()), ramps(0.1));
        QCOMPARE(settleSampleDepth(paths, {}).bits, 12);
        QCOMPARE(readImage(paths.back()), ramps(0.1));
        QCOMPARE(readImage(paths.front()), ramps(0.1));

        int steps = 0;
        const Job counting{.onProgress = [&](const Progress&) { ++steps; }};
        QCOMPARE(settleSampleDepth(paths, counting).bits, 12);
        QCOMPARE(steps, 0);
        chooseSampleDepth(16);
        QVERIFY(settleSampleDepth(paths, {}).chosen);
        chooseSampleDepth(0);
        QCOMPARE_LT(std::ranges::max(readImage(paths.back()).pixels), 3);
        paths.append(savedByVips(scratch, deepened(ramps(), 16'383), u"new.png"_s));
        QCOMPARE(settleSampleDepth(paths, {}).bits, 16);
        setSampleDepth(paths, {});
        QCOMPARE(settleSampleDepth(paths, {}).bits, 14);
        QCOMPARE(settleSampleDepth(paths.first(2), {}).bits, 0);
    }

    void aProfileIsFollowedAndSrgbKeepsItsBytes()
    {
        for (const char* format : {"png", "jpg", "tiff", "webp"}) {
            for (const auto space :
                 {QColorSpace::AdobeRgb, QColorSpace::DisplayP3, QColorSpace::ProPhotoRgb}) {
                QCOMPARE_LT(meanDifference(decodeImage(withProfile(ramps(), space, format), {}), ramps()),
                            1.5);
            }
        }
        QCOMPARE(decodeImage(withProfile(ramps(), QColorSpace::SRgb, "png"), {}), ramps());
        QByteArray damaged = withProfile(ramps(), QColorSpace::SRgb, "jpg");
        const RgbImage plain = decodeImage(damaged, {});
        QCOMPARE(decodeImage(damaged.replace("acsp", "oops"), {}), plain);
    }

    void threadsNeverHoldMoreThanTheBudget()
    {
        ByteBudget budget(100);
        std::atomic<int> held = 0;
        std::atomic<int> overdrawn = 0;
        onThreads(400, 8, [&](std::size_t task) {
            const int bytes = task % 7 == 0 ? 500 : 40;
            const ByteBudget::Share share = budget.take(bytes);
            overdrawn += (held += bytes) > std::max(100, bytes) ? 1 : 0;
            std::this_thread::yield();
            held -= bytes;
        });
        QCOMPARE(overdrawn.load(), 0);
    }
};

APN_TEST(TestDeepImages, QCoreApplication)
#include "test_deep_images.moc"
