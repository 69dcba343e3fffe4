#include "core/model_files/model_file.h"
#include "tests/support/desk.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>
#include <QImage>
#include <QJsonArray>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// The desk, with a green image among the red ones of the dataset colours, which c.apnrun has scored.
struct MislabelledDesk : Desk
{
    MislabelledDesk()
    {
        writeColourFolders(scratch, u"colours"_s, {20, 21, 20});
        QFile::rename(u"colours/green/20.png"_s, u"colours/red/stray.png"_s);
        Model model = toyModel();
        model.classes.names = {"red", "green", "blue"};
        writeModel(u"c.safetensors"_s, model);
        run(u"score colours -o c.apnrun --model c.safetensors"_s);
    }
};

QString firstOf(const QString& line, const char* field)
{
    return Desk::run(line).objects().value(0)[QLatin1StringView(field)].toString();
}

} // namespace

class TestFindingCommands : public QObject
{
    Q_OBJECT

private slots:
    void similarListsTheNearestFirst()
    {
        const MislabelledDesk desk;
        const QList<QJsonObject> found =
            Desk::run(u"similar colours/red/stray.png c.apnrun --top 5 --json"_s).objects();
        QCOMPARE(found.size(), 5);
        VERIFY_CLOSE(found.front()[u"similarity"].toDouble(), 1, 1e-5);
        QVERIFY(std::ranges::is_sorted(found, std::greater(),
                                       [](const QJsonObject& row) { return row[u"similarity"].toDouble(); }));
        QVERIFY(std::ranges::all_of(found, [](const QJsonObject& row) {
            return row[u"label"] == u"green"_s || row[u"path"] == u"red/stray.png"_s;
        }));
        QCOMPARE(firstOf(u"similar red/stray.png c.apnrun --true-class blue --json"_s, "label"), u"blue");
    }

    void aRegionIsSearchedForAlone()
    {
        const MislabelledDesk desk;
        RgbImage halves = patchImage({.width = 256, .height = 256}, {0, 0, 128, 256}, red);
        const RgbImage other = patchImage(halves.size, {128, 0, 128, 256}, blue);
        for (int y = 0; y < 256; ++y) {
            std::copy_n(&other.pixels[other.offset(128, y)], 3 * 128, &halves.pixels[halves.offset(128, y)]);
        }
        desk.scratch.write(u"halves.png"_s, halves);
        const QString search = u"similar halves.png c.apnrun --json --model c.safetensors --region "_s;
        QCOMPARE(firstOf(search + u"10,10,60,200", "label"), u"red");
        QCOMPARE(firstOf(search + u"180,10,60,200", "label"), u"blue");
        VERIFY_CONTAINS(Desk::run(search + u"300,0,9,9").messages, u"the region has no pixel of the image");
        VERIFY_CONTAINS(Desk::run(u"similar halves.png c.apnrun"_s).messages,
                        u"only by the model that scored this");
    }

    void duplicatesAcrossSplitsComeFirst()
    {
        const Desk desk;
        const QStringList photos =
            QDir(QFINDTESTDATA("../../resources/samples")).entryList({u"*.jpg"_s}).mid(0, 3);
        const auto photo = [&](int index) {
            return QImage(QFINDTESTDATA("../../resources/samples/" + photos[index]));
        };
        QDir().mkpath(u"set/train/a"_s);
        QDir().mkpath(u"set/test/a"_s);
        for (const auto& [name, index] : {std::pair("0", 0), {"0-again", 0}, {"1", 1}, {"2", 2}}) {
            photo(index).save(u"set/train/a/%1.png"_s.arg(name));
        }
        photo(1).scaledToWidth(200, Qt::SmoothTransformation).save(u"set/test/a/small.jpg"_s);
        const QList<QJsonObject> groups =
            Desk::run(u"duplicates set --model m.safetensors --json"_s).objects();
        QCOMPARE(groups.size(), 2);
        QCOMPARE(groups[0][u"paths"], (QJsonArray{u"train/a/1.png"_s, u"test/a/small.jpg"_s}));
        QVERIFY(groups[0][u"across_splits"].toBool() && !groups[0][u"exact"].toBool());
        QVERIFY(groups[1][u"exact"].toBool() && !groups[1][u"across_splits"].toBool());
        Desk::run(u"score set -o test.apnrun --model m.safetensors"_s);
        VERIFY_CONTAINS(Desk::run(u"duplicates test.apnrun"_s).output, u"Score it with --split all");
    }

    void theWrongLabelComesFirstUntilItIsEdited()
    {
        const MislabelledDesk desk;
        const QList<QJsonObject> ranked = Desk::run(u"suspects c.apnrun --json"_s).objects();
        QCOMPARE(ranked.size(), 61);
        QCOMPARE(ranked[0][u"path"], u"red/stray.png"_s);
        QCOMPARE(ranked[0][u"suggested"], u"green"_s);
        QCOMPARE(ranked[0][u"prototype"].toString().toStdString(), toyModel().attributeNames[Green]);
        QCOMPARE_GT(ranked[0][u"score"].toDouble(), 0.5);
        desk.scratch.write(u"e.csv"_s, "path,edit\nred/stray.png,accept\n");
        QCOMPARE(Desk::run(u"suspects c.apnrun --json --edits e.csv"_s).objects().size(), 60);
    }

