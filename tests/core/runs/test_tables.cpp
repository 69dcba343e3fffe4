#include "core/files/file_io.h"
#include "core/runs/score_export.h"
#include "core/runs/score_source.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

std::vector<ScoreSource> read(const QByteArray& text)
{
    const Scratch scratch;
    return readScores(scratch.write(u"table.csv"_s, text));
}

std::vector<Outcome> outcomesOf(const ScoreSource& source)
{
    std::vector<Outcome> outcomes;
    for (const ScoredImage& image : *source.set.chunks.at(0)) {
        outcomes.push_back(
            {.confidence = image.confidence, .correct = image.correctness == Correctness::Right});
    }
    return outcomes;
}

} // namespace

class TestTables : public QObject
{
    Q_OBJECT

private slots:
    void aLongTableIsReadInPieces()
    {
        // Over these paddings, a piece ends at every byte of a row.
        const QByteArray row = "\"é\n\"\"" + QByteArray(10, 'x') + "\",0.75,1\r\n";
        constexpr qsizetype rows = 10;
        constexpr qsizetype piece = 1 << 20;
        for (qsizetype padding = 0; padding < row.size(); ++padding) {
            const QByteArray text = "path,confidence,correct\r\n" + QByteArray(piece - 100 - padding, ' ') +
                                    "\n" + row.repeated(rows);
            const std::vector<ScoreSource> sources =
                read(text + QByteArray(padding * 100, '\n') + "Total,0.75,\n");
            const std::vector<ScoredImage>& images = *sources.at(0).set.chunks.at(0);
            QCOMPARE(std::ssize(images), rows);
            QCOMPARE(std::ranges::count(images, "é\n\"xxxxxxxxxx", &ScoredImage::name), rows);
            QCOMPARE(std::ranges::count(images, 0.75, &ScoredImage::confidence), rows);
        }
        const QByteArray start = "confidence,correct\n" + "0.75,1\n"_ba.repeated(400'000);
        QCOMPARE(read(start).at(0).set.size(), 400'000U);
        VERIFY_CONTAINS(errorOf([&] { read(start + "\xFF,1\n"); }), u"line 400002: this is not UTF-8 text");
    }

    void tooManyRowsAreRefusedBeforeTheyAreRead()
    {
        VERIFY_CONTAINS(errorOf([] { read("confidence\n" + ".5\n"_ba.repeated(20'000'001)); }),
                        u"past the limit of 20000000 rows");
    }

    void readsTablesAsPeopleSaveThem_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("clean") << "confidence,correct\n0.7,1\n0.25,0\n"_ba;
        QTest::newRow("labels") << "true_label,pred_label,confidence\n3,3.0,0.7\ncat,dog,.25"_ba;
        QTest::newRow("case") << "True Label,PRED-LABEL, Confidence \nCat, cat ,0.7\ncat,dog,0.25"_ba;
        QTest::newRow("German") << "\xEF\xBB\xBF"
                                   "confidence;correct\r\n0,7;TRUE\r\n2,5e-1;false\r\n"_ba;
        QTest::newRow("tabs and percent") << "confidence\tcorrect\r70%\tyes\r25 %\tNo\r"_ba;
        QTest::newRow("title and gaps")
            << "My results, final\n\n,confidence,correct,\n,,,\n0,0.7,1.0,\n\n1,0.25,0.0\n,,\n"_ba;
        QTest::newRow("quotes")
            << "\"note\",\"confidence\",correct\n\"a, \"\"b\"\"\nc\",\"0,7\",1\n5\" disk,0.25,0"_ba;
        QTest::newRow("from a chat") << "```csv\nconfidence,correct\n0.7,Yes.\n0.25,0\n```\n"_ba;
        QTest::newRow("full width") << "ｃｏｎｆｉｄｅｎｃｅ,correct\n０．７,ｙｅｓ\n２５％,０"_ba;
        QTest::newRow("units and totals")
            << "path,confidence,correct\n,(0-1),-\na,0.7,1\nb,0.25,0\nMean,0.475,0.5\nTotal,0.95,1"_ba;
        QTest::newRow("UTF-16") << QByteArray(
            QStringEncoder(QStringEncoder::Utf16,
                           QStringEncoder::Flag::WriteBom)(u"confidence\tcorrect\n0.7\t1\n0.25\t0"_s));
    }

    void readsTablesAsPeopleSaveThem()
    {
        QFETCH(const QByteArray, text);
        QCOMPARE(outcomesOf(read(text).at(0)),
                 (std::vector<Outcome>{{.confidence = 0.7, .correct = true}, {.confidence = 0.25}}));
    }

    void namesWhatIsWrong_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        QTest::newRow("no column") << "sure,correct\n0.5,1"_ba
                                   << "no header row has a column called confidence";
        QTest::newRow("no rows") << "confidence\n\n"_ba << "has no rows";
        QTest::newRow("twice") << "confidence,Confidence\n0.5,0.6"_ba << "the column confidence twice";
        QTest::newRow("0 to 100") << "confidence\n0.5\n85"_ba
                                  << "line 3: the confidence \"85\" is not a number from 0 to 1";
        QTest::newRow("nan") << "confidence\nnan"_ba << "line 2: the confidence \"nan\"";
        QTest::newRow("gap") << "confidence,correct\n,1"_ba << "line 2: the row has no confidence";
        QTest::newRow("bare comma") << "confidence,correct\n0,5,1"_ba
                                    << "line 2: the row has 3 cells, and the header has 2";
        QTest::newRow("word") << "confidence,correct\n0.5,maybe"_ba << "\"maybe\" is neither yes nor no";
        QTest::newRow("open quote") << "confidence,x\n0.5,\"a\nb\"\n0.5,\"c"_ba
                                    << "line 4: a quotation mark is never closed";
        QTest::newRow("Latin-1") << "confidence,label\n0.5,M\xF6we"_ba << "not UTF-8";
    }

