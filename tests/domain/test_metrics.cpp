#include "core/domain/threshold.h"
#include "core/pipeline/datasets/list_file.h"
#include "tests/support/test_files.h"

#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// The rows under the header of a plain CSV file.
QList<QStringList> rowsOf(const QString& path)
{
    QList<QStringList> rows;
    for (const ListLine& line : readLines(path)) {
        rows.append(line.text.split(u','));
    }
    return rows.mid(1);
}

ScoreDistribution oneTo(int count)
{
    std::vector<double> values(count);
    std::iota(values.rbegin(), values.rend(), 1);
    return ScoreDistribution(values);
}

} // namespace

class TestMetrics : public QObject
{
    Q_OBJECT

private slots:
    void binsAreClosedOnTheRight()
    {
        QCOMPARE(binOf(0, 10), 0U);
        QCOMPARE(binOf(1, 10), 9U);
        for (std::size_t edge = 1; edge < 100; ++edge) {
            const double value = static_cast<double>(edge) / 100;
            QCOMPARE(binOf(value, 100), edge - 1);
            QCOMPARE(binOf(std::nextafter(value, 1), 100), edge);
        }
    }

    void eceWeighsBinsByCount()
    {
        const std::vector<Outcome> outcomes{{.confidence = 0.62, .correct = true},
                                            {.confidence = 0.66, .correct = false},
                                            {.confidence = 0.70, .correct = false},
                                            {.confidence = 0.90, .correct = true}};
        const Reliability result = reliability(outcomes);
        QCOMPARE(result.bins[6].count, 3U);
        QCOMPARE(result.bins[6].meanConfidence, 0.66);
        QCOMPARE(result.accuracy, 0.5);
        QCOMPARE(result.ece, (0.75 * (0.66 - (1.0 / 3))) + (0.25 * 0.1));
        QCOMPARE(accepted(outcomes, 0.70).size(), 2U);
        QCOMPARE(reliability({}).ece, 0.0);
    }

    void aConfidenceEqualToTauIsAccepted()
    {
        QVERIFY(!isOod(0.7, 0.7));
        QVERIFY(isOod(std::nextafter(0.7, 0), 0.7));
        QCOMPARE(oneTo(10).rejectedCount(4), 3U);
        QCOMPARE(ScoreDistribution().rejectedShare(0.5), 0.0);
    }

    void tauFollowsTheConformalRule()
    {
        QCOMPARE(oneTo(18).thresholdFor(0.05), std::nullopt);
        QCOMPARE(oneTo(19).thresholdFor(0.05), 1.0);
        QCOMPARE(oneTo(367).thresholdFor(0.05), 18.0);
        QCOMPARE(oneTo(99).thresholdFor(0.29), 29.0);
        QCOMPARE(oneTo(5).thresholdFor(1), std::nullopt);
    }

    void aurocCountsTiesAsHalves()
    {
        QCOMPARE(auroc(ScoreDistribution(std::vector{0.9, 0.5}), ScoreDistribution(std::vector{0.5, 0.1})),
                 3.5 / 4);
    }

    void reproducesTheExactCases()
    {
        QFile expected(sharedData(u"metric-cases/expected.json"_s));
        SKIP_WITHOUT(expected.fileName());
        QVERIFY(expected.open(QIODevice::ReadOnly));
        const QJsonObject cases = QJsonDocument::fromJson(expected.readAll())[u"cases"].toObject();
        QVERIFY(!cases.isEmpty());
        for (const QString& name : cases.keys()) {
            std::vector<Outcome> outcomes;
            std::array<std::vector<double>, 2> byFlag;
            for (const QStringList& row : rowsOf(sharedData(u"metric-cases/" + name))) {
                outcomes.push_back({.confidence = row[0].toDouble(), .correct = row[1] == u"1"});
                byFlag.at(row[1].toInt()).push_back(row[0].toDouble());
            }
            if (name.startsWith(u"cal_")) {
                VERIFY_CLOSE(reliability(outcomes).ece, cases[name][u"ece"][u"value"].toDouble(), 1e-9);
            } else {
                VERIFY_CLOSE(auroc(ScoreDistribution(byFlag[0]), ScoreDistribution(byFlag[1])),
                             cases[name][u"auroc"][u"value"].toDouble(), 1e-9);
            }
        }
    }

    void reproducesPublishedEces()
    {
        const QString folder = sharedData(u"published-predictions"_s);
        SKIP_WITHOUT(folder);
        for (const QStringList& expected : rowsOf(folder + u"/expected.csv")) {
            std::vector<Outcome> outcomes;
            for (const QStringList& row : rowsOf(folder + u'/' + expected[0])) {
                outcomes.push_back({.confidence = row[2].toDouble(), .correct = row[0] == row[1]});
            }
            VERIFY_CLOSE(reliability(outcomes).ece, expected[3].toDouble(), 1e-8);
        }
    }
};

QTEST_APPLESS_MAIN(TestMetrics)
#include "test_metrics.moc"
