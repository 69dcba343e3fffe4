#include "core/sets/evaluation.h"
#include "core/stats/radix_sort.h"
#include "core/stats/resampled_outcomes.h"
#include "core/stats/separation.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

#include <set>

using namespace apn;

namespace {

// Each metric again, straight from its definition, with no sorting and no running sums.

struct Row
{
    double confidence = 0;
    std::int32_t truth = 0;
    std::int32_t predicted = 0;
};

double gapOf(const std::vector<Outcome>& outcomes)
{
    double sum = 0;
    for (const Outcome& outcome : outcomes) {
        sum += outcome.confidence - (outcome.correct ? 1 : 0);
    }
    return std::abs(sum) / static_cast<double>(outcomes.size());
}

struct Gaps
{
    double weighted = 0;
    double largest = 0;
    double mean = 0;
};

Gaps gapsOf(const std::vector<Outcome>& outcomes, std::size_t bins, bool equalCount)
{
    std::map<std::size_t, std::vector<Outcome>> members;
    for (const Outcome& outcome : outcomes) {
        const auto below = std::ranges::count_if(
            outcomes, [&](const Outcome& other) { return other.confidence < outcome.confidence; });
        std::size_t bin = 1;
        while (equalCount ? below * bins >= bin * outcomes.size()
                          : outcome.confidence > static_cast<double>(bin) / static_cast<double>(bins)) {
            ++bin;
        }
        members[bin].push_back(outcome);
    }
    Gaps gaps;
    for (const auto& [bin, inside] : members) {
        gaps.weighted +=
            gapOf(inside) * static_cast<double>(inside.size()) / static_cast<double>(outcomes.size());
        gaps.largest = std::max(gaps.largest, gapOf(inside));
        gaps.mean += gapOf(inside) / static_cast<double>(members.size());
    }
    return gaps;
}

std::vector<Outcome> outcomesOf(const std::vector<Row>& rows, const auto& wanted)
{
    std::vector<Outcome> outcomes;
    for (const Row& row : rows) {
        if (wanted(row)) {
            outcomes.push_back({.confidence = row.confidence, .correct = row.truth == row.predicted});
        }
    }
    return outcomes;
}

/// An error counts among the k most confident by the chance that a random order of its equals puts it there.
double bruteAurc(const std::vector<Outcome>& outcomes)
{
    const auto count = static_cast<double>(outcomes.size());
    double sum = 0;
    for (std::size_t k = 1; k <= outcomes.size(); ++k) {
        for (const Outcome& outcome : outcomes) {
            const auto above = std::ranges::count_if(
                outcomes, [&](const Outcome& other) { return other.confidence > outcome.confidence; });
            const auto equal = std::ranges::count(outcomes, outcome.confidence, &Outcome::confidence);
            const double chance = std::clamp(
                (static_cast<double>(k) - static_cast<double>(above)) / static_cast<double>(equal), 0.0, 1.0);
            sum += outcome.correct ? 0 : chance / static_cast<double>(k) / count;
        }
    }
    return sum;
}

double shareFrom(const std::vector<double>& scores, double threshold)
{
    return static_cast<double>(
               std::ranges::count_if(scores, [&](double score) { return score >= threshold; })) /
           static_cast<double>(scores.size());
}

/// AUROC, average precision and FPR at 95% TPR.
std::array<double, 3> bruteSeparation(const std::vector<double>& positives,
                                      const std::vector<double>& negatives)
{
    const auto p = static_cast<double>(positives.size());
    const auto n = static_cast<double>(negatives.size());
    std::array<double, 3> values{0, 0, 1};
    for (const double score : positives) {
        const double kept = shareFrom(positives, score);
        const double passed = shareFrom(negatives, score);
        values[0] += (1 - ((passed + shareFrom(negatives, std::nextafter(score, 9))) / 2)) / p;
        values[1] += kept * p / ((kept * p) + (passed * n)) / p;
        values[2] = kept >= 0.95 ? std::min(values[2], passed) : values[2];
    }
    return values;
}

std::vector<double> negated(std::vector<double> scores)
{
    std::ranges::transform(scores, scores.begin(), std::negate());
    return scores;
}

/// Few levels, so that ties and bin edges are common.
std::vector<double> randomScores(std::mt19937& random)
{
    const unsigned levels = std::array{4U, 10U, 20U, 1000U}.at(random() % 4);
    std::vector<double> scores(1 + (random() % 60));
    std::ranges::generate(scores, [&] { return static_cast<double>(random() % (levels + 1)) / levels; });
    return scores;
}

/// Classes 0 and 1 are seen, and 2 is unseen.
Analysis analysisOf(const std::vector<Row>& rows, const std::vector<double>& ood = {})
{
    using enum Familiarity;
    std::vector<ScoreSet> sets{
        {.vocabulary = {.classes = {"a", "b", "c"}, .familiarity = {Seen, Seen, Unseen}}},
        {.id = 1, .ood = true}};
    std::vector<ScoredImage> images;
    for (const Row& row : rows) {
        images.push_back({.id = static_cast<std::uint32_t>(images.size()),
                          .confidence = row.confidence,
                          .trueClass = row.truth,
                          .predictedClass = row.predicted});
        images.back().correctness = judge(images.back(), 3);
    }
    sets[0].append(std::exchange(images, {}));
    for (const double confidence : ood) {
        images.push_back({.confidence = confidence});
    }
    sets[1].append(images);
    return analyse(std::make_shared<const RankedImages>(rankImages(sets)));
}

std::vector<Row> randomRows(std::mt19937& random)
{
    std::vector<Row> rows;
    for (const double confidence : randomScores(random)) {
        rows.push_back({.confidence = confidence,
                        .truth = static_cast<int>(random() % 3),
                        .predicted = static_cast<int>(random() % 3)});
    }
    return rows;
}

ScoreDistribution oneTo(int count)
{
    std::vector<double> values(count);
    std::iota(values.rbegin(), values.rend(), 1);
    return ScoreDistribution(values);
}

constexpr unsigned randomCases = 300;
constexpr double tolerance = 1e-12;

} // namespace

