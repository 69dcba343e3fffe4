#include "core/comparing/method_tables.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

#include <random>

using namespace apn;

namespace {

constexpr std::size_t duqRow = 3;
constexpr std::size_t testImages = 100;

/// Every method is right on all the test images but the first ten, and gives the answers that `change`
/// leaves.
MethodResults madeUpResults(
    std::size_t seeds,
    const std::function<void(std::size_t seed, std::size_t method, std::size_t image, MethodAnswer&)>& change)
{
    MethodResults results{.dataset = "50% & more",
                          .classes = {"a", "b"},
                          .oodNames = {"far, away"},
                          .settings = std::vector<RivalSettings>(6)};
    results.images.assign(testImages, {.role = Role::Test});
    results.images.resize(testImages + 50, {.role = Role::Ood});
    for (std::size_t seed = 0; seed < seeds; ++seed) {
        Round round{.known = {true, true}, .seconds = std::vector(comparedMethods().size(), 1e-6)};
        for (std::size_t method = 0; method < comparedMethods().size(); ++method) {
            std::vector<MethodAnswer>& answers = round.answers.emplace_back(
                results.images.size(), MethodAnswer{.confidence = 0.9, .score = 0.5});
            for (std::size_t image = 0; image < answers.size(); ++image) {
                answers[image].predicted = image < 10 ? 1 : 0;
                change(seed, method, image, answers[image]);
            }
        }
        results.rounds.push_back(round);
    }
    return results;
}

Standings withLead(const std::vector<std::size_t>& rows, const std::vector<std::size_t>& leadBySeed)
{
    return standingsOf(madeUpResults(leadBySeed.size(), [&](std::size_t seed, std::size_t method,
                                                            std::size_t image, MethodAnswer& answer) {
        answer.predicted =
            std::ranges::count(rows, method) > 0 && image < leadBySeed[seed] ? 0 : answer.predicted;
    }));
}

std::size_t winnersIn(const Standings& standings, std::size_t column)
{
    return std::ranges::count_if(standings,
                                 [column](const std::vector<Standing>& row) { return row[column].wins; });
}

} // namespace

class TestStandings : public QObject
{
    Q_OBJECT

private slots:
    void aWinnerNeedsALeadThatChanceDoesNotGive()
    {
        // The exact sign test gives 0.125 for four images, and 0.004 for nine.
        QCOMPARE(winnersIn(withLead({duqRow}, {4, 4, 4}), AccuracyColumn), 0U);
        const Standings clear = withLead({duqRow}, {9, 9, 9});
        QVERIFY(clear[duqRow][AccuracyColumn].wins);
        QCOMPARE(winnersIn(clear, AccuracyColumn), 1U);

        const Standings oneLuckySeed = withLead({duqRow}, {10, 0, 0});
        QCOMPARE(winnersIn(oneLuckySeed, AccuracyColumn), 0U);
        VERIFY_CLOSE(oneLuckySeed[duqRow][AccuracyColumn].mean.value_or(0), 2.8 / 3, 1e-12);
        VERIFY_CLOSE(oneLuckySeed[duqRow][AccuracyColumn].deviation.value_or(0), 0.1 / std::sqrt(3), 1e-12);
    }

    void onlyOneClassifiersScoresWinTogether()
    {
        QCOMPARE(winnersIn(withLead({0, 1}, {9}), AccuracyColumn), 2U);
        QCOMPARE(winnersIn(withLead({0, duqRow}, {9}), AccuracyColumn), 0U);
    }

    void equalMethodsHaveNoWinner()
    {
        for (std::uint32_t trial = 0; trial < 5; ++trial) {
            std::mt19937 random(trial);
            const Standings standings = standingsOf(
                madeUpResults(3,
                              [&](std::size_t, std::size_t, std::size_t, MethodAnswer& answer) {
                                  answer = {.predicted = random() % 5 / 4,
                                            .confidence = std::generate_canonical<double, 32>(random),
                                            .score = std::generate_canonical<double, 32>(random)};
                              }),
                2);
            for (std::size_t column = 0; column < standings.front().size(); ++column) {
                QCOMPARE(winnersIn(standings, column), 0U);
            }
        }
    }

    void theTableMarksWinnersAndKeepsNamesText()
    {
        // A high entropy is doubt, so the same scores tell nothing to the ensemble.
        const MethodResults results =
            madeUpResults(1, [](std::size_t, std::size_t method, std::size_t image, MethodAnswer& answer) {
                const bool changed =
                    method == duqRow || comparedMethods()[method].score == Score::EnsembleEntropy;
                answer.score = changed && image >= testImages ? 0.1 : answer.score;
            });
        const Table table = methodTable(results, standingsOf(results));
        const QString csv = QString::fromStdString(asCsv(table));
        QVERIFY2(csv.contains(u",\"auroc_far, away\",") &&
                     csv.contains(u",\"auroc_far, away;fpr95_far, away\","),
                 qPrintable(csv));
        const QString latex = QString::fromStdString(methodsAsLatex(table));
        QVERIFY2(latex.contains(uR"(DUQ & \textbf{100.00} & \textbf{0.0} \\)"), qPrintable(latex));
        QVERIFY(latex.contains(uR"(Ensemble, entropy & 0.00 & 100.0 \\)"));
        QVERIFY(latex.contains(uR"(\caption{Uncertainty methods on 50\% \& more)"));
        QVERIFY(latex.contains(u"gradient penalty is with respect to its features"));
    }
};

APN_TEST(TestStandings, QCoreApplication)
#include "test_standings.moc"
