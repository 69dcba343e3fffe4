#include "core/base/names.h"
#include "core/explain/explanation.h"
#include "core/model/classification.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

using namespace apn;
using namespace apn::test;

namespace {

/// Two attributes, and three classes of which the last is unseen.
ClassTable threeClasses(double gamma)
{
    return {.names = {"a", "b", "c"},
            .attributes = {.rows = 2, .columns = 3, .values = {1, 0, 0.5F, 0, 1, 0.5F}},
            .seen = {true, true, false},
            .gamma = gamma};
}

ClassifierOutput twoByTwo(const std::vector<float>& cosines)
{
    return {.gridRows = 2,
            .gridColumns = 2,
            .similarities = {.rows = 2, .columns = 4, .values = cosines},
            .attributeScores = {2, 0}};
}

} // namespace

class TestExplanation : public QObject
{
    Q_OBJECT

private slots:
    void confidenceIsTheBestRescaledCosine()
    {
        const Explanation explanation = explain(twoByTwo({0, 0.25F, -1, 0, 0, 0, 0.5F, 0}), threeClasses(0),
                                                cropGeometry({.width = 512, .height = 256}, {}));
        QCOMPARE(explanation.attributes[0].map.cells.values, (std::vector{0.5F, 0.625F, 0.0F, 0.5F}));
        QCOMPARE(explanation.confidence(), 0.75);
        QCOMPARE(explanation.attributeRanking, (std::vector<std::size_t>{1, 0}));
        QCOMPARE(explanation.topAttributes().size(), 2U);
        QCOMPARE(explanation.attributes[1].peak, (Cell{.row = 1, .column = 0}));
        QCOMPARE(explanation.peakPoint(1), (Point{.x = 144 + 56, .y = 16 + 168}));
    }

    void tiesTakeTheFirstCellAndAttribute()
    {
        const Explanation explanation =
            explain(twoByTwo({0, 0.5F, 0.5F, 0.5F, 0.5F, 0, 0, 0}), threeClasses(0), {});
        QCOMPARE(explanation.attributes[0].peak, (Cell{.row = 0, .column = 1}));
        QCOMPARE(explanation.attributeRanking.front(), 0U);
    }

    void refusesOutputThatIsNotFinite()
    {
        VERIFY_CONTAINS(errorOf([] { explain(twoByTwo({0, NAN, 0, 0, 0, 0, 0, 0}), threeClasses(0), {}); }),
                        u"not finite");
    }

    void gammaComesOffAfterTheSoftmax()
    {
        // The logits are 2, 0 and 1, so the softmax is 0.665, 0.090 and 0.245.
        const ClassifierOutput output = twoByTwo(std::vector<float>(8));
        QCOMPARE(explain(output, threeClasses(0.41), {}).classRanking, (std::vector<std::size_t>{0, 2, 1}));
        const Explanation stacked = explain(output, threeClasses(0.43), {});
        QCOMPARE(stacked.classRanking, (std::vector<std::size_t>{2, 0, 1}));
        QCOMPARE(explain(output, threeClasses(0.9), {}).runnersUp(5), (std::vector<std::size_t>{0, 1}));
        VERIFY_CLOSE(stacked.classProbabilities[0], 0.66524096, 1e-8);
        VERIFY_CLOSE(stacked.classProbabilities[2], 0.24472847, 1e-8);
    }

    void softmaxSurvivesLargeLogits()
    {
        QCOMPARE(softmax(classLogits(std::vector{5000.0F, 0.0F}, threeClasses(0))),
                 (std::vector{1.0, 0.0, 0.0}));
    }

    void accuracyIsAveragedOverClasses()
    {
        const std::vector<double> first{0.8, 0.1, 0.1};
        const std::vector seen = threeClasses(0).seen;
        std::vector<Trial> images(3, {.trueClass = 0, .probabilities = first, .seen = seen});
        images.push_back({.trueClass = 1, .probabilities = first, .seen = seen});
        images.push_back({.trueClass = 2, .probabilities = {0.6, 0.1, 0.3}, .seen = seen});
        QCOMPARE(zeroShotAccuracy(images, 0).seen, 0.5);
        QCOMPARE(zeroShotAccuracy(images, 0).harmonicMean(), 0.0);
        // Only a γ from 0.3 to 0.7 gets both the first class and the unseen one right.
        const double gamma = chooseGamma(images);
        QVERIFY(gamma > 0.3 && gamma < 0.7);
        QCOMPARE(zeroShotAccuracy(images, gamma).harmonicMean(), 2.0 / 3);
    }

    void heatmapAlignsCellCentres()
    {
        const Heatmap map{{.rows = 1, .columns = 2, .values = {0, 1}}};
        const auto smooth = [&](double x) { return map.valueAt({.x = x, .y = 0.5}, Interpolation::Smooth); };
        QCOMPARE(smooth(0), 0.0);
        QCOMPARE(smooth(0.25), 0.0);
        QCOMPARE(smooth(0.375), 0.25);
        QCOMPARE(smooth(0.75), 1.0);
        QCOMPARE(map.valueAt({.x = 0.49, .y = 0}, Interpolation::Cells), 0.0);
        QCOMPARE(map.valueAt({.x = 1, .y = 1}, Interpolation::Cells), 1.0);
    }

    void namesAreReadable()
    {
        QCOMPARE(readableAttribute("has_leg_color::orange"), "Leg color: orange");
        QCOMPARE(readableAttribute("has_size::small_(5_-_9_in)"), "Size: small (5 - 9 in)");
        QCOMPARE(readableAttribute("has_wings"), "Has wings");
        QCOMPARE(readableClass("146.Forsters_Tern"), "Forsters Tern");
        QCOMPARE(readableClass("grizzly+bear"), "Grizzly bear");
        QCOMPARE(readableClass("3.5_inch_disk"), "3.5 inch disk");
        QCOMPARE(readableClass("C++"), "C++");
        QCOMPARE(readableClass("42"), "42");
    }
};

APN_TEST(TestExplanation, QCoreApplication)
#include "test_explanation.moc"