class TestMetrics : public QObject
{
    Q_OBJECT

private slots:
    void calibrationEqualsBruteForce()
    {
        for (unsigned seed = 0; seed < randomCases; ++seed) {
            std::mt19937 random(seed);
            const std::vector<Row> rows = randomRows(random);
            const std::size_t bins = 1 + (random() % 15);
            const Analysis analysis = analysisOf(rows);
            const Measurements values = measure(analysis, bins);
            const auto value = [&](Metric metric) { return values.at({.metric = metric}).value; };
            const std::vector<Outcome> all = outcomesOf(rows, [](const Row&) { return true; });
            VERIFY_CLOSE(value(Metric::Ece), gapsOf(all, bins, false).weighted, tolerance);
            VERIFY_CLOSE(value(Metric::Mce), gapsOf(all, bins, false).largest, tolerance);
            VERIFY_CLOSE(value(Metric::Ace), gapsOf(all, bins, true).mean, tolerance);
            VERIFY_CLOSE(value(Metric::Aurc), bruteAurc(all), tolerance);

            std::set<std::int32_t> predicted;
            std::ranges::transform(rows, std::inserter(predicted, predicted.end()), &Row::predicted);
            double sce = 0;
            for (const std::int32_t index : predicted) {
                sce += gapsOf(outcomesOf(rows, [&](const Row& row) { return row.predicted == index; }), bins,
                              false)
                           .weighted;
            }
            VERIFY_CLOSE(value(Metric::TopLabelSce), sce / static_cast<double>(predicted.size()), tolerance);

            const double tau = rows.front().confidence;
            const std::vector<Outcome> accepted =
                outcomesOf(rows, [&](const Row& row) { return row.confidence >= tau; });
            VERIFY_CLOSE(analysis.all.reliability({.count = bins}, tau).ece,
                         gapsOf(accepted, bins, false).weighted, tolerance);
            VERIFY_CLOSE(analysis.all.reliability({.count = bins, .equalCount = true}, tau).meanGap,
                         gapsOf(accepted, bins, true).mean, tolerance);
        }
    }

