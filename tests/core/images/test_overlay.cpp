#include "core/images/overlay.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

using namespace apn;

namespace {

Rgb pixelAt(const RgbImage& image, int x, int y)
{
    const std::size_t offset = image.offset(x, y);
    return {image.pixels[offset], image.pixels[offset + 1], image.pixels[offset + 2]};
}

/// 7x7, with one peak at row 1 and column 5.
Heatmap onePeak()
{
    Heatmap map{Matrix::zeros(7, 7)};
    map.cells.at(1, 5) = 1;
    return map;
}

} // namespace

class TestOverlay : public QObject
{
    Q_OBJECT

private slots:
    void viridisHasItsPublishedEnds()
    {
        QCOMPARE(colourAt(ColourMap::Viridis, 0), (Rgb{0x44, 0x01, 0x54}));
        QCOMPARE(colourAt(ColourMap::Viridis, 1), (Rgb{0xFD, 0xE7, 0x25}));
    }

    void eachPixelHasTheColourOfItsReadout()
    {
        const Heatmap map = onePeak();
        for (const Interpolation interpolation : {Interpolation::Smooth, Interpolation::Cells}) {
            const RgbImage image = colourHeatmap(map, {}, ColourMap::Viridis, interpolation);
            for (int y = 0; y < image.size.height; y += 3) {
                for (int x = 0; x < image.size.width; x += 3) {
                    const Point point{.x = (x + 0.5) / image.size.width, .y = (y + 0.5) / image.size.height};
                    QCOMPARE(pixelAt(image, x, y),
                             colourAt(ColourMap::Viridis, map.valueAt(point, interpolation)));
                }
            }
        }
    }

    void theOutlineOfRawCellsIsThePeakCell()
    {
        const std::vector<std::vector<Point>> outlines = peakOutlines(onePeak(), Interpolation::Cells);
        QCOMPARE(outlines.size(), 1U);
        QCOMPARE(outlines[0].size(), 4U);
        for (const Point& corner : outlines[0]) {
            VERIFY_CLOSE(std::abs((corner.x * 7) - 5.5), 0.5, 0.01);
            VERIFY_CLOSE(std::abs((corner.y * 7) - 1.5), 0.5, 0.01);
        }
    }

    void aFlatMapHasOneColourAndNoOutline()
    {
        const Heatmap flat{Matrix::zeros(7, 7)};
        QCOMPARE(pixelAt(colourHeatmap(flat, flat.range(), ColourMap::Magma, Interpolation::Smooth), 9, 9),
                 colourAt(ColourMap::Magma, 0.5));
        QVERIFY(peakOutlines(flat, Interpolation::Smooth).empty());
    }
};

APN_TEST(TestOverlay, QCoreApplication)
#include "test_overlay.moc"
