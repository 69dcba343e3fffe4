#include "core/comparing/method_comparison.h"
#include "core/comparing/method_standings.h"
#include "core/weights/safetensors.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

MethodOptions methodOptions(const Scratch& scratch, const QString& dataset, std::size_t seeds = 1)
{
    return {.training = {.datasets = {dataset},
                         .backbone = scratch.write(u"backbone.safetensors"_s,
                                                   serializeSafetensors({.tensors = colourBackbone()}))},
            .seeds = seeds};
}

} // namespace

class TestMethodComparison : public QObject
{
    Q_OBJECT

private slots:
    void eachSeedLeavesOutOtherClasses()
    {
        const OwnCache scratch;
        MethodOptions options =
            methodOptions(scratch, writeColourFolders(scratch, u"own"_s, {80, 80, 80}), 2);
        const QString walls = writeWalls(scratch);
        options.training.oodFolders = {walls, walls};
        const MethodResults results = compareMethods(options, {});
        QCOMPARE(results.oodNames, (std::vector<std::string>{"walls", "walls 2", "left_out"}));
        QCOMPARE(results.trainingImages, 168U);
        QCOMPARE(std::ranges::count(results.images, Role::Ood, &PlannedImage::role), 6);
        QCOMPARE_NE(results.withoutClasses.at(0).known, results.withoutClasses.at(1).known);
        for (const Round& round : results.withoutClasses) {
            QCOMPARE(std::ranges::count(round.known, true), 2);
            for (const std::vector<MethodAnswer>& answers : round.answers) {
                for (std::size_t index = 0; index < answers.size(); ++index) {
                    QVERIFY(round.known[answers[index].predicted]);
                    QVERIFY(!MethodResults::isInside(results.images[index], round) ||
                            answers[index].predicted == results.images[index].classIndex);
                }
            }
        }
        for (const std::vector<Standing>& row : standingsOf(results)) {
            QCOMPARE(row[AccuracyColumn].mean, 1.0);
            QVERIFY(!row[AccuracyColumn].wins && !row[ErrorAurocColumn].mean);
        }
    }

    void testImagesHaveNoSayInAnyMethod()
    {
        const OwnCache scratch;
        const QString dataset = writeToyDataset(scratch);
        const MethodResults first = compareMethods(methodOptions(scratch, dataset), {});
        QVERIFY(first.hasAttributes);
        // Cyan has no training images, so no further round is needed.
        QCOMPARE(first.oodNames, std::vector<std::string>{"left_out"});
        QCOMPARE(first.withoutClasses.front().known, first.rounds.front().known);

        for (int number = 0; const PlannedImage& image : first.images) {
            if (image.role == Role::Test) {
                QImage other(64, 64, QImage::Format_RGB32);
                other.fill(qRgb(++number, 200, 90));
                QVERIFY(other.save(image.path));
            }
        }
        const MethodResults second = compareMethods(methodOptions(scratch, dataset), {});
        QCOMPARE(second.images.size(), first.images.size());
        for (std::size_t method = 0; method < comparedMethods().size(); ++method) {
            bool testsDiffer = false;
            for (std::size_t index = 0; index < first.images.size(); ++index) {
                const double change = std::abs(second.rounds[0].answers[method][index].score -
                                               first.rounds[0].answers[method][index].score);
                testsDiffer = testsDiffer || change > 0;
                QVERIFY(first.images[index].role == Role::Test || change == 0);
            }
            // With no validation image wrong, the chance is the same for every image.
            QVERIFY2(testsDiffer || comparedMethods()[method].score == Score::Chance,
                     comparedMethods()[method].key);
        }
    }

    void tooFewImagesAreRefusedBeforeTheNetworkRuns()
    {
        const OwnCache scratch;
        MethodOptions options = methodOptions(scratch, writeColourFolders(scratch, u"few"_s, {30, 30}));
        options.training.backbone = scratch.path(u"absent.safetensors"_s);
        VERIFY_CONTAINS(errorOf([&] { compareMethods(options, {}); }),
                        "it has 12 validation and 6 test images");
    }
};

APN_TEST(TestMethodComparison, QCoreApplication)
#include "test_method_comparison.moc"