    void namesWhatIsWrong()
    {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(errorOf([&] { read(text); }), message);
    }

    void oneColumnKeepsItsDecimalComma()
    {
        QCOMPARE(outcomesOf(read("confidence\n0,75").at(0)).at(0).confidence, 0.75);
    }

    void isOodSplitsTheTable()
    {
        const std::vector<ScoreSource> parts = read("confidence,is_ood\n0.9,0\n0.2,1\n0.8,0");
        QCOMPARE(parts.at(0).set.size(), 2U);
        QVERIFY(!parts.at(0).set.ood && parts.at(1).set.ood);
        VERIFY_CONTAINS(QString::fromStdString(parts[0].summary), u"no accuracy and no reliability diagram");
    }

    void anExportOfRawScoresReadsBackAsSuch()
    {
        for (const char* text : {"conf,correct\n-12.5,1\n0.25,0", "energy,correct\n-12.5,1\n0.25,0"}) {
            const ScoreSet set = read(text).at(0).set;
            const Scratch scratch;
            const QString path = scratch.path(u"out.csv"_s);
            writePredictionTable(path,
                                 std::vector<ExportedImage>{{.set = &set, .image = &set.chunks[0]->back()}});
            const ScoreSet again = readScores(path).at(0).set;
            QCOMPARE(again.confidenceKind, set.confidenceKind);
            QCOMPARE(again.chunks[0]->front().confidence, set.chunks[0]->back().confidence);
        }
    }

    void anExportStaysTextAndReadsBack()
    {
        ScoreSet set{.name = "@set",
                     .vocabulary = {.classes = {"=1+2", "'-a;=b,\"c\""},
                                    .familiarity = {Familiarity::Unseen, Familiarity::Unknown},
                                    .attributes = {"+é"}}};
        ScoreValues scores;
        scores.set(Score::ClassProbability, 0.3);
        scores.set(Score::Energy, -12.345);
        set.append({{.name = "=a\n.png",
                     .confidence = 0.1 + 0.2,
                     .scores = scores,
                     .trueClass = 0,
                     .predictedClass = 1,
                     .zeroShotClass = 0,
                     .topAttributes = {0, noIndex, noIndex},
                     .topConfidences = {0.7F},
                     .split = Split::Validation,
                     .correctness = Correctness::Wrong},
                    {.id = 1, .name = "b.png", .error = "the file is empty"}});
        const std::vector<ScoredImage>& images = *set.chunks[0];
        const Scratch scratch;
        const QString path = scratch.path(u"out.csv"_s);
        writePredictionTable(path,
                             std::vector<ExportedImage>{{.set = &set, .image = images.data(), .tags = "-1"},
                                                        {.set = &set, .image = &images[1]}});

        const QString text = QString::fromUtf8(readFile(path, 1 << 20));
        VERIFY_CONTAINS(text,
                        u"\n\"'=a\n.png\",val,'=1+2,\"''-a;=b,\"\"c\"\"\",0.30000000000000004,'+é,0.7,");
        VERIFY_CONTAINS(text, u",'@set,,'-1,,,,,,-12.345,,,,,,,,,,,,\n");
        const ScoreSet again = readScores(path).at(0).set;
        QCOMPARE(again.vocabulary, set.vocabulary);
        QCOMPARE(*again.chunks.at(0), images);
    }

    void copiesStayInsideTheirFolderAndReplaceNothing()
    {
        const Scratch scratch;
        scratch.write(u"data/a.png"_s, "new");
        scratch.write(u"b.png"_s, "outside");
        scratch.write(u"out/set/a.png"_s, "precious");
        const ScoreSet set{.name = "set"};
        const std::vector<ScoredImage> images{{.name = "a.png"}, {.name = "../b.png"}, {.name = "gone.png"}};
        std::vector<ExportedImage> items;
        items.reserve(images.size());
        for (const ScoredImage& image : images) {
            items.push_back({.set = &set, .image = &image, .imageFolder = scratch.path(u"data"_s)});
        }
        int notices = 0;
        QCOMPARE(
            copyImages(scratch.path(u"out"_s), items, {.onNotice = [&](const std::string&) { ++notices; }}),
            1U);
        QCOMPARE(notices, 2);
        QCOMPARE(readFile(scratch.path(u"out/set/a.png"_s), 99), "precious");
        QCOMPARE(readFile(scratch.path(u"out/set/b.png"_s), 99), "outside");
    }
};

APN_TEST(TestTables, QCoreApplication)
#include "test_tables.moc"
