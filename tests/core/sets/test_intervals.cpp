// Whether the 95% intervals hold the true value in 95% of samples, on classifiers whose truth is known.

#include "core/sets/evaluation.h"
#include "core/stats/intervals.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

#include <format>

using namespace apn;

namespace {

constexpr std::int32_t classCount = 8;

/// Confidences crowd towards 1, and the accuracy at each is `slope` times it plus `offset`.
struct Classifier
{
    double slope = 1;
    double offset = 0;

    Analysis sample(std::size_t count, std::mt19937_64& random) const
    {
        std::uniform_real_distribution<double> uniform;
        std::vector<ScoredImage> images;
        for (std::uint32_t id = 0; id < count; ++id) {
            const double confidence = 0.2 + (0.8 * std::sqrt(uniform(random)));
            const bool right = uniform(random) < (slope * confidence) + offset;
            const auto predicted = static_cast<std::int32_t>(random() % classCount);
            images.push_back({.id = id,
                              .confidence = confidence,
                              .trueClass = right ? predicted : (predicted + 1) % classCount,
                              .predictedClass = predicted,
                              .correctness = right ? Correctness::Right : Correctness::Wrong});
        }
        ScoreSet set;
        for (std::int32_t index = 0; index < classCount; ++index) {
            set.vocabulary.classes.push_back(std::to_string(index));
            set.vocabulary.familiarity.push_back(Familiarity::Unknown);
        }
        set.append(std::move(images));
        return analyse(std::make_shared<const RankedImages>(rankImages({set})));
    }
};

} // namespace

class TestIntervals : public QObject
{
    Q_OBJECT

private slots:
    void aShareHasWilsonsInterval()
    {
        // As SciPy's binomtest gives them.
        VERIFY_CLOSE(shareInterval(81.0 / 263, 263).low, 0.2553, 1e-4);
        VERIFY_CLOSE(shareInterval(81.0 / 263, 263).high, 0.3662, 1e-4);
        VERIFY_CLOSE(shareInterval(0, 20).high, 0.1611, 1e-4);
    }

    void theyHoldTheirOwnValueAndTheTruth_data()
    {
        QTest::addColumn<Classifier>("classifier");
        QTest::addColumn<std::size_t>("images");
        for (const std::size_t images : {50U, 200U, 1000U}) {
            QTest::addRow("calibrated, %zu", images) << Classifier() << images;
            QTest::addRow("a little overconfident, %zu", images) << Classifier{.offset = -0.04} << images;
            QTest::addRow("far too confident, %zu", images) << Classifier{.slope = 0.7} << images;
            QTest::addRow("off on both sides, %zu", images)
                << Classifier{.slope = 0.5, .offset = 0.36} << images;
        }
    }

    void theyHoldTheirOwnValueAndTheTruth()
    {
        QFETCH(const Classifier, classifier);
        QFETCH(const std::size_t, images);
        constexpr int samples = 200;
        std::mt19937_64 random(images);
        const bool calibrated = classifier.slope == 1 && classifier.offset == 0;
        const Measurements population = measure(classifier.sample(1'000'000, random), 10);

        std::map<Metric, std::pair<int, double>> found; // how often it held the truth, and its mean width
        for (int sample = 0; sample < samples; ++sample) {
            for (const auto& [key, measured] :
                 measure(classifier.sample(images, random), 10, {.count = 100})) {
                const ValueRange interval = measured.interval.value_or(ValueRange{.low = 1, .high = 0});
                QVERIFY(interval.low <= measured.value && measured.value <= interval.high);
                const double truth = calibrated && measured.bias ? 0 : population.at(key).value;
                found[key.metric].first += interval.low <= truth && truth <= interval.high ? 1 : 0;
                found[key.metric].second += (interval.high - interval.low) / samples;
            }
        }
        std::string table;
        for (const auto& [metric, result] : found) {
            table += std::format("{} {:.1f}% ({:.3f}); ", infoOf(metric).key, 100.0 * result.first / samples,
                                 result.second);
        }
        qInfo("%s", table.c_str());
        // With a true coverage of 95%, 200 samples give fewer than 180 once in a thousand.
        for (const Metric metric : {Metric::Accuracy, Metric::Ece, Metric::SmoothEce, Metric::Mce,
                                    Metric::Ace, Metric::TopLabelSce}) {
            QVERIFY2(found.at(metric).first >= 180, infoOf(metric).key.data());
        }
        // It is no use to be right by being wide. An accuracy's interval is about 1.8 / √n.
        QCOMPARE_LT(found.at(Metric::Ece).second, 3.5 / std::sqrt(images));
    }

    void fewResamplesOnSeveralThreadsAgreeWithMany_data()
    {
        QTest::addColumn<Classifier>("classifier");
        QTest::newRow("calibrated") << Classifier();
        QTest::newRow("far too confident") << Classifier{.slope = 0.7};
    }

    void fewResamplesOnSeveralThreadsAgreeWithMany()
    {
        QFETCH(const Classifier, classifier);
        constexpr std::size_t images = 5000;
        constexpr std::uint64_t seeds = 20;
        std::mt19937_64 random(std::lround(classifier.slope * images));
        const Analysis analysis = classifier.sample(images, random);
        const auto widthOf = [](const Measurement& measured) {
            const ValueRange interval = measured.interval.value_or(ValueRange());
            return interval.high - interval.low;
        };
        const Measurements many = measure(analysis, 10, {.count = 1000});
        const std::size_t count = defaultResampling(1'000'000).count;
        std::map<MetricKey, double> ratios;
        for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
            const Measurements alone = measure(analysis, 10, {.count = count, .seed = seed});
            for (const auto& [key, measured] :
                 measure(analysis, 10, {.count = count, .seed = seed, .threads = 3})) {
                QCOMPARE(widthOf(measured), widthOf(alone.at(key)));
                ratios[key] += widthOf(measured) / widthOf(many.at(key)) / seeds;
            }
        }
        for (const auto& [key, ratio] : ratios) {
            qInfo("%s", std::format("{} {:.3f}", infoOf(key.metric).key, ratio).c_str());
            VERIFY_CLOSE(ratio, 1.05, 0.1);
        }
    }

    void aPerfectResultIsNotCertain()
    {
        std::mt19937_64 random(std::random_device{}()); // every sample is all right
        const Analysis analysis = Classifier{.slope = 0, .offset = 1}.sample(20, random);
        const auto intervalOf = [](const Measurements& values, Metric metric) {
            return values.at({.metric = metric}).interval.value_or(ValueRange());
        };
        VERIFY_CLOSE(intervalOf(measure(analysis, 10, {.count = 100}), Metric::Accuracy).low, 1 - 0.1611,
                     1e-4);
        VERIFY_CLOSE(intervalOf(measureAtTau(analysis, 0, {.count = 100}), Metric::FalseRejection).high,
                     0.1611, 1e-4);
    }
};

APN_TEST(TestIntervals, QCoreApplication)
#include "test_intervals.moc"
