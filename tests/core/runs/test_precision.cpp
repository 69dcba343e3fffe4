#include "core/runs/scoring.h"
#include "core/runs/set_loading.h"
#include "tests/support/rough_classifier.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// An image is one number from 0 to 199, which is both its confidence, from 0.6 to 0.8, and the lead of its
/// second class, from −2.5 to 7.5. The estimates are too high in both.
struct Ramp
{
    static constexpr std::size_t count = 200;

    Ramp(float error, double logitError, NetworkPrecision precision = NetworkPrecision::Fast)
    {
        const auto classifier = [&](std::span<const RgbImage> crops, Detail detail) {
            const bool rough = detail == Detail::Estimates;
            std::vector<ClassifierOutput> outputs;
            for (const RgbImage& crop : crops) {
                const float place = (static_cast<float>(crop.pixels.front()) + 0.5F) / count;
                const float confidence = 0.6F + (0.2F * place) + (rough ? error : 0);
                outputs.push_back(
                    {.gridRows = 1,
                     .gridColumns = 1,
                     .similarities = {.rows = 1, .columns = 1, .values = {(2 * confidence) - 1}},
                     .arithmetic = rough ? Arithmetic::Int8 : Arithmetic::Single,
                     .logits = {0, (10 * place) - 2.5 + (rough ? logitError : 0)}});
            }
            return outputs;
        };
        const auto crop = [](std::size_t image) {
            return Crop{.pixels = {.size = {.width = 1, .height = 1},
                                   .pixels = {static_cast<std::uint8_t>(image), 0, 0}}};
        };
        const auto take = [&](std::size_t image, const Explanation& explanation) {
            answers[image] = {explanation.predictedClass(), explanation.confidence() >= 0.7};
            estimates += explanation.output.arithmetic == Arithmetic::Int8 ? 1 : 0;
        };
        const Model model{.classes = {.names = {"a", "b"}, .seen = {true, true}},
                          .calibration = ThresholdData{.tau = 0.7}};
        scoreImages(count, {.centre = crop}, classifier, model, {.take = take}, {},
                    {.onNotice = [&](const std::string& text) { notices += QString::fromStdString(text); }},
                    precision);
    }

    std::vector<std::pair<std::size_t, bool>> answers{count}; ///< the class and the verdict
    std::size_t estimates = 0;
    QString notices;
};

} // namespace

class TestPrecision : public QObject
{
    Q_OBJECT

private slots:
    void closeCallsKeepTheirClassAndVerdict()
    {
        const Ramp exact(0.003F, 0.2, NetworkPrecision::Auto);
        QCOMPARE(exact.estimates, 0U);
        QCOMPARE(exact.notices, QString());

        const Ramp fast(0.003F, 0.2);
        QCOMPARE(fast.answers, exact.answers);
        QCOMPARE_GT(fast.estimates, 140U);
        QCOMPARE(fast.notices, u"200 images were scored in int8, and %1 of them again in float32."_s.arg(
                                   Ramp::count - fast.estimates));
    }

    void estimatesThatFailTheirCheckAreNotKept()
    {
        const Ramp wrong(0.02F, 0);
        QCOMPARE(wrong.estimates, 0U);
        VERIFY_CONTAINS(wrong.notices,
                        u"The rest is scored in float32, because the confidences in int8 are too far");
        VERIFY_CONTAINS(Ramp(0, 4).notices, u"because most images in int8 had to be computed again");
    }

    void aClassifierWithoutIntegersSaysSo()
    {
        QString notices;
        const auto classifier = [](std::span<const RgbImage> crops, Detail) {
            return std::vector(crops.size(), ClassifierOutput{.gridRows = 1,
                                                              .gridColumns = 1,
                                                              .similarities = Matrix::zeros(1, 1),
                                                              .logits = {0}});
        };
        scoreImages(3, {.centre = [](std::size_t) { return Crop(); }}, classifier,
                    {.classes = {.names = {"a"}, .seen = {true}}},
                    {.take = [](std::size_t, const Explanation&) {}}, {},
                    {.onNotice = [&](const std::string& text) { notices += QString::fromStdString(text); }},
                    NetworkPrecision::Fast);
        VERIFY_CONTAINS(notices, u"Integers gain nothing");
    }

