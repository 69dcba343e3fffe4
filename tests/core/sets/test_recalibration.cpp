#include "core/model/classification.h"
#include "core/stats/regression.h"
#include "core/stats/reliability.h"
#include "core/stats/smooth_ece.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

#include <numbers>
#include <random>

using namespace apn;

namespace {

RankedOutcomes ranked(std::vector<Outcome> outcomes)
{
    std::ranges::sort(outcomes, {}, &Outcome::confidence);
    RankedOutcomes result;
    std::ranges::for_each(outcomes, [&](Outcome outcome) { result.append(outcome); });
    return result;
}

/// The definition itself, with the kernel's mirror images written out.
double smoothedError(std::span<const Outcome> outcomes, double width)
{
    constexpr int points = 500;
    double total = 0;
    for (int point = 0; point < points; ++point) {
        double sum = 0;
        for (const auto& [confidence, correct] : outcomes) {
            for (const double image :
                 {confidence - 2, -confidence, confidence, 2 - confidence, confidence + 2}) {
                sum += ((correct ? 1 : 0) - confidence) *
                       std::exp(-std::pow((((point + 0.5) / points) - image) / width, 2) / 2);
            }
        }
        total += std::abs(sum) / (width * std::sqrt(2 * std::numbers::pi));
    }
    return total / points / static_cast<double>(outcomes.size());
}

/// Twelve classes, of which the first six are seen. The softmax is twice too sharp and p(x) says nothing.
std::vector<Trial> overconfidentTrials(std::size_t count, std::uint64_t seed)
{
    std::mt19937_64 random(seed);
    std::vector<Trial> trials(count);
    for (Trial& trial : trials) {
        std::vector<double> logits(12);
        std::ranges::generate(logits, [&] { return std::normal_distribution(0.0, 2.0)(random); });
        const std::vector<double> truth = softmax(logits);
        std::ranges::for_each(logits, [](double& logit) { logit *= 2; });
        trial = {.trueClass = std::discrete_distribution<std::size_t>(truth.begin(), truth.end())(random),
                 .probabilities = softmax(logits),
                 .seen = std::vector<bool>(6, true),
                 .confidence = std::uniform_real_distribution(0.7, 0.9)(random)};
        trial.seen.resize(12);
    }
    return trials;
}

} // namespace

class TestRecalibration : public QObject
{
    Q_OBJECT

private slots:
    void isotonicPoolsViolatorsAndTies()
    {
        const std::vector<Point> curve = fitIsotonic({{.inputs = {3}, .outcome = false, .weight = 3},
                                                      {.inputs = {1}, .outcome = false},
                                                      {.inputs = {2}, .outcome = true},
                                                      {.inputs = {5}, .outcome = false},
                                                      {.inputs = {5}, .outcome = true}});
        QCOMPARE(curve, (std::vector<Point>{{1, 0}, {2, 0.25}, {3, 0.25}, {5, 0.5}}));
        QCOMPARE(isotonicAt(curve, 0), 0.0);
        QCOMPARE(isotonicAt(curve, 4), 0.375);
        QCOMPARE(isotonicAt(curve, 9), 0.5);
    }

