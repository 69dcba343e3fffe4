#include "core/datasets/attribute_table.h"
#include "core/layouts/described_dataset.h"
#include "core/training/attribute_groups.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

using Names = std::vector<std::string>;

class TestAttributeTable : public QObject
{
    Q_OBJECT

private slots:
    void readsItAsPeopleSaveIt_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("clean") << "class,red,round\napple,0.85,1\npine,0,0.1\n"_ba;
        QTest::newRow("percent") << "class,red,round\napple,85,100\npine,0,10"_ba;
        QTest::newRow("signs and words") << "class,red,round\napple,85 %,Yes\npine,FALSE,10%"_ba;
        QTest::newRow("German") << "\xEF\xBB\xBFKlasse;red;round\r\napple;0,85;1\r\npine;0;0,1\r\n"_ba;
        QTest::newRow("quoted commas") << "class,red,round\napple,\"0,85\",1\npine,0,\"0,1\""_ba;
        QTest::newRow("tabs, no corner") << "\tred\tround\n pine \t0\t.1\napple\t0.85\t1.0"_ba;
        QTest::newRow("titles")
            << "Plants, by kind\nYear,2024\n\n,,\nclass,red,round,\n\napple,0.85,1,\n,,\npine,0,0.1,"_ba;
        QTest::newRow("wide title")
            << "Plants, fruit, trees, and so on\nclass,red,round\napple,0.85,1\npine,0,0.1"_ba;
        QTest::newRow("numbered") << ",plant,red,round\n0,apple,0.85,1\n1,pine,0,0.1"_ba;
        QTest::newRow("class last") << "ID,red,round,Class\n1,0.85,1,apple\n2,0,0.1,pine"_ba;
        QTest::newRow("from a chat") << "```csv\nclass,red,round\napple,０．８５,yes.\npine,0,0.1\n```"_ba;
        QTest::newRow("units and totals")
            << "class,red,round\n,-,(0-1)\napple,0.85,1\npine,0,0.1\nTotal,0.85,1.1"_ba;
        QTest::newRow("remarks") << "class,red,round,notes\napple,0.85,1,ripe\npine,0,0.1,"_ba;
    }

    void readsItAsPeopleSaveIt()
    {
        QFETCH(const QByteArray, text);
        const Scratch scratch;
        const AttributeTable table = readAttributeTable(scratch.write(u"t.csv"_s, text));
        QCOMPARE(table.attributeNames, (Names{"red", "round"}));
        QCOMPARE(table.classNames, (Names{"apple", "pine"}));
        QCOMPARE(table.values.values, (std::vector{0.85F, 0.0F, 1.0F, 0.1F}));
    }

    void namesMayBeNumbers()
    {
        const Scratch scratch;
        const AttributeTable table = readAttributeTable(scratch.write(u"t.csv"_s, "class,1,2\n7,1,0\n8,0,1"));
        QCOMPARE(table.attributeNames, (Names{"1", "2"}));
        QCOMPARE(table.classNames, (Names{"7", "8"}));
    }

    void namesTheCause_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        const QByteArray start = "class,red,round\napple,1,1\n";
        QTest::newRow("no header") << "apple,1,1\npine,0,0"_ba << "no row of attribute names";
        QTest::newRow("no rows") << "class,red,round\n"_ba << "no row of attribute names";
        QTest::newRow("word") << start + "pine,o,0" << R"(line 3: the value "o" for "red")";
        QTest::newRow("word first") << "class,red,round\napple,o,1\npine,0,0"_ba
                                    << R"(line 2: the value "o")";
        QTest::newRow("words first") << "class,a,b,c,d\napple,o,o,o,1\npine,0,0,1,1\nfig,1,1,1,0"_ba
                                     << R"(line 2: the value "o")";
        QTest::newRow("blank first") << "class,red,round\napple,,\npine,0,0\nfig,1,0"_ba
                                     << "line 2: there is no value";
        QTest::newRow("units") << "class,red,tall\n,%,m\napple,1,0"_ba << "line 2: the row has no class name";
        QTest::newRow("cut") << start + "pine,0" << R"(line 3: there is no value for "round")";
        QTest::newRow("range") << start + "pine,-1,0" << "not a number from 0 to 100";
        QTest::newRow("slip") << start + "pine,11,0" << R"(line 3: the value for "red" is 11, but most)";
        QTest::newRow("bare commas") << start + "pine,0,5,0,5" << "line 3: the row has 5 cells";
        QTest::newRow("class twice") << start + "Apple,0,0" << R"(line 3: the class "Apple" is there twice)";
        QTest::newRow("column twice")
            << "class,red,Red\napple,1,1"_ba << R"(the attribute "Red" is there twice)";
        QTest::newRow("unnamed") << "class,,round\napple,1,1"_ba << "column 2 has values and no name";
        QTest::newRow("total") << start + "Total,1,1" << "looks like a summary";
        QTest::newRow("Latin-1") << start + "M\xf6we,1,1" << "not UTF-8";
        QTest::newRow("wide") << QByteArray(200'000, ',') << "more cells than the limit";
        QTest::newRow("large") << QByteArray(33 << 20, '\n') << "larger than the limit";
    }

    void namesTheCause()
    {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, cause);
        const Scratch scratch;
        VERIFY_CONTAINS(errorOf([&] { readAttributeTable(scratch.write(u"t.csv"_s, text)); }), cause);
    }

    void takesTablesUpToTheLimits()
    {
        const Scratch scratch;
        const auto tableOf = [&](int classes, int attributes) {
            QByteArray text = "class";
            for (int attribute = 0; attribute < attributes; ++attribute) {
                text += ",a" + QByteArray::number(attribute);
            }
            const QByteArray values = QByteArray(",1").repeated(attributes);
            for (int index = 0; index < classes; ++index) {
                text += "\nc" + QByteArray::number(index) + values;
            }
            return readAttributeTable(scratch.write(u"t.csv"_s, text));
        };
        QCOMPARE(tableOf(100'000, 2).classNames.size(), 100'000U);
        QCOMPARE(tableOf(3, 10'000).attributeNames.size(), 10'000U);
        VERIFY_CONTAINS(errorOf([&] { tableOf(100'001, 2); }), u"past the limit of 100000 classes");
    }

    void joinsFoldersToRowsWhateverTheirSpelling()
    {
        const Scratch scratch;
        for (const QString& name : {u"001.Snowy_Owl/1.png"_s, u"Mo\u0308we/1.png"_s, u"loose.png"_s}) {
            scratch.write(name, "x");
        }
        scratch.write(u"groups.csv"_s, "attribute,group");
        scratch.write(u"birds.CSV"_s, "class,white,small\n snowy  owl,1,0\nMÖWE,1,1\nDodo,0,0");
        QString notices;
        const DescribedDataset described = readDescribedDataset(scratch.path(), {}, noting(notices));
        QCOMPARE(described.dataset.classNames, (Names{"Dodo", "Mo\u0308we", "001.Snowy_Owl"}));
        QCOMPARE(described.seen, (std::vector{false, true, true}));
        QCOMPARE(described.dataset.images.at(0).classIndex, 2U);
        VERIFY_CONTAINS(notices, u"in no class's folder are left out: 1");

        const auto errorFor = [&](const QByteArray& text) {
            scratch.write(u"birds.CSV"_s, text);
            return errorOf([&] { readDescribedDataset(scratch.path(), {}, {}); });
        };
        const QString mismatch = errorFor("class,white\nDodo,0\nSnowey owl,1\nMoewe,1");
        VERIFY_CONTAINS(mismatch, uR"("001.Snowy_Owl" (nearest: "Snowey owl"))");
        VERIFY_CONTAINS(mismatch, uR"((nearest: "Moewe"))");
        VERIFY_CONTAINS(errorFor("attribute,snowy owl,Möwe\nwhite,1,1\nsmall,0,1"), u"transpose it");
        scratch.write(u"more.tsv"_s, "");
        VERIFY_CONTAINS(errorFor(""), u"several tables (birds.CSV, more.tsv)");
    }

    void groupsComeFromNamesOrATable()
    {
        const Names names{"wing::red", "tall", "bill::long", "wing::blue", "heavy"};
        using Groups = std::vector<std::int64_t>;
        QCOMPARE(attributeGroups(names, {}), (Groups{0, 1, 2, 0, 1}));
        const Scratch scratch;
        const auto groupsIn = [&](const QByteArray& rows) {
            return attributeGroups(names, scratch.write(u"g.csv"_s, "Attribute;Group\n" + rows));
        };
        QCOMPARE(groupsIn("Heavy;size\ntall;Size\nbill::long;head"), (Groups{0, 1, 2, 0, 1}));
        VERIFY_CONTAINS(errorOf([&] { groupsIn("heavvy;size"); }), uR"("heavvy" (nearest: "heavy"))");
        VERIFY_CONTAINS(errorOf([&] { groupsIn("tall;a\ntall;b"); }), u"is in two groups");
    }
};

APN_TEST(TestAttributeTable, QCoreApplication)
#include "test_attribute_table.moc"
