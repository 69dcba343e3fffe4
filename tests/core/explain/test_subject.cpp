// Where the crop goes. The network here sees only how red each cell is.

#include "core/explain/subject.h"
#include "tests/support/test_main.h"

#include <algorithm>

using namespace apn;

namespace {

constexpr int cells = 8;

struct Scene
{
    /// 600x400 and black, but for a red square.
    Scene(int left, int top, int side)
    {
        model.classes = {.names = {"thing"}, .attributes = Matrix::zeros(4, 1), .seen = {true}};
        model.subjectLevel = 0.9;
        for (int y = top; y < top + side; ++y) {
            for (int x = left; x < left + side; ++x) {
                photo.pixels[photo.offset(x, y)] = 255;
            }
        }
    }

    /// Its four prototypes peak in the first, the last, the leftmost and the rightmost of the red cells.
    static ClassifierOutput outputOf(const RgbImage& crop)
    {
        ClassifierOutput output{.gridRows = cells,
                                .gridColumns = cells,
                                .similarities = Matrix::zeros(4, std::size_t{cells} * cells),
                                .attributeScores = {0, 0, 0, 0},
                                .logits = {0}};
        const int step = crop.size.width / cells;
        for (int cell = 0; cell < cells * cells; ++cell) {
            const auto [row, column] = std::div(cell, cells);
            if (crop.pixels[crop.offset((column * step) + (step / 2), (row * step) + (step / 2))] > 128) {
                for (std::size_t prototype = 0; const int bonus : {row, -row, column, -column}) {
                    output.similarities.at(prototype++, cell) = 0.9F + (0.001F * static_cast<float>(bonus));
                }
            }
        }
        return output;
    }

    CropGeometry crop(const CropWish& wish = {})
    {
        const auto network = [this](std::span<const RgbImage> crops, Detail) {
            ++passes;
            return std::vector{outputOf(crops.front())};
        };
        return explainPhoto(photo, model, network, wish).crop;
    }

    CropGeometry centre() const { return cropGeometry(photo.size, model.preprocessing); }

    RgbImage photo = RgbImage::black({.width = 600, .height = 400});
    Model model;
    int passes = 0;
};

} // namespace

class TestSubject : public QObject
{
    Q_OBJECT

private slots:
    void aCentredSubjectCostsOnePass()
    {
        Scene scene(220, 120, 160);
        QCOMPARE(scene.crop(), scene.centre());
        QCOMPARE(scene.passes, 1);
    }

    void theCropFindsTheSubject_data()
    {
        QTest::addColumn<int>("left");
        QTest::addColumn<int>("top");
        QTest::addColumn<int>("passes");
        QTest::newRow("cut by the centre crop's edge") << 400 << 140 << 2;
        QTest::newRow("beyond it, in a corner") << 0 << 280 << 3;
    }

    void theCropFindsTheSubject()
    {
        QFETCH(const int, left);
        QFETCH(const int, top);
        QFETCH(const int, passes);
        Scene scene(left, top, 120);
        const CropGeometry crop = scene.crop();
        const Point first = crop.toPhoto({});
        const Point last = crop.toPhoto({.x = 1, .y = 1});
        QVERIFY(first.x <= left && first.y <= top && last.x >= left + 120 && last.y >= top + 119.5);
        QCOMPARE_LT(last.x - first.x, 240);
        QCOMPARE(scene.passes, passes);

        QCOMPARE(scene.crop({.choice = CropChoice::Centre}), scene.centre());
        scene.model.subjectLevel.reset();
        QCOMPARE(scene.crop(), scene.centre());
    }

    void anEmptySceneKeepsItsCentreCrop()
    {
        Scene scene(0, 0, 0);
        QCOMPARE(scene.crop(), scene.centre());
        QCOMPARE(scene.passes, 2);
    }

    void aBoxIsMadeToFit()
    {
        Scene scene(0, 0, 0);
        const CropGeometry crop = scene.crop({.box = CropBox{.left = 1e30, .top = -5, .side = 1e6}});
        QCOMPARE(crop.toPhoto({}), (Point{.x = 200, .y = 0}));
        QCOMPARE(crop.toPhoto({.x = 1, .y = 1}), (Point{.x = 600, .y = 400}));
    }
};

APN_TEST(TestSubject, QCoreApplication)
#include "test_subject.moc"