    void logisticFindsTheCurveThatMadeTheData()
    {
        std::mt19937_64 random(1); // NOLINT(cert-*, bugprone-random-generator-seed): a test must repeat
        std::vector<Observation> observations(20'000);
        for (Observation& one : observations) {
            one.inputs = {std::uniform_real_distribution(0.6, 0.9)(random), 7};
            one.outcome = std::bernoulli_distribution(1 / (1 + std::exp(15 - (20 * one.inputs[0]))))(random);
        }
        const std::vector<double> fitted = fitLogistic(observations);
        VERIFY_CLOSE(fitted[0], -15.0, 0.5);
        VERIFY_CLOSE(fitted[1], 20.0, 0.7);
        VERIFY_CLOSE(fitted[2], 0.0, 1e-6);
    }

    void logisticIsNeverCertain()
    {
        const std::vector<Observation> allRight(18, {.inputs = {0.8}, .outcome = true});
        VERIFY_CLOSE(logisticAt(fitLogistic(allRight), allRight[0].inputs), 19.0 / 20, 1e-6);
    }

    void theBestWayIsCalibratedOnNewImages()
    {
        const Recalibration fitted =
            fitRecalibration(overconfidentTrials(8000, 1), 0.1).value_or(Recalibration());
        VERIFY_CLOSE(fitted.temperature, 2.0, 0.1);
        QVERIFY(fitted.best == Score::Temperature || fitted.best == Score::Combined);

        std::map<Score, std::vector<Outcome>> outcomes;
        std::array<double, 2> covered{};
        std::array<double, 2> images{};
        const ClassSetCuts cuts = cutsFor(fitted.classSets, 0.8);
        for (const Trial& trial : overconfidentTrials(5000, 2)) {
            ScoreValues scores;
            addChances(scores, fitted, trial, 0.1);
            scores.set(Score::ClassProbability, trial.probabilities[trial.predictedClass(0.1)]);
            for (const Score score : allScores()) {
                outcomes[score].push_back({.confidence = scores[score].value_or(0),
                                           .correct = trial.predictedClass(0.1) == trial.trueClass});
            }
            ++images.at(trial.isOfSeenClass() ? 1 : 0);
            covered.at(trial.isOfSeenClass() ? 1 : 0) += static_cast<double>(
                std::ranges::count(classSet(cuts, trial.probabilities, trial.seen), trial.trueClass));
        }
        QCOMPARE_GT(ranked(outcomes[Score::ClassProbability]).reliability().ece, 0.15);
        for (const Score way : recalibrations()) {
            QCOMPARE_LT(ranked(outcomes[way]).reliability().ece, 0.04);
        }
        QCOMPARE(outcomes[Score::Chance], outcomes[fitted.best]);
        VERIFY_CLOSE(covered[0] / images[0], 0.8, 0.04);
        VERIFY_CLOSE(covered[1] / images[1], 0.8, 0.04);
    }

    void theLeastFitFlagsOneImageInTwenty()
    {
        std::vector<Trial> trials = overconfidentTrials(2000, 1);
        QVERIFY(!fitRecalibration(trials, 0).value_or(Recalibration()).leastFit);
        for (std::size_t index = 0; index < trials.size(); ++index) {
            trials[index].classFit = static_cast<double>(index) / 2000;
        }
        VERIFY_CLOSE(fitRecalibration(trials, 0).value_or(Recalibration()).leastFit.value_or(0), 0.05, 0.01);
    }

    void tooFewImagesVouchForNothing()
    {
        QVERIFY(!fitRecalibration(overconfidentTrials(fewestTrials - 1, 1), 0));
        const ClassSetCuts cuts =
            cutsFor({.seen = std::vector<double>(9, 0.5), .unseen = std::vector<double>(8, 0.5)}, 0.9);
        QCOMPARE(classSet(cuts, std::vector{0.0, 0.4, 0.6}, {false, true, true}),
                 (std::vector<std::size_t>{2, 0}));
    }

    void smoothEceIsItsOwnWidth()
    {
        for (const std::uint64_t seed : {1, 2, 3}) {
            std::vector<Outcome> outcomes;
            for (const Trial& trial : overconfidentTrials(200, seed)) {
                const double largest = std::ranges::max(trial.probabilities);
                outcomes.push_back({.confidence = std::pow(largest, seed),
                                    .correct = trial.predictedClass(0) == trial.trueClass});
            }
            const double error = smoothEce(ranked(outcomes));
            VERIFY_CLOSE(smoothedError(outcomes, error), error, 3e-4);
        }
        QCOMPARE(smoothEce(ranked({{1, true}, {0, false}})), 0.0);
        VERIFY_CLOSE(smoothEce(ranked({{1, false}})), 1.0, 1e-4);
    }

    void errorDetectionCountsTiesAsHalf()
    {
        const RankedOutcomes outcomes = ranked({{.confidence = 0.25},
                                                {.confidence = 0.5},
                                                {.confidence = 0.5, .correct = true},
                                                {.confidence = 1, .correct = true}});
        QCOMPARE(outcomes.errorAuroc(), 3.5 / 4);
        QCOMPARE(outcomes.brier(), 0.5625 / 4);
        QVERIFY(!ranked({{0.5, true}}).errorAuroc());
    }

    void theUnitScaleKeepsTheOrderWithTheSurestHighest()
    {
        for (const Score score : {Score::Entropy, Score::Energy, Score::Neighbour, Score::Mahalanobis}) {
            QCOMPARE_GT(onUnitScale(score, 0.5), onUnitScale(score, 1.5));
        }
        QCOMPARE_LT(onUnitScale(Score::MaxLogit, 1000), onUnitScale(Score::MaxLogit, 1001));
        QCOMPARE_LT(onUnitScale(Score::MaxLogit, 1001), 1.0);
        QCOMPARE_GT(onUnitScale(Score::MaxLogit, -1000), 0.0);
    }
};

APN_TEST(TestRecalibration, QCoreApplication)
#include "test_recalibration.moc"