    void theSoftmaxsMetricsEqualBruteForce()
    {
        for (unsigned seed = 0; seed < randomCases; ++seed) {
            std::mt19937 random(seed);
            const Analysis analysis = analysisOf(randomRows(random));
            ClassProbabilities softmax{.values = Matrix::zeros(analysis.labelled.size(), 3)};
            std::ranges::generate(softmax.values.values,
                                  [&] { return static_cast<float>(random() % 17) / 16; });
            std::array<std::vector<Outcome>, 3> columns;
            for (const RankedRow* entry : analysis.labelled) {
                for (int column = 0; column < 3; ++column) {
                    columns.at(column).push_back(
                        {.confidence = softmax.values.at(softmax.trueColumns.size(), column),
                         .correct = entry->trueClass == column});
                }
                softmax.trueColumns.push_back(entry->trueClass);
            }
            double sce = 0;
            double ace = 0;
            for (const std::vector<Outcome>& column : columns) {
                sce += gapsOf(column, 8, false).weighted / 3;
                ace += gapsOf(column, 8, true).mean / 3;
            }
            const Measurements values = measureSoftmax(analysis, softmax, 8);
            VERIFY_CLOSE(values.at({.metric = Metric::Sce}).value, sce, tolerance);
            VERIFY_CLOSE(values.at({.metric = Metric::ClassWiseAce}).value, ace, tolerance);
        }
    }

    void resamplesSideBySideEqualEachByItself()
    {
        constexpr std::size_t resamples = 20;
        for (const std::uint32_t images : {1U, 128U, 1000U}) {
            std::mt19937_64 random(images);
            std::vector<ClassOutcome> column;
            column.reserve(images);
            for (std::uint32_t image = 0; image < images; ++image) {
                column.push_back({.probability = static_cast<float>(random() % 301) / 300,
                                  .image = image,
                                  .isOfClass = random() % 3 == 0});
            }
            radixSort(column, &ClassOutcome::probability);
            const ResampleCounts counts(images, resamples, images);
            const ResampledOutcomes together(column, counts);
            random.seed(images);
            for (std::size_t resample = 0; resample < resamples; ++resample) {
                const std::vector<std::uint8_t> drawn = drawCounts(images, random);
                std::vector<Outcome> outcomes;
                for (const ClassOutcome& item : column) {
                    outcomes.insert(outcomes.end(), drawn[item.image],
                                    {.confidence = item.probability, .correct = item.isOfClass});
                }
                VERIFY_CLOSE(together.reliability(resample, {.count = 8}).ece,
                             gapsOf(outcomes, 8, false).weighted, 1e-6);
                VERIFY_CLOSE(together.reliability(resample, {.count = 8, .equalCount = true}).meanGap,
                             gapsOf(outcomes, 8, true).mean, 1e-6);
            }
        }
    }

    void theRadixSortOrdersNumbersOfEitherSign()
    {
        std::vector values{0.5, -1e-300, 3.0, -2.0, 0.0, 1e300, -0.0, 0.5 - 1e-16, -2.5};
        radixSort(values);
        QCOMPARE(values, (std::vector{-2.5, -2.0, -1e-300, 0.0, 0.0, 0.5 - 1e-16, 0.5, 3.0, 1e300}));
    }

    void separationEqualsBruteForce()
    {
        for (unsigned seed = 0; seed < randomCases; ++seed) {
            std::mt19937 random(seed);
            const std::vector<double> inside = randomScores(random);
            const std::vector<double> outside = randomScores(random);
            const Separation values = separation(ScoreDistribution(inside), ScoreDistribution(outside));
            const std::array<double, 3> forward = bruteSeparation(inside, outside);
            const std::array<double, 3> reverse = bruteSeparation(negated(outside), negated(inside));
            VERIFY_CLOSE(values.auroc, forward[0], tolerance);
            VERIFY_CLOSE(values.averagePrecision, forward[1], tolerance);
            VERIFY_CLOSE(values.fprAt95, forward[2], tolerance);
            VERIFY_CLOSE(values.averagePrecisionOodPositive, reverse[1], tolerance);
            VERIFY_CLOSE(values.fprAt95OodPositive, reverse[2], tolerance);

            const auto balanced = [&](double tau) {
                return (shareFrom(inside, tau) + 1 - shareFrom(outside, tau)) / 2;
            };
            const double best =
                balanced(bestBalancedTau(ScoreDistribution(inside), ScoreDistribution(outside)));
            for (const double tau : inside) {
                QCOMPARE_LE(balanced(tau), best + tolerance);
            }
        }
    }

