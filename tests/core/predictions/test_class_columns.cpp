// Tables with a column for each class.

#include "tests/core/predictions/classifier.h"
#include "tests/support/test_main.h"

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

QString animal(int index)
{
    return u"cat,dog,blue jay,pig,prairie,ox,yak,average,target,owl,file,energy"_s.section(u',', index,
                                                                                           index);
}

/// `title` has %1 for the class, which `named` gives its name and not its number. The columns are in the
/// order of their titles as text, so logit_10 comes before logit_2.
QString classTable(const Outputs& outputs, const QString& title, const QString& values, bool named,
                   const QString& others = u"label"_s)
{
    const auto nameOf = [named](int index) { return named ? animal(index) : QString::number(index); };
    std::map<QString, int> columns;
    for (int index = 0; index < std::ssize(outputs.logits.front()); ++index) {
        columns[title.arg(nameOf(index))] = index;
    }
    QString text = others;
    for (const auto& [name, index] : columns) {
        text += u',' + name;
    }
    for (std::size_t row = 0; row < outputs.labels.size(); ++row) {
        QStringList cells;
        for (const QString& other : others.split(u',')) {
            const std::map<QString, QString> known{
                {u"label"_s, nameOf(outputs.labels[row])},
                {u"pred"_s, nameOf(outputs.predictions[row])},
                {u"seconds"_s, exactly(0.3 + (0.001 * static_cast<double>(row)))},
                {u"path"_s, u"images/%1.jpg"_s.arg(row)}};
            cells.append(known.contains(other) ? known.at(other) : QString::number(row));
        }
        for (const auto& [name, index] : columns) {
            const double probability = outputs.probabilities[row][index];
            const std::map<QString, QString> forms{{u"probabilities"_s, exactly(probability)},
                                                   {u"logits"_s, exactly(outputs.logits[row][index])},
                                                   {u"positive"_s, exactly(outputs.logits[row][index] + 30)},
                                                   {u"logs"_s, exactly(std::log(probability))},
                                                   {u"100"_s, exactly(100 * probability)},
                                                   {u"%"_s, exactly(100 * probability) + u'%'}};
            cells.append(forms.at(values));
        }
        text += u'\n' + cells.join(u',');
    }
    return text;
}

ScoreSet setOf(const Outputs& outputs)
{
    return readText(classTable(outputs, u"logit_%1"_s, u"logits"_s, false)).sets.front();
}

double chanceOf(const ScoreSet& set, std::size_t row)
{
    return set.chunks.front()->at(row).scores[Score::Chance].value_or(-1);
}

} // namespace

class TestClassColumns : public QObject
{
    Q_OBJECT

private slots:
    void eachFormGivesTheSameRows_data()
    {
        QTest::addColumn<QString>("title");
        QTest::addColumn<QString>("values");
        QTest::addColumn<bool>("named");
        QTest::addColumn<QString>("others");
        QTest::newRow("prob_0") << "prob_%1" << "probabilities" << false << "label";
        QTest::newRow("p_cat and pandas' index") << "p_%1" << "probabilities" << true << ",path,label";
        QTest::newRow("P(cat)") << "P(%1)" << "probabilities" << true << "label";
        QTest::newRow("cat_prob") << "%1_prob" << "probabilities" << true << "label,pred";
        QTest::newRow("cat_logit") << "%1_logit" << "logits" << true << "label";
        QTest::newRow("class names") << "%1" << "probabilities" << true << "id,label,seconds";
        QTest::newRow("numbers") << "%1" << "probabilities" << false << ",label";
        QTest::newRow("class_0") << "class_%1" << "probabilities" << false << "label";
        QTest::newRow("logit_10") << "logit_%1" << "logits" << false << "label";
        QTest::newRow("positive logits") << "Logit%1" << "positive" << false << "label";
        QTest::newRow("outputs") << "output_%1" << "logits" << false << "label";
        QTest::newRow("log-probabilities") << "prob_%1" << "logs" << false << "label";
        QTest::newRow("0 to 100") << "%1" << "100" << true << "label";
        QTest::newRow("percent signs") << "prob %1" << "%" << true << "label";
    }

