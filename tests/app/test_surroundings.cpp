// Folders and locales as users really have them.

#include "core/model_files/model_file.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>
#include <QProcess>

#include <filesystem>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

struct Things
{
    explicit Things(const Model& toy = toyModel())
    {
        writeModel(model, toy);
        QFile::remove(folder + u"/Green Thing/broken.png");
    }

    ProgramResult run(const QStringList& arguments, const Hardship& hardship = {}) const
    {
        return runProgram(arguments + QStringList{u"--model"_s, model}, hardship);
    }

    Scratch scratch;
    QString folder = writeThings(scratch);
    QString model = scratch.path(u"m.safetensors"_s);
    QString output = scratch.path(u"things.apnrun"_s);
};

/// Compiles a locale with a decimal comma into the folder, since few machines have German installed.
QStringList germanEnvironment(const Scratch& scratch)
{
    QByteArray characters = "<code_set_name> UTF-8\n<escape_char> /\nCHARMAP\n";
    for (int code = 0; code < 128; ++code) {
        characters += u"<U%1> /x%2\n"_s.arg(code, 4, 16, u'0').arg(code, 2, 16, u'0').toLatin1();
    }
    const QString source = scratch.write(
        u"de/source"_s, "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    QProcess compiler;
    compiler.start(u"localedef"_s,
                   {u"-c"_s, u"-f"_s, scratch.write(u"de/characters"_s, characters + "END CHARMAP\n"),
                    u"-i"_s, source, scratch.path(u"de/de_DE"_s)});
    compiler.waitForFinished();
    return {u"LOCPATH="_s + scratch.path(u"de"_s),
            u"LC_ALL="_s,
            u"LANG=C.UTF-8"_s,
            u"LC_NUMERIC=de_DE"_s,
            u"LC_MESSAGES=C"_s,
            u"LANGUAGE=de"_s};
}

} // namespace