    void accuraciesAndVerdictsByHand()
    {
        // Class a is right three times in four, b never, and the unseen c once in two.
        const std::vector<std::array<int, 2>> pairs{{0, 0}, {0, 0}, {0, 0}, {0, 1}, {1, 0}, {2, 2}, {2, 0}};
        std::vector<Row> rows;
        rows.reserve(pairs.size());
        for (const auto& [truth, predicted] : pairs) {
            rows.push_back({.confidence = static_cast<double>(rows.size() + 3) / 10,
                            .truth = truth,
                            .predicted = predicted});
        }
        const Analysis analysis = analysisOf(rows, {0.1, 0.2, 0.5});
        Measurements values = measure(analysis, 10);
        values.merge(measureAtTau(analysis, 0.5));
        const auto value = [&](Group group, Metric metric) {
            return values.at({.group = group, .metric = metric}).value;
        };
        QCOMPARE(value(Group::All, Metric::Accuracy), 4.0 / 7);
        QCOMPARE(value(Group::Seen, Metric::Accuracy), 0.6);
        QCOMPARE(value(Group::Seen, Metric::ClassAccuracy), 0.375);
        QCOMPARE(value(Group::All, Metric::HarmonicMean), 2 * 0.375 * 0.5 / 0.875);
        // A confidence equal to τ is accepted, in both sets.
        QCOMPARE(value(Group::All, Metric::FalseRejection), 2.0 / 7);
        QCOMPARE(value(Group::Ood, Metric::DetectionAccuracy), 0.7);
        QCOMPARE(value(Group::Ood, Metric::BalancedDetectionAccuracy), ((5.0 / 7) + (2.0 / 3)) / 2);
    }

    void intervalsAreSeededAndAsWideAsTheoryHasIt()
    {
        std::vector<Row> rows(400, {.confidence = 0.75});
        std::fill_n(rows.begin(), 200, Row{.confidence = 0.25, .predicted = 1});
        const Analysis analysis = analysisOf(rows);
        const auto interval = [&](std::uint64_t seed, Metric metric) {
            Measurements values = measure(analysis, 10, {.count = 1000, .seed = seed});
            values.merge(measureAtTau(analysis, 0.5, {.count = 1000, .seed = seed}));
            return values.at({.metric = metric}).interval.value_or(ValueRange());
        };
        // A share of one half in 400 has a standard error of 0.025.
        for (const Metric metric : {Metric::Accuracy, Metric::FalseRejection}) {
            VERIFY_CLOSE(interval(1, metric).low, 0.5 - (1.96 * 0.025), 0.007);
            VERIFY_CLOSE(interval(1, metric).high, 0.5 + (1.96 * 0.025), 0.007);
        }
        QCOMPARE(interval(1, Metric::Aurc), interval(1, Metric::Aurc));
        QCOMPARE_NE(interval(1, Metric::Aurc), interval(2, Metric::Aurc));
    }

    void tauFollowsTheConformalRule()
    {
        QCOMPARE(oneTo(18).thresholdFor(0.05), std::nullopt);
        QCOMPARE(oneTo(19).thresholdFor(0.05), 1.0);
        QCOMPARE(oneTo(367).thresholdFor(0.05), 18.0);
        QCOMPARE(oneTo(99).thresholdFor(0.29), 29.0);
        QCOMPARE(oneTo(5).thresholdFor(1), std::nullopt);
    }
};

APN_TEST(TestMetrics, QCoreApplication)
#include "test_metrics.moc"