    void eachFormGivesTheSameRows()
    {
        QFETCH(const QString, title);
        QFETCH(const QString, values);
        QFETCH(const bool, named);
        QFETCH(const QString, others);
        const Outputs outputs;
        const ScoreSet set = readText(classTable(outputs, title, values, named, others)).sets.front();
        outputs.verifyReadAs(set);
        QVERIFY(set.classColumns);
        QCOMPARE(set.classColumns->probabilities.columns, 12U);
        VERIFY_CLOSE(chanceOf(set, 0), chanceOf(setOf(outputs), 0), 1e-5);
        const bool hasLogits = values == u"logits" || values == u"positive";
        QCOMPARE(set.chunks.front()->front().scores[Score::Energy].has_value(), hasLogits);
    }

    void otherShapesOfTable_data()
    {
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("map");
        QTest::newRow("one-hot") << "true_a,true_b,pred_a,pred_b\n1,0,.7,.3\n1,0,.4,.6" << "";
        QTest::newRow("one-hot by name") << "a,b,prob_a,prob_b\n1,0,.7,.3\n1,0,.4,.6" << "";
        QTest::newRow("labels c0 and c1") << "label,c0,c1\nc0,.7,.3\nc0,.4,.6" << "";
        QTest::newRow("a total") << "label;a;b\na;0,7;0,3\na;0,4;0,6\nTotal;1,1;0,9" << "";
        QTest::newRow("a class called average") << "label,average,b\nb,.3,.7\naverage,.4,.6" << "";
        QTest::newRow("prob_max") << "label,prob_0,prob_1,prob_max\n0,.7,.3,.7\n0,.4,.6,.6" << "";
        QTest::newRow("timm's best two")
            << "filename,label_0,label_1,prob_0,prob_1,target\na,5,2,.7,.1,5\nb,1,0,.6,.3,0" << "";
        QTest::newRow("timm's index") << "filename,index,prob,target\na,5,.7,5\nb,1,.6,0" << "";
        QTest::newRow("tensors")
            << "target,pred,conf\ntensor(1),1,\"tensor(0.7, device='cuda:0')\"\n0,np.int64(1),.6" << "";
        QTest::newRow("no header") << "0 .7 .3\n0 .4 .6" << "true_label=value_0,classes=value_1..value_2";
        QTest::newRow("German") << "wahr,Rat,\"sicher, ja\"\na,a,.7\na,b,.6"
                                << "true_label=wahr,pred_label=rat,confidence=sicher, ja";
        QTest::newRow("two models") << "label,m1_a,m1_b,m2_a,m2_b\na,.1,.9,.7,.3\na,.5,.5,.4,.6"
                                    << "classes=m2_*";
    }

    void otherShapesOfTable()
    {
        QFETCH(const QString, table);
        QFETCH(const QString, map);
        const std::vector<ScoredImage> rows = *readText(table, {.columns = map}).sets.front().chunks.front();
        QCOMPARE(rows.size(), 2U);
        QCOMPARE(std::pair(rows[0].correctness, rows[0].confidence), std::pair(Correctness::Right, 0.7));
        QCOMPARE(std::pair(rows[1].correctness, rows[1].confidence), std::pair(Correctness::Wrong, 0.6));
    }

    void whatIsAmbiguousIsRefusedWithItsOption_data()
    {
        QTest::addColumn<QString>("table");
        QTest::addColumn<QString>("message");
        QTest::newRow("sigmoids") << "label,prob_a,prob_b\na,.9,.8" << "--values probabilities";
        QTest::newRow("positive outputs") << "label,out_0,out_1\n0,21.5,18.25" << "--values logits";
        QTest::newRow("one row's sum")
            << "label,p_a,p_b\na,.9,.1\na,.5,.5\nb,.5,.2" << "line 4: the classes' probabilities sum to 0.7";
        QTest::newRow("a gap") << "label,prob_a,prob_b\na,.9,.1\na,,.5"
                               << "line 3: the prob_a \"\" is not a number";
        QTest::newRow("numbers and names") << "label,cat,dog\n0,.9,.1" << "--class-names";
        QTest::newRow("counted from 1")
            << "label,p0,p1,p2\n1,.8,.1,.1\n2,.1,.8,.1\n3,.1,.1,.8" << "seem to count from 1";
        QTest::newRow("a stray among logits") << "label,a,b,size\na,1.5,-2,7\nb,-1,2,9" << "--map classes=";
        QTest::newRow("a class twice") << "label,prob_a,Prob A\na,.9,.1" << "has two columns";
        QTest::newRow("two ones") << "y_0,y_1,prob_0,prob_1\n1,1,.9,.1" << "one-hot";
        QTest::newRow("a list") << "label,probs\n0,[0.9 0.1]" << "is a list";
        QTest::newRow("unknown names") << "wahr,sicher\na,.9" << "--map confidence=";
        QTest::newRow("Parquet") << "PAR1" << "a Parquet file";
    }

