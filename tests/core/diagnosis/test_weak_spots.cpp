#include "core/diagnosis/shuffle_tails.h"
#include "core/diagnosis/weak_spots.h"
#include "tests/support/test_main.h"

#include <bit>
#include <random>

using namespace apn;

namespace {

/// Images with strengths drawn evenly, and a calibrated classifier that is right nine times in ten.
struct Trial
{
    std::vector<std::vector<float>> strengths;
    std::vector<Answer> answers;

    Trial(std::size_t images, std::size_t prototypes, unsigned seed)
        : strengths(images, std::vector<float>(prototypes))
    {
        std::mt19937 random(seed);
        std::uniform_real_distribution<float> evenly;
        for (std::vector<float>& image : strengths) {
            std::ranges::generate(image, [&] { return evenly(random); });
            const float chance = 0.8F + (evenly(random) / 5);
            answers.push_back({.right = evenly(random) < chance, .chance = chance});
        }
    }

    WeakSpots search(const Job& job = {}, bool backwards = false) const
    {
        const auto read = [&](const auto& visit) {
            for (std::size_t step = 0; step < strengths.size(); ++step) {
                const std::size_t image = backwards ? strengths.size() - 1 - step : step;
                visit(image, strengths[image]);
            }
        };
        return findWeakSpots(answers, strengths.front().size(), read, job);
    }
};

} // namespace

class TestWeakSpots : public QObject
{
    Q_OBJECT

private slots:
    void theTailsAgreeWithEveryDraw()
    {
        const std::array<std::size_t, 14> values{0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 4, 4, 4};
        const std::array<std::size_t, 5> counts{4, 5, 2, 0, 3};
        std::array<double, 17> withSum{};
        std::array<double, 6> withErrors{};
        for (unsigned draw = 0; draw < 1U << values.size(); ++draw) {
            if (std::popcount(draw) != 5) {
                continue;
            }
            std::size_t sum = 0;
            for (std::size_t image = 0; image < values.size(); ++image) {
                sum += values[image] * ((draw >> image) & 1U);
            }
            std::for_each_n(withSum.begin(), sum + 1, [](double& draws) { ++draws; });
            std::for_each_n(withErrors.begin(), std::popcount(draw & 63U) + 1,
                            [](double& draws) { ++draws; });
        }
        for (std::size_t errors = 3; errors <= 5; ++errors) {
            QCOMPARE(std::exp(logChanceOfErrors(14, 6, 5, errors)), withErrors[errors] / withErrors[0]);
        }
        for (std::size_t sum = 0; sum < withSum.size(); ++sum) {
            const double exact = withSum[sum] / withSum[0];
            const double bound = std::exp(logChanceOfSum(counts, 5, sum));
            QCOMPARE_GE(bound, exact);
            QCOMPARE_LT(bound, 30 * exact);
        }
    }

    void aPlantedPatternComesFirst_data()
    {
        QTest::addColumn<std::size_t>("images");
        QTest::addColumn<std::size_t>("every");
        QTest::addColumn<bool>("strong");
        QTest::newRow("few images") << std::size_t{30} << std::size_t{3} << true;
        QTest::newRow("absence") << std::size_t{500} << std::size_t{10} << false;
        QTest::newRow("rare, among more than the sample") << std::size_t{150'000} << std::size_t{999} << true;
    }

    void aPlantedPatternComesFirst()
    {
        QFETCH(const std::size_t, images);
        QFETCH(const std::size_t, every);
        QFETCH(const bool, strong);
        Trial trial(images, 8, 1);
        std::size_t planted = 0;
        for (std::size_t image = 0; image < images; image += every, ++planted) {
            trial.strengths[image][5] = strong ? 2 : -1;
            trial.answers[image].right = false;
        }
        const WeakSpots spots = trial.search();
        QCOMPARE(spots.found.size(), 1U);
        const WeakSpot& spot = spots.found.front();
        QCOMPARE(spot.prototype, 5U);
        QCOMPARE(spot.strong, strong);
        QVERIFY(spot.holds(trial.strengths[0][5]) && !spot.holds(trial.strengths[1][5]));
        QCOMPARE(spot.inside.count, planted);
        QCOMPARE(spot.outside.count, images - planted);
        QCOMPARE(spot.inside.accuracy, 0.0);
        // With none right, the exact interval has a closed form.
        const double high =
            1 - std::pow(0.025 / static_cast<double>(spots.tried), 1 / static_cast<double>(planted));
        QCOMPARE_LT(std::abs(spot.inside.high - high), 1e-9);
        QVERIFY(spot.outside.low < 0.9 && 0.9 < spot.outside.high);
        QCOMPARE(trial.search({}, true).found.at(0).pValue, spot.pValue);
    }

    void overconfidenceNeedsNoMoreErrors()
    {
        Trial trial(2000, 8, 2);
        for (std::size_t image = 0; image < trial.answers.size(); ++image) {
            trial.answers[image] = {.right = image % 5 < 3,
                                    .chance = trial.strengths[image][2] > 0.8F ? 0.95F : 0.6F};
        }
        const WeakSpots spots = trial.search();
        QCOMPARE(spots.found.size(), 1U);
        QCOMPARE(spots.found[0].prototype, 2U);
        QCOMPARE(spots.found[0].fault, WeakSpot::Fault::Overconfidence);

        for (Answer& answer : trial.answers) {
            answer.chance -= 0.5F;
        }
        QVERIFY(trial.search().found.empty());
    }

    void unrelatedOutcomesSeldomRaiseAnAlarm()
    {
        int alarms = 0;
        for (unsigned seed = 0; seed < 200; ++seed) {
            alarms += Trial(30 + seed, 20, seed).search().found.empty() ? 0 : 1;
        }
        QCOMPARE_LE(alarms, 10);
    }

    void nothingIsTriedWithoutTwoSides()
    {
        QCOMPARE(Trial(9, 3, 1).search().tried, 0U);
        QCOMPARE(Trial(100, 0, 1).search().tried, 0U);
        Trial trial(100, 2, 1);
        std::ranges::fill(trial.strengths, std::vector{0.5F, NAN});
        const WeakSpots spots = trial.search();
        QCOMPARE(spots.tried, 0U);
        QVERIFY(spots.found.empty());
    }

    void itStopsWhenAsked()
    {
        std::stop_source source;
        const Job job{.stop = source.get_token(),
                      .onProgress = [&](const Progress&) { source.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, Trial(100, 2, 1).search(job));
    }
};

APN_TEST(TestWeakSpots, QCoreApplication)
#include "test_weak_spots.moc"