class TestSurroundings : public QObject
{
    Q_OBJECT

private slots:
    void linkLoopsEndAndWhatCannotBeReadIsNamed()
    {
        const Things things;
        const QDir folder(things.folder);
        QFile::link(things.folder, folder.filePath(u"red_thing/loop"_s));
        QFile::link(u"self"_s, folder.filePath(u"self"_s));
        QFile::link(u"gone.png"_s, folder.filePath(u"red_thing/dangling.png"_s));
        std::filesystem::copy(folder.filesystemPath() / "red_thing/grey.png",
                              folder.filesystemPath() / "red_thing/M\xf6we.png");
        QFile::setPermissions(folder.filePath(u"red_thing/red40.png"_s), {});
        QFile::setPermissions(folder.filePath(u"blue-thing"_s), {});
        const ProgramResult explained =
            things.run({u"explain"_s, things.folder, u"--json"_s}, {.obeysPermissions = true});
        const ProgramResult scored =
            things.run({u"score"_s, things.folder, u"-o"_s, things.output}, {.obeysPermissions = true});
        QFile::setPermissions(folder.filePath(u"blue-thing"_s),
                              QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        std::filesystem::remove_all(folder.filesystemPath());

        QCOMPARE(explained.status, 1);
        QCOMPARE(explained.objects().size(), 9);
        for (const char* message :
             {"blue-thing: the folder cannot be read", "red40.png: the file cannot be read",
              "dangling.png: the link leads nowhere", "we.png: the name is not UTF-8"}) {
            VERIFY_CONTAINS(explained.messages, QString::fromUtf8(message));
        }
        VERIFY_CONTAINS(scored.output, u"6 scored");
        VERIFY_CONTAINS(scored.messages, u"blue-thing: the folder cannot be read");
        VERIFY_CONTAINS(scored.messages, u"2 listed but missing");
    }

    void aReadOnlyDatasetAndRunCanBeUsed()
    {
        const Things things;
        const Hardship user{.obeysPermissions = true};
        const QString inside = things.folder + u"/things.apnrun";
        QCOMPARE(things.run({u"score"_s, things.folder, u"-o"_s, inside}).status, 0);
        QProcess::execute(u"chmod"_s, {u"-R"_s, u"a-w"_s, things.folder});
        const ProgramResult elsewhere = things.run({u"score"_s, things.folder, u"-o"_s, things.output}, user);
        const ProgramResult there = things.run({u"score"_s, things.folder, u"-o"_s, inside}, user);
        const ProgramResult evaluated = runProgram({u"evaluate"_s, inside, u"--json"_s}, user);
        QProcess::execute(u"chmod"_s, {u"-R"_s, u"u+w"_s, things.folder});
        QCOMPARE(elsewhere.status, 0);
        VERIFY_CONTAINS(there.messages, u"the run cannot be written. Check that its folder");
        QCOMPARE(evaluated.objects().value(0)[u"n"], 8);
    }

    void foldersJoinTheirClassesInAnyScriptAndLocale()
    {
        Model model = toyModel();
        model.classes.names = {"Möwe", "ПТИЦА", "写真"};
        const Things things(model);
        QDir folder(things.folder);
        QVERIFY(folder.rename(u"red_thing"_s, u"mo\u0308we"_s) &&
                folder.rename(u"Green Thing"_s, u"птица"_s) && folder.rename(u"blue-thing"_s, u"写真"_s));
        const ProgramResult scored =
            things.run({u"score"_s, things.folder, u"-o"_s, things.output}, {.environment = {u"LC_ALL=C"_s}});
        QCOMPARE(scored.status, 0);
        VERIFY_CONTAINS(scored.messages, u"3 classes: 2 seen by the model, 1 unseen.");
    }

    void aLooseImageLeavesSplitFoldersAsSplits()
    {
        const Things things;
        writeThings(things.scratch, u"split/train"_s);
        writeThings(things.scratch, u"split/test"_s);
        things.scratch.write(u"split/preview.png"_s, RgbImage::black({.width = 9, .height = 9}));
        VERIFY_CONTAINS(
            things.run({u"score"_s, things.scratch.path(u"split"_s), u"-o"_s, things.output}).messages,
            u"(9 training, 9 test). Test images that are copies of training images, and do not count as "
            u"test: 9. 3 classes: 2 seen");
    }

    void aGermanLocaleChangesNoOutput()
    {
        const Things things(recalibratedToyModel());
        const Hardship german{.environment = germanEnvironment(things.scratch)};
        QProcess witness;
        witness.start(u"env"_s, german.environment + QStringList{u"printf"_s, u"%.1f"_s, u"1"_s});
        witness.waitForFinished();
        QCOMPARE(witness.readAllStandardOutput(), "1,0");

        QCOMPARE(things.run({u"score"_s, things.folder, u"-o"_s, things.output}, german).status, 0);
        const auto outputs = [&](const Hardship& locale) {
            QStringList all{
                things.run({u"explain"_s, things.folder, u"--tau=0.75"_s}, locale).output,
                things.run({u"explain"_s, things.folder, u"--json"_s}, locale).output,
                things.run({u"evaluate"_s, things.output, u"--false-reject=0.25"_s}, locale).output};
            for (const QString& command :
                 {u"export|a.csv"_s, u"table metrics|a.tex"_s, u"figure cdf --x-range=0.5:0.95|a.svg"_s}) {
                const QString file = things.scratch.path(command.section(u'|', 1));
                runProgram(command.section(u'|', 0, 0).split(u' ') << things.output << u"-o"_s << file,
                           locale);
                all.append(QString::fromUtf8(bytesOf(file)));
                QFile::remove(file);
            }
            return all;
        };
        const QStringList inGerman = outputs(german);
        VERIFY_CONTAINS(inGerman.front(), u"0.908");
        QCOMPARE(inGerman, outputs({}));
    }

    void bashCompletesCommandsOptionsAndChoices()
    {
        const QString script = runProgram({u"describe"_s, u"bash"_s}).output;
        const auto completed = [&](const QString& line) {
            QProcess bash;
            bash.start(
                u"bash"_s,
                QStringList{
                    u"-c"_s,
                    script +
                        uR"(COMP_WORDS=("$0" "$@") COMP_CWORD=$#; _apnscope; echo -n "${COMPREPLY[*]}")"} +
                    line.split(u' '));
            bash.waitForFinished();
            return bash.readAllStandardOutput();
        };
        QCOMPARE(completed(u"apnscope exp"_s), "explain export");
        QCOMPARE(completed(u"apnscope score --sh"_s), "--shard");
        QCOMPARE(completed(u"apnscope score --split t"_s), "test train");
        QCOMPARE(completed(u"apnscope figure rel"_s), "reliability");
        const QString page = runProgram({u"describe"_s, u"man"_s}).output;
        VERIFY_CONTAINS(page, uR"(\fB\&\-\-false\-reject\fR)");
        QVERIFY(!page.contains(QChar::Null));
    }
};

APN_TEST(TestSurroundings, QCoreApplication)
#include "test_surroundings.moc"
