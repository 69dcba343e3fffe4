// What a table of predictions means by its labels and its confidences.

#include "core/base/names.h"
#include "core/runs/score_source.h"
#include "core/sets/evaluation.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// Rows are parted by spaces.
ScoreSource readWords(QString table)
{
    const Scratch scratch;
    return readScores(scratch.write(u"table.csv"_s, table.replace(u' ', u'\n').toUtf8())).front();
}

/// A letter a row: right, wrong, or - for neither.
QString lettersOf(const ScoreSource& source)
{
    QString letters;
    for (const ScoredImage& image : *source.set.chunks.front()) {
        letters += u"-rw"[static_cast<int>(image.correctness)];
    }
    return letters;
}

/// From pairs of a true and a predicted label.
ScoreSource readPairs(const QString& pairs)
{
    return readWords(u"true_label,pred_label,confidence " + pairs.split(u' ').join(u",0.9 ") + u",0.9");
}

} // namespace

class TestTableLabels : public QObject
{
    Q_OBJECT

private slots:
    void labelsAreText_data()
    {
        QTest::addColumn<QString>("pairs");
        QTest::addColumn<QString>("outcomes");
        QTest::newRow("decimals") << "1.1,1.1 1.1,1.10 1.10,1.10 11,1.1" << "rwrw";
        QTest::newRow("leading zeros") << "007,7 7,7 007,007" << "wrr";
        QTest::newRow("pandas' floats") << "2.0,2 3.0,2 ,2" << "rw-";
        QTest::newRow("joined tables") << "1,1 1.0,1 0.0,0 0,1" << "rrrw";
        QTest::newRow("a numbered folder")
            << "017.Cardinal,Cardinal 073.Blue_Jay,blue-jay 017.Cardinal,blue-jay" << "rrw";
        QTest::newRow("numbers that tell classes apart") << "1.cat,2.cat 2.cat,2.cat 1.cat,1.cat" << "wrr";
        QTest::newRow("letter case") << "Cat,cat CAT,Cat" << "rr";
        QTest::newRow("a full stop") << "cat,cat. cat,cat dog.,cat" << "rrw";
        QTest::newRow("full width") << "cat,ｃａｔ cat,cat ３,3" << "rrr";
        QTest::newRow("savetxt") << "1.000e+01,10 0.000e+00,10" << "rw";
        QTest::newRow("nan is no class") << "nan,nan NaN,a a,a a,nan" << "--rw";
        QTest::newRow("no label") << "NA,a N/A,a <NA>,a null,a None,a -1,a -1.0,a -100,a a,a" << "--------r";
        QTest::newRow("-1 is predicted") << "-1,-1 -1,1 1,1" << "rwr";
        QTest::newRow("none is predicted") << "none,none none,rust" << "rw";
        QTest::newRow("none is never predicted") << "none,rust rust,rust" << "wr";
        QTest::newRow("no prediction") << "a, a,a" << "wr";
        QTest::newRow("no predictions at all") << "a, b," << "--";
    }

    void labelsAreText()
    {
        QFETCH(const QString, pairs);
        const ScoreSource source = readPairs(pairs);
        QVERIFY(!source.labelFault);
        QTEST(lettersOf(source), "outcomes");
    }

    void columnsThatCannotBeComparedAreNotJudged_data()
    {
        QTest::addColumn<QString>("pairs");
        QTest::addColumn<QString>("cause");
        QTest::newRow("indices and names") << "0,cat 1,dog" << "numbers and the other names";
        QTest::newRow("-1 and 1") << "-1,1 1,1" << "a class or stand for no label";
        QTest::newRow("two vocabularies")
            << u"n01,cat n02,dog "_s.repeated(5).trimmed() << "no class in common";
        QTest::newRow("zeros lost in one column") << "007,7 100,100" << "one number or two classes";
        QTest::newRow("counted from 1 and from 0")
            << u"1,0 2,1 3,2 3,2 2,2 "_s.repeated(2).trimmed() << "from 0, and the other from 1";
    }

    void columnsThatCannotBeComparedAreNotJudged()
    {
        QFETCH(const QString, pairs);
        QFETCH(const QString, cause);
        const ScoreSource source = readPairs(pairs);
        const QString message = QString::fromUtf8(source.labelFault.value_or(Error({}, "none")).what());
        VERIFY_CONTAINS(message, cause);
        VERIFY_CONTAINS(message, u"a column called correct");
        QCOMPARE(lettersOf(source).remove(u'-'), QString());
    }