    /// Every subject is off the centre, and every lead is five times the error. Image 20's estimate has its
    /// peak in another cell.
    void aMovedCropIsConfirmedOrComputedAgain()
    {
        std::size_t exactPasses = 0;
        const auto classifier = [&](std::span<const RgbImage> crops, Detail detail) {
            const bool rough = detail == Detail::Estimates;
            exactPasses += rough ? 0 : crops.size();
            std::vector<ClassifierOutput> outputs;
            for (const RgbImage& crop : crops) {
                outputs.push_back({.gridRows = 8,
                                   .gridColumns = 8,
                                   .similarities = {.rows = 1, .columns = 1, .values = {0.9F}},
                                   .arithmetic = rough ? Arithmetic::Int8 : Arithmetic::Single,
                                   .logits = {0, rough ? 0.5 : 0.4}});
                outputs.back().peakCells = {rough && crop.pixels.front() == 20 ? 10 : 9};
            }
            return outputs;
        };
        const auto pixels = [](std::size_t image) {
            return RgbImage{.size = {.width = 1, .height = 1},
                            .pixels = {static_cast<std::uint8_t>(image), 0, 0}};
        };
        const CropSource source{
            .centre =
                [&](std::size_t image) {
                    return Crop{.pixels = pixels(image),
                                .geometry = wholeGeometry({.width = 800, .height = 800}, 224)};
                },
            .other = [&](std::size_t image, const CropGeometry&) { return pixels(image); }};
        std::vector<Explanation> results(30);
        scoreImages(results.size(), source, classifier,
                    {.classes = {.names = {"a", "b"}, .seen = {true, true}}, .subjectLevel = 0.5},
                    {.take = [&](std::size_t image, const Explanation& result) { results[image] = result; }},
                    {}, {}, NetworkPrecision::Fast);
        for (std::size_t image = 0; image < results.size(); ++image) {
            QVERIFY(results[image].crop == results.front().crop);
            QCOMPARE(results[image].output.arithmetic,
                     image < 8 || image == 20 ? Arithmetic::Single : Arithmetic::Int8);
        }
        QCOMPARE(exactPasses, results.size() + 9);
    }

    void aRunWithEstimatesIsNeverTakenForExact()
    {
        const Scratch scratch;
        const QString colours = writeColourFolders(scratch, u"colours"_s, {10, 10});
        const auto model = std::make_shared<const Model>(toyModel());
        RoughClassifier classifier(model, 0.001F);
        LoadOptions options{.path = colours,
                            .cacheFolder = scratch.path(u"cache"_s),
                            .model = model,
                            .precision = NetworkPrecision::Fast};
        loadSet(options, {}).scoring->run(classifier.runner(), {}, {}, [](const auto&) {});
        const QString run = loadSet(options, {}).sources.front().runPath;
        QCOMPARE(readRunInfo(run).precisions, (std::set<std::string>{"float32", "int8"}));

        options.precision = NetworkPrecision::Auto;
        QCOMPARE(loadSet(options, {}).scoring->pendingCount(), 20U);
        VERIFY_CONTAINS(
            errorOf([&] {
                return Scoring(openDataset(colours), SplitChoice::Any, run, model, {}).pendingCount();
            }),
            u"the run has scores of fewer bits");
        options.path = run;
        options.updateRun = true;
        QVERIFY(hasEstimates(loadSet(options, {}).sources.front().precisions));
    }

    void float32RefusesARunOfHalfPrecision()
    {
        const Scratch scratch;
        const Dataset dataset = openDataset(writeThings(scratch));
        const auto model = std::make_shared<const Model>(toyModel());
        const QString run = scratch.path(u"a.apnrun"_s);
        const auto infoAt = [&](NetworkPrecision precision) {
            return Scoring(dataset, SplitChoice::Any, run, model, {}, {}, precision).info();
        };
        RunInfo info = infoAt(NetworkPrecision::Float32);
        info.precisions = {"float16"};
        RunFile(run, RunFile::Mode::Write).update(info, {}, {});
        QCOMPARE(infoAt(NetworkPrecision::Auto).precisions, info.precisions);
        VERIFY_CONTAINS(errorOf([&] { return infoAt(NetworkPrecision::Float32); }),
                        u"the run has scores of half precision");
    }
};

APN_TEST(TestPrecision, QCoreApplication)
#include "test_precision.moc"
