#include "core/embeddings/duplicates.h"
#include "core/images/decode.h"
#include "core/images/jpeg.h"
#include "tests/support/test_main.h"

#include <QDir>
#include <QMargins>
#include <QRect>

#include <numeric>
#include <random>

using namespace apn;
using namespace Qt::StringLiterals;

namespace {

using Firsts = std::vector<std::uint32_t>;

Firsts eachItsOwn(std::size_t count)
{
    Firsts firsts(count);
    std::iota(firsts.begin(), firsts.end(), 0);
    return firsts;
}

/// The margins are percentages.
RgbImage trimmed(const RgbImage& photo, const QMargins& margins)
{
    const auto [width, height] = photo.size;
    RgbImage part = RgbImage::black({.width = width * (100 - margins.left() - margins.right()) / 100,
                                     .height = height * (100 - margins.top() - margins.bottom()) / 100});
    for (int y = 0; y < part.size.height; ++y) {
        std::copy_n(
            &photo.pixels[photo.offset(width * margins.left() / 100, y + (height * margins.top() / 100))],
            RgbImage::channels * part.size.width, &part.pixels[part.offset(0, y)]);
    }
    return part;
}

RgbImage inGreys(Size size, const auto& greyAt)
{
    RgbImage image = RgbImage::black(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            std::fill_n(&image.pixels[image.offset(x, y)], 3, static_cast<std::uint8_t>(greyAt(x, y)));
        }
    }
    return image;
}

RgbImage samplePhoto(const QString& name)
{
    return readImage(QFINDTESTDATA(u"../resources/samples/" + name));
}

} // namespace

class TestDuplicates : public QObject
{
    Q_OBJECT

private slots:
    void aSketchIsTheLumaAtAnySize()
    {
        for (const auto& [width, height] : {std::pair{1, 1}, {2, 45}, {500, 375}, {5000, 3}}) {
            RgbImage red = RgbImage::black({.width = width, .height = height});
            for (std::size_t byte = 0; byte < red.pixels.size(); byte += RgbImage::channels) {
                red.pixels[byte] = 255;
            }
            QCOMPARE(std::ranges::count(sketchOf(red), 77), 1024);
        }
    }

    void theBytesThatRunsStoreStayTheSame()
    {
        const Sketch sketch = sketchOf(
            inGreys({.width = 256, .height = 256}, [](int x, int y) { return x < 8 && y >= 128 ? 255 : 0; }));
        // Along each side, a cell gives an eighth of itself to each neighbour.
        QCOMPARE((std::array{sketch[31 * sketchSide], sketch[(31 * sketchSide) + 1],
                             sketch[(31 * sketchSide) + 2], sketch[15 * sketchSide], sketch[0]}),
                 (std::array<std::uint8_t, 5>{223, 32, 0, 28, 0}));
    }

    void copiesAreGroupedAndOtherPhotographsAreNot()
    {
        std::vector<Sketch> sketches;
        const QStringList names = QDir(QFINDTESTDATA("../resources/samples")).entryList({u"*.jpg"_s});
        for (const QString& name : names) {
            const RgbImage photo = samplePhoto(name);
            const RgbImage small = reducedImage(trimmed(photo, {2, 7, 6, 0}), 120);
            for (const RgbImage& copy : {photo, photo, reducedImage(photo, 100),
                                         trimmed(photo, {10, 10, 10, 10}), trimmed(photo, {10, 0, 0, 10}),
                                         decodeImage(QByteArray::fromStdString(jpegOf(small)), name)}) {
                sketches.push_back(sketchOf(copy));
            }
        }
        QCOMPARE(sketches.size(), 60U);
        const Firsts firsts = firstCopies(sketches);
        for (std::uint32_t place = 0; place < firsts.size(); ++place) {
            QCOMPARE(firsts[place] / 6, place / 6);
            if (names[place / 6] == u"rocket.jpg" && (place % 6 == 3 || place % 6 == 4)) {
                QEXPECT_FAIL("", "Its masts are thinner than a cell, so the two largest crops are missed.",
                             Continue);
            }
            QCOMPARE(firsts[place] % 6, 0U);
        }
    }

    void picturesWithLittleInThemMustBeEqual()
    {
        constexpr Size size{.width = 128, .height = 128};
        std::vector<Sketch> sketches;
        for (int step = 0; step < 4; ++step) {
            sketches.push_back(sketchOf(inGreys(size, [&](int, int) { return 100 + step; })));
            sketches.push_back(
                sketchOf(inGreys(size, [&](int x, int y) { return y < 60 + step ? 200 : x; })));
            sketches.push_back(sketchOf(inGreys(size, [&](int x, int y) {
                return QRect(30 + step, 30, 50, 50 + step).contains(x, y) ? 30 : 128;
            })));
            sketches.push_back(sketchOf(inGreys(
                size, [&](int x, int y) { return std::hypot(x - 60 - step, y - 60) < 3 ? 20 : 170; })));
        }
        Firsts expected = eachItsOwn(sketches.size());
        sketches.push_back(sketches[4]);
        expected.push_back(4);
        QCOMPARE(firstCopies(sketches), expected);
        QCOMPARE(firstCopies({}), Firsts());
    }

    void theEndsOfAPanAreNoCopies()
    {
        const RgbImage photo = samplePhoto(u"coffee.jpg"_s);
        std::vector<Sketch> sketches;
        for (int left = 0; left <= 50; ++left) {
            sketches.push_back(sketchOf(trimmed(photo, {left, 0, 50 - left, 0})));
        }
        const Firsts firsts = firstCopies(sketches);
        QCOMPARE(firsts[1], 0U);
        QCOMPARE_GT(firsts[25], 0U);
        QCOMPARE_GT(firsts[50], firsts[25]);
    }

    void manyCloseCopiesDoNotHideTheOthers()
    {
        const RgbImage photo = samplePhoto(u"cat.jpg"_s);
        std::vector<Sketch> sketches(5000, sketchOf(photo));
        for (const Sketch& version : {sketchOf(photo), sketchOf(trimmed(photo, {8, 0, 0, 5}))}) {
            for (int copy = 0; copy < 50; ++copy) {
                std::mt19937 random(copy);
                for (std::uint8_t& grey : sketches.emplace_back(version)) {
                    grey ^= random() % 2;
                }
            }
        }
        QCOMPARE(firstCopies(sketches), Firsts(sketches.size(), 0));
    }

    void stopsWhenAsked()
    {
        const std::vector sketches{sketchOf(samplePhoto(u"cat.jpg"_s)),
                                   sketchOf(reducedImage(samplePhoto(u"cat.jpg"_s), 99))};
        std::stop_source stop;
        const Job job{.stop = stop.get_token(), .onProgress = [&](const Progress&) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, firstCopies(sketches, job));
    }
};

APN_TEST(TestDuplicates, QCoreApplication)
#include "test_duplicates.moc"