    void columnsMeanWhatTheirToolsMean_data()
    {
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("outcomes");
        QTest::addColumn<double>("firstConfidence");
        QTest::newRow("PyTorch") << "pred,target,confidence 1,1,0.6 2,1,0.7" << "rw" << 0.6;
        QTest::newRow("timm") << "filename,label,prob a.jpg,cat,0.4 b.jpg,dog,0.9" << "--" << 0.4;
        QTest::newRow("timm, two classes") << "filename,label,prob a.jpg,0,0.6 b.jpg,1,0.9" << "--" << 0.6;
        QTest::newRow("timm with a truth")
            << "label,prob,true_label cat,0.4,cat dog,0.9,cat cow,0.5,cow" << "rwr" << 0.4;
        QTest::newRow("label beside a prediction")
            << "label,prediction,confidence a,a,0.6 a,b,0.7" << "rw" << 0.6;
        QTest::newRow("P(1) alone") << "y_true,y_prob 0,0.25 0,0.8 1,0.9" << "rwr" << 0.75;
        QTest::newRow("P(1), and only 1 true") << "y_true,y_prob 1,0.25" << "w" << 0.75;
        QTest::newRow("P(1) as the confidence")
            << "true_label,pred_label,confidence 0,0,0.25 1,0,0.4 1,1,0.9" << "rwr" << 0.75;
        QTest::newRow("P(1), and only 0 predicted")
            << "true_label,pred_label,confidence 0,0,0.25 1,0,0.4" << "rw" << 0.75;
        QTest::newRow("P(dog), cut at 0.3")
            << u"label,pred,confidence" + u" cat,cat,0.25 cat,dog,0.35"_s.repeated(8) << u"rw"_s.repeated(8)
            << 0.75;
        QTest::newRow("P(1) of -1 and 1") << "y_true,y_prob -1,0.25 -1,0.8 1,0.9" << "rwr" << 0.75;
        QTest::newRow("P(1) with correct")
            << "label,correct,confidence 0,1,0.25 1,0,0.4 1,1,0.9" << "rwr" << 0.75;
        QTest::newRow("P(1) with strays")
            << u"label,pred,confidence" + u" 0,0,0.25 1,1,0.7"_s.repeated(30) + u" 1,1,0.1 1,unsure,0.5"
            << u"r"_s.repeated(61) + u'w' << 0.75;
        QTest::newRow("a named truth beside label")
            << "ground_truth,pred,label,confidence a,b,b,0.6 b,b,b,0.7" << "wr" << 0.6;
        QTest::newRow("a true confidence")
            << "true_label,pred_label,confidence 0,0,0.6 1,0,0.7 1,1,0.9" << "rwr" << 0.6;
        QTest::newRow("a few rows of many classes")
            << "true_label,pred_label,confidence cat,cat,0.25 dog,dog,0.9" << "rr" << 0.25;
    }

    void columnsMeanWhatTheirToolsMean()
    {
        QFETCH(const QString, table);
        const ScoreSource source = readWords(table);
        QTEST(lettersOf(source), "outcomes");
        QTEST(source.set.chunks.front()->front().confidence, "firstConfidence");
    }

    void timmsLabelIsThePrediction()
    {
        const ScoreSource source = readWords(u"filename,label,prob a.jpg,cat,0.4"_s);
        const ScoredImage& image = source.set.chunks.front()->front();
        QCOMPARE(image.trueClass, noIndex);
        QCOMPARE(source.set.vocabulary.classes.at(image.predictedClass), "cat");
    }

    void onlyAKnownWordIsTheTestSplit()
    {
        VERIFY_CONTAINS(errorOf([] { readWords(u"split,confidence test,0.5 fold_1,0.5"_s); }),
                        u"line 3: the split \"fold_1\" is not");
        const auto counted = [](const QString& table) {
            return analyse(std::make_shared<const RankedImages>(rankImages({readWords(table).set})))
                .inDistribution.size();
        };
        QCOMPARE(counted(u"split,confidence train,0.5 dev,0.5 test,0.5"_s), 1U);
        QCOMPARE(counted(u"split,confidence train,0.5 val,0.5 val,0.5"_s), 2U);
        QCOMPARE(counted(u"split,confidence,correct ,0.5,1 NA,0.5,1 test,0.5,0"_s), 1U);
        QCOMPARE(counted(u"split,confidence train,0.5"_s), 0U);
    }

    void aDatasetsClassJoinsNoOtherNumber()
    {
        QCOMPARE_NE(classKey("8.1"), classKey("81"));
        QCOMPARE_NE(classKey("-1"), classKey("1"));
        QCOMPARE(classKey("Boeing 737-800"), classKey("boeing_737_800"));
    }
};

APN_TEST(TestTableLabels, QCoreApplication)
#include "test_table_labels.moc"