    void aTableOfProbabilitiesHasSuspectsAndConfusions()
    {
        const Desk desk;
        desk.scratch.write(u"p.csv"_s, "label,prob_a,prob_b\na,0.9,0.1\na,0.05,0.95\nb,0.4,0.6\n");
        const QList<QJsonObject> ranked = Desk::run(u"suspects p.csv --json"_s).objects();
        QCOMPARE(ranked.size(), 3);
        QCOMPARE(ranked[0][u"row"], 1);
        QCOMPARE(ranked[0][u"suggested"], u"b"_s);
        QCOMPARE(ranked[2][u"row"], 0);
        const QJsonObject cell = Desk::run(u"confusion p.csv --json"_s).objects().value(0);
        QCOMPARE(cell[u"true_label"], u"a"_s);
        QCOMPARE(cell[u"share"], 0.5);
        for (const char* command : {"map", "weak-spots", "duplicates"}) {
            VERIFY_CONTAINS(Desk::run(u"%1 p.csv"_s.arg(command)).messages, u"Give a run or a dataset.");
        }
    }

    void editsReachEvaluateScoreAndTrainAndAreTold()
    {
        const MislabelledDesk desk;
        desk.scratch.write(
            u"e.csv"_s, "Path;Edit;Label\n\nred/stray.png;;Green\nred/00.png;Excluded;\nred/01.png;;red\n");
        const QJsonObject before = Desk::evaluate(u"c.apnrun"_s);
        const QJsonObject after = Desk::evaluate(u"c.apnrun --edits e.csv"_s);
        QCOMPARE(before[u"n"], 61);
        QCOMPARE(after[u"n"], 60);
        QCOMPARE_LT(before[u"accuracy"].toDouble(), 1);
        QCOMPARE(after[u"accuracy"], 1);
        const QString told = u"1 relabelled and 1 excluded"_s;
        Desk::run(u"figure confusion c.apnrun --edits e.csv -o m.svg"_s);
        VERIFY_CONTAINS(QString::fromUtf8(bytesOf(u"m.svg"_s)), told);

        Desk::run(u"export c.apnrun --edits e.csv -o rows.csv"_s);
        Desk::run(u"figure reliability rows.csv -o m.svg"_s);
        VERIFY_CONTAINS(QString::fromUtf8(bytesOf(u"m.svg"_s)), u"edited labels");

        Desk::run(u"score colours -o edited.apnrun --model c.safetensors --edits e.csv"_s);
        QCOMPARE(Desk::evaluate(u"edited.apnrun"_s)[u"accuracy"], 1);
        VERIFY_CONTAINS(Desk::run(u"evaluate edited.apnrun"_s).output, told);
        Desk::run(u"score colours -o edited.apnrun --model c.safetensors"_s);
        QCOMPARE(Desk::evaluate(u"edited.apnrun"_s)[u"accuracy"], before[u"accuracy"]);

        VERIFY_CONTAINS(
            Desk::run(u"train colours --backbone net.safetensors -o t.safetensors --edits e.csv"_s).messages,
            told);
        const ImageRecord record = readModel(u"t.safetensors"_s).record;
        QCOMPARE(record.relabelled.ascending().size(), 1U);
        QCOMPARE(record.trained.ascending().size() + record.calibrated.ascending().size() +
                     record.reserved.ascending().size(),
                 60U);
    }

    void faultyEditsAreRefused()
    {
        const MislabelledDesk desk;
        const auto problemWith = [&](const QByteArray& table) {
            desk.scratch.write(u"e.csv"_s, table);
            const ProgramResult result = Desk::run(u"evaluate c.apnrun --edits e.csv"_s);
            return result.status == 1 ? result.messages : QString();
        };
        VERIFY_CONTAINS(problemWith("path,label\nred/00.png,gren\n"), u"there is no class called \"gren\"");
        VERIFY_CONTAINS(problemWith("path,edit\nred/00.png,burn\n"), u"is not relabel, accept or exclude");
        VERIFY_CONTAINS(problemWith("path,label\nred/00.png,blue\nred/00.png,green\n"), u"has another edit");
        VERIFY_CONTAINS(problemWith("dataset,path,edit,label\nown,red/00.png,exclude,\n"),
                        u"none of its edits");
        VERIFY_CONTAINS(Desk::run(u"score e.csv -o x.apnrun"_s).messages, u"give this table with --edits");
    }

    void theArraysHaveARowForEachImage()
    {
        const MislabelledDesk desk;
        QCOMPARE(Desk::run(u"export c.apnrun -o c.npz"_s).status, 0);
        QCOMPARE(Desk::evaluate(u"c.npz"_s)[u"n"], 61);
        const QByteArray bytes = bytesOf(u"c.npz"_s);
        for (const char* part : {"paths.npy", "embeddings.npy", "'shape': (61, 4, )",
                                 "attribute_confidences.npy", "'shape': (61, 5, )"}) {
            QVERIFY2(bytes.contains(part), part);
        }
    }

    void theMapKeepsAClassTogether()
    {
        const MislabelledDesk desk;
        const QList<QJsonObject> dots = Desk::run(u"map c.apnrun --json"_s).objects();
        QCOMPARE(dots.size(), 61);
        const auto place = [](const QJsonObject& dot) {
            return QPointF(dot[u"x"].toDouble(), dot[u"y"].toDouble());
        };
        for (const QJsonObject& dot : dots) {
            const QJsonObject nearest = std::ranges::min(dots, {}, [&](const QJsonObject& other) {
                return other == dot ? 9 : QLineF(place(dot), place(other)).length();
            });
            QCOMPARE(nearest[u"pred_label"], dot[u"pred_label"]);
        }
        QCOMPARE(Desk::run(u"figure map c.apnrun --colour-by outcome -o m.svg -o m.csv"_s).status, 0);
        VERIFY_CONTAINS(QString::fromUtf8(bytesOf(u"m.svg"_s)), u"Wrong");
        QCOMPARE(bytesOf(u"m.csv"_s).count('\n'), 62);
    }
};

APN_TEST(TestFindingCommands, QCoreApplication)
#include "test_finding_commands.moc"
