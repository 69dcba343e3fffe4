#include "core/network/rivals/rival_heads.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

#include <numbers>
#include <random>

using namespace apn;

namespace {

/// As scikit-learn makes them, with a noise of 0.1.
LabelledFeatures twoMoons(std::size_t count)
{
    std::mt19937 random(count);
    std::normal_distribution<float> noise(0, 0.1F);
    LabelledFeatures moons{.features = Matrix::zeros(count, 2), .classes = 2};
    for (std::size_t point = 0; point < count; ++point) {
        const float angle = std::uniform_real_distribution(0.0F, std::numbers::pi_v<float>)(random);
        const bool lower = point % 2 == 1;
        moons.features.at(point, 0) = (lower ? 1 - std::cos(angle) : std::cos(angle)) + noise(random);
        moons.features.at(point, 1) = (lower ? 0.5F - std::sin(angle) : std::sin(angle)) + noise(random);
        moons.labels.push_back(lower ? 1 : 0);
    }
    return moons;
}

/// Points all round the moons, which reach 1.5 from their middle.
Matrix farRing()
{
    Matrix ring = Matrix::zeros(360, 2);
    for (std::size_t degree = 0; degree < ring.rows; ++degree) {
        const float angle = static_cast<float>(degree) * std::numbers::pi_v<float> / 180;
        ring.at(degree, 0) = 0.5F + (4 * std::cos(angle));
        ring.at(degree, 1) = 0.25F + (4 * std::sin(angle));
    }
    return ring;
}

double shareOf(const std::vector<RivalAnswer>& answers, const auto& holds)
{
    return static_cast<double>(std::ranges::count_if(answers, holds)) / static_cast<double>(answers.size());
}

constexpr RivalSettings duq{.rival = Rival::Duq, .hiddenLayers = 2, .rate = 3e-3, .penalty = 0.1};
constexpr RivalSettings ensemble{.rival = Rival::Ensemble, .hiddenLayers = 2, .rate = 3e-3};

} // namespace

class TestTwoMoons : public QObject
{
    Q_OBJECT

    FittedRival fitted(const RivalSettings& settings, std::uint64_t seed = 0, int threads = 1) const
    {
        const RivalTask task{
            .settings = settings, .training = &m_training, .validation = &m_others, .seed = seed};
        return fitRivals(std::vector(threads, task), threads, {}).back();
    }

    double accuracyOf(const FittedRival& head) const
    {
        auto label = m_others.labels.begin();
        return shareOf(head.answer(m_others.features),
                       [&](const RivalAnswer& answer) { return std::cmp_equal(answer.predicted, *label++); });
    }

    LabelledFeatures m_training = twoMoons(1000);
    LabelledFeatures m_others = twoMoons(400);

private slots:
    /// Figure 1 of DUQ's paper.
    void duqIsSureOnlyNearTheData()
    {
        const FittedRival head = fitted(duq);
        const auto isSure = [](const RivalAnswer& answer) { return answer.confidence > 0.5; };
        QCOMPARE_GT(accuracyOf(head), 0.98);
        QCOMPARE_GT(shareOf(head.answer(m_others.features), isSure), 0.95);
        QCOMPARE(shareOf(head.answer(farRing()), isSure), 0);
    }

    /// The same figure's other half.
    void anEnsembleDoubtsOnlyAlongItsBoundary()
    {
        const FittedRival head = fitted(ensemble);
        const std::vector<RivalAnswer> far = head.answer(farRing());
        QCOMPARE_GT(accuracyOf(head), 0.98);
        QCOMPARE_GT(shareOf(far, [](const RivalAnswer& answer) { return answer.entropy < 0.05; }), 0.85);

        // Where the boundary leaves the data, its members disagree.
        const auto mostInformation = [](const std::vector<RivalAnswer>& answers) {
            return std::ranges::max(answers, {}, &RivalAnswer::information).information;
        };
        QCOMPARE_GT(mostInformation(far), 2 * mostInformation(head.answer(m_others.features)));
        for (std::size_t degree = 0; degree < far.size(); ++degree) {
            QCOMPARE_LE(far[degree].information, far[degree].entropy);
            if (far[degree].entropy > 0.3) {
                QCOMPARE_NE(far[(degree + 10) % far.size()].predicted,
                            far[(degree + 350) % far.size()].predicted);
            }
        }
    }

    void theOthersLearnThemToo()
    {
        QCOMPARE_GT(accuracyOf(fitted({.rival = Rival::Ldu, .hiddenLayers = 2, .penalty = 0.1})), 0.98);
        QCOMPARE_GT(accuracyOf(fitted({.rival = Rival::OneVsAll, .hiddenLayers = 2})), 0.98);
        // No straight line parts them.
        const double linear = accuracyOf(fitted({.rival = Rival::Softmax, .rate = 1e-2}));
        QVERIFY(linear > 0.8 && linear < 0.92);
    }

    void onlyTheSeedDecidesAnAnswer()
    {
        constexpr RivalSettings dropout{.rival = Rival::Dropout, .hiddenLayers = 1, .dropout = 0.2};
        const FittedRival head = fitted(dropout);
        QCOMPARE(fitted(dropout, 0, 2).brier, head.brier);
        QCOMPARE_NE(fitted(dropout, 1).brier, head.brier);
        const RivalAnswer alone = head.answer(rowsAt(m_others.features, std::array{std::size_t{7}})).front();
        VERIFY_CLOSE(alone.entropy, head.answer(m_others.features)[7].entropy, 1e-6);
        QCOMPARE_GT(alone.information, 0);
    }

    void itStopsWhenAsked()
    {
        std::stop_source stop;
        const RivalTask task{.settings = ensemble, .training = &m_training, .validation = &m_others};
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 fitRivals(std::vector(4, task), 2,
                                           {.stop = stop.get_token(),
                                            .onProgress = [&](const Progress&) { stop.request_stop(); }}));
    }
};

APN_TEST(TestTwoMoons, QCoreApplication)
#include "test_two_moons.moc"
