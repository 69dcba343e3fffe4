// One column of numbers that need not be probabilities.

#include "tests/core/predictions/classifier.h"
#include "tests/support/test_main.h"

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

constexpr MetricKey aurocKey{.group = Group::Ood, .metric = Metric::Auroc};

/// As OpenOOD writes it. Each of the `steps` is a row, whose score is `start` plus that many times `step`.
ScoreSet scoresOf(const QString& column, double start, double step, const std::vector<int>& steps,
                  const QString& values = {})
{
    QString text = u"pred,%1,label"_s.arg(column);
    for (const int count : steps) {
        text += u"\n1,%1,%2"_s.arg(exactly(start + (count * step))).arg(count % 3);
    }
    return readText(text, {.values = values}).sets.front();
}

} // namespace

class TestRawScores : public QObject
{
    Q_OBJECT

private slots:
    void anyRangeGivesTheSameAurocAndNoEce_data()
    {
        QTest::addColumn<QString>("column");
        QTest::addColumn<double>("start");
        QTest::addColumn<double>("step");
        QTest::addColumn<QString>("values");
        QTest::newRow("either side of 0") << "conf" << -3.0 << 1.0 << "";
        QTest::newRow("the OOD set between 0 and 1") << "conf" << 0.0 << 0.2 << "";
        QTest::newRow("the other set between 0 and 1") << "conf" << -0.15 << 0.1 << "";
        QTest::newRow("negative") << "confidence" << -5000.0 << 7.0 << "";
        QTest::newRow("close and large") << "score" << 1e9 << 0.5 << "";
        QTest::newRow("tiny") << "conf" << -1e-8 << 1e-10 << "";
        QTest::newRow("huge") << "conf" << 1e30 << 1e30 << "";
        QTest::newRow("lower by its name") << "uncertainty" << 0.9 << -0.1 << "";
        QTest::newRow("lower by the option") << "ood_score" << 50.0 << -1.0 << "ood-scores";
        QTest::newRow("raw by the option") << "confidence" << 0.0 << 0.1 << "scores";
        QTest::newRow("an energy alone") << "energy" << 2.0 << -1.5 << "";
    }

    void anyRangeGivesTheSameAurocAndNoEce()
    {
        QFETCH(const QString, column);
        QFETCH(const double, start);
        QFETCH(const double, step);
        QFETCH(const QString, values);
        const Analysis analysis = analysisOf({scoresOf(column, start, step, {2, 4, 6, 7}, values),
                                              scoresOf(column, start, step, {1, 3, 4}, values)});
        const Measurements measured = measure(analysis, 10, {.count = 20});
        QCOMPARE(measured.at(aurocKey).value, 9.5 / 12);
        QCOMPARE(measured.at({.metric = Metric::Accuracy}).value, 0.5);
        for (const Metric metric :
             {Metric::Ece, Metric::SmoothEce, Metric::Mce, Metric::Ace, Metric::TopLabelSce}) {
            QVERIFY(!measured.contains({.metric = metric}));
        }
    }

    void whatIsStillAProbability_data()
    {
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("values");
        QTest::addColumn<double>("confidence");
        QTest::newRow("rounding") << "confidence\n1.0000001\n0.5" << "" << 1.0;
        QTest::newRow("rounding, as conf") << "conf\n1.0000001\n-1e-9" << "" << 1.0;
        QTest::newRow("a unit") << "Confidence (%)\n70\n0.5" << "" << 0.7;
        QTest::newRow("a probability to 100") << "probability\n70\n85" << "" << 0.7;
        QTest::newRow("percentages by the option") << "confidence\n70\n85" << "percentages" << 0.7;
        QTest::newRow("the logit of class 1") << "y_true,logit\n0,-1.0986122886681098\n1,3" << "" << 0.75;
        QTest::newRow("pred as P(1)") << "target,pred\n0,0.25\n1,0.9" << "" << 0.75;
    }

    void whatIsStillAProbability()
    {
        QFETCH(const QString, table);
        QFETCH(const QString, values);
        const ScoreSet set = readText(table, {.values = values}).sets.front();
        QTEST(set.chunks.front()->front().confidence, "confidence");
        QVERIFY(!analysisOf({set}).ranking->isScaled(Score::Confidence));
    }

    void whatIsAmbiguousIsRefused()
    {
        const auto fault = [](const QString& table) { return faultOf([&] { return readText(table); }); };
        VERIFY_CONTAINS(fault(u"confidence\n70\n85\n99"_s), u"--values percentages or --values scores");
        VERIFY_CONTAINS(fault(u"conf;label\n1,234;a\n987;b"_s), u"decimals or thousands");
        QCOMPARE(fault(u"conf;label\n1,234;a\n2,5;b"_s), QString());
        VERIFY_CONTAINS(fault(u"ood_score\n0.7"_s), u"--values ood-scores");
        VERIFY_CONTAINS(fault(u"confidence\n.5\n.6\n1.2\n.7"_s), u"line 4: the confidence \"1.2\"");
        VERIFY_CONTAINS(fault(u"conf\n3\ninf"_s), u"line 3: the conf \"inf\" is not a number");
    }

    void scoresThatSumToOneAreNoClasses()
    {
        const ScoreSet set =
            readText(u"confidence,duq_kernel,ldu_uncertainty,ensemble_entropy\n.8,1,0,0\n.7,.9,.1,0"_s)
                .sets.front();
        QVERIFY(!set.classColumns);
        QCOMPARE(analysisOf({set}).ranking->scores.size(), 4U);
    }

    void onlyLikeScoresAreCompared()
    {
        const auto setFrom = [](const QString& table) { return readText(table).sets.front(); };
        const ScoreSet energies = setFrom(u"energy\n-2"_s);
        QCOMPARE(analysisOf({setFrom(u"confidence,energy\n0.9,-5"_s), energies}).ranking->score,
                 Score::Energy);
        VERIFY_CONTAINS(errorOf([&] { analysisOf({setFrom(u"confidence\n0.9"_s), energies}); }),
                        u"no score in common");
        VERIFY_CONTAINS(errorOf([&] { analysisOf({setFrom(u"p_a,p_b\n.9,.1"_s), setFrom(u"conf\n7"_s)}); }),
                        u"cannot be compared");
        // An OOD image that is surely of class 0 is no easier to reject than one that is surely of class 1.
        const Analysis twoClasses =
            analysisOf({setFrom(u"y_true,y_prob\n0,.1\n1,.8"_s), setFrom(u"y_prob\n.01"_s)});
        QCOMPARE(measure(twoClasses, 10).at(aurocKey).value, 0.0);
    }
};

APN_TEST(TestRawScores, QCoreApplication)
#include "test_raw_scores.moc"