    void whatIsAmbiguousIsRefusedWithItsOption()
    {
        QFETCH(const QString, table);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(faultOf([&] { return readText(table); }), message);
    }

    void theOptionsSettleIt()
    {
        const auto first = [](const Predictions& table) {
            return table.sets.front().chunks.front()->front();
        };
        const Predictions sigmoids =
            readText(u"label,prob_a,prob_b\na,.9,.8"_s, {.values = u"probabilities"_s});
        QCOMPARE(first(sigmoids).confidence, 0.9);
        QCOMPARE(first(readText(u"label,out_0,out_1\n0,21.5,21.5"_s, {.values = u"logits"_s})).confidence,
                 0.5);
        const Scratch scratch;
        const ColumnMapping named{.classNames = scratch.write(u"names.txt"_s, "dog\ncat, tabby\n")};
        QCOMPARE(first(readText(u"label,\"cat, tabby\",dog\n1,.9,.1"_s, named)).correctness,
                 Correctness::Right);
        QCOMPARE(first(readText(u"label,pred,confidence\n0,dog,.9"_s, named)).correctness,
                 Correctness::Right);
        VERIFY_CONTAINS(faultOf([&] { return readText(u"label,p0,p1\n2,.9,.1"_s, named); }),
                        u"the class 2 has no name");
        VERIFY_CONTAINS(faultOf([&] { return readText(u"a,b\n1,.5"_s, {.columns = u"confidence=c"_s}); }),
                        u"column called c.");
    }

    void aListOfImagesIsNoTableOfPredictions()
    {
        const Scratch scratch;
        for (const char* text : {"filename,cat,dog\na.jpg,1,0\nb.jpg,0,1", "path,label,score\na.jpg,cat,3.5",
                                 "path,label,width,height\na.jpg,cat,0.25,0.5"}) {
            QVERIFY2(!isPredictionTable(scratch.write(u"t.csv"_s, text)), text);
        }
        QVERIFY(isPredictionTable(scratch.write(u"t.csv"_s, "filename,cat,dog\na.jpg,0.9,0.1")));
    }

    void theTemperatureIsTheTrueOne()
    {
        const ScoreSet set = setOf(Outputs(5000, 5, 2));
        VERIFY_CLOSE(set.classColumns->temperature.value_or(0), 2.0, 0.1);
        QCOMPARE_GT(analysisOf({set}).all.reliability().ece, 0.1);
        QCOMPARE_LT(analysisOf({set}, Score::Chance).all.reliability().ece, 0.025);
        QVERIFY(!setOf(Outputs(19)).classColumns->temperature);
    }

    void noRowsLabelMovesItsOwnChance()
    {
        Outputs outputs;
        const ScoreSet before = setOf(outputs);
        outputs.labels[0] =
            static_cast<int>(std::ranges::min_element(outputs.logits[0]) - outputs.logits[0].begin());
        const ScoreSet after = setOf(outputs);
        QCOMPARE(chanceOf(after, 0), chanceOf(before, 0));
        QCOMPARE_GT(after.classColumns->temperature, before.classColumns->temperature);
    }

    void anOodSetTakesTheTemperatureOfTheOther()
    {
        Outputs outside(60, 12, 5, 2);
        outside.labels.assign(60, 99); // a class of its own
        const ScoreSet inside = setOf(Outputs());
        const Analysis analysis = analysisOf({inside, setOf(outside)});
        VERIFY_CLOSE(chanceOf(analysis.ranking->sets.back(), 0),
                     std::ranges::max(
                         Outputs::softmax(outside.logits[0], inside.classColumns->temperature.value_or(0))),
                     1e-6);
    }

    void noRowSetsItsOwnCut()
    {
        // The lowest of all is in no set, though it would be the cut if it had a say.
        ClassProbabilities softmax{.values = {.rows = 20, .columns = 1},
                                   .trueColumns = std::vector<std::int32_t>(20)};
        for (int row = 1; row <= 20; ++row) {
            softmax.values.values.push_back(static_cast<float>(row) / 20);
        }
        const std::vector<ClassSetCuts> cuts = crossFittedCuts(softmax, 0.93);
        QCOMPARE(cuts.front().seen, double{0.1F});
        QCOMPARE(measureClassSets(softmax, cuts, {true}).coverage, 0.95);
    }
};

APN_TEST(TestClassColumns, QCoreApplication)
#include "test_class_columns.moc"
