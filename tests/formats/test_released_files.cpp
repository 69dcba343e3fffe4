// Files that released versions saved, beside what those versions printed for them. See README.md here.

#include "tests/support/program.h"
#include "tests/support/test_main.h"
#include "tests/support/window_fixture.h"

#include <QApplication>
#include <QJsonArray>
#include <QJsonDocument>

#include <filesystem>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

/// A copy, since opening may upgrade the files.
struct Release : Scratch
{
    Release()
    {
        QFETCH_GLOBAL(const QString, release);
        std::filesystem::copy("formats/" + release.toStdString(), path().toStdString(),
                              std::filesystem::copy_options::recursive);
        std::filesystem::copy("formats/images", path(u"images"_s).toStdString(),
                              std::filesystem::copy_options::recursive);
    }

    QJsonObject printed(const QString& name) const
    {
        return QJsonDocument::fromJson(bytesOf(path(name))).object();
    }
};

/// The places where `now` has lost or changed something of `then`. It may have more.
QStringList differences(const QJsonValue& now, const QJsonValue& then)
{
    QStringList places;
    for (QList<std::tuple<QString, QJsonValue, QJsonValue>> pending{{{}, now, then}}; !pending.isEmpty();) {
        const auto [place, present, former] = pending.takeFirst();
        for (const QString& key : former.toObject().keys()) {
            pending.append({place + u'/' + key, present[key], former[key]});
        }
        for (qsizetype index = 0; index < former.toArray().size(); ++index) {
            pending.append({place, present[index], former[index]});
        }
        const bool close = former.isDouble() && present.isDouble() &&
                           std::abs(present.toDouble() - former.toDouble()) < 1e-5;
        if (!former.isObject() && !former.isArray() && !former.isNull() && !close && present != former &&
            place != u"/path") {
            places.append(place);
        }
    }
    return places;
}

} // namespace

class TestReleasedFiles : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("release");
        QTest::newRow("version 1") << "version-1";
        QTest::newRow("version 2") << "version-2";
        QTest::newRow("version 3") << "version-3";
        QTest::newRow("version 4") << "version-4";
        QTest::newRow("version 4, an imported ResNet") << "version-4-resnet";
        QTest::newRow("version 4, an imported ONNX file") << "version-4-onnx";
        QTest::newRow("version 5") << "version-5";
    }

    void theModelExplainsAsItDid()
    {
        const Release files;
        const ProgramResult result = runProgram({u"explain"_s, files.path(u"images/red/0.png"_s), u"--json"_s,
                                                 u"--model"_s, files.path(u"model.safetensors"_s)});
        QCOMPARE(result.status, 0);
        QCOMPARE(differences(result.objects().value(0), files.printed(u"explain.json"_s)), QStringList());
    }

    void theRunGivesTheSameMetricsAndGoesOn()
    {
        const Release files;
        const QString run = files.path(u"images.apnrun"_s);
        const auto changes = [&] {
            return differences(
                runProgram({u"evaluate"_s, run, u"--json"_s, u"--resamples=0"_s}).objects().value(0),
                files.printed(u"evaluate.json"_s));
        };
        QCOMPARE(changes(), QStringList());
        const auto hasEmbeddings = [&] {
            return runProgram({u"similar"_s, u"red/0.png"_s, run}).status == 0;
        };
        const bool hadEmbeddings = hasEmbeddings();
        QCOMPARE(hadEmbeddings, files.printed(u"workspace.apnspace"_s)[u"format_version"].toInt() >= 5);
        VERIFY_CONTAINS(runProgram({u"score"_s, files.path(u"images"_s), u"-o"_s, run, u"--model"_s,
                                    files.path(u"model.safetensors"_s)})
                            .output,
                        hadEmbeddings ? u"0 scored, 6 kept from before" : u"6 scored");
        QVERIFY(hasEmbeddings());
        QCOMPARE(changes(), QStringList());
    }

    void theWorkspaceOpensWhole()
    {
        const Release files;
        WindowFixture app({}, &files, {files.path(u"workspace.apnspace"_s)});
        app.settle();
        QCOMPARE(app.state.tasks.message(), QString());
        QVERIFY(!app.state.openSets.isForeign());
        QCOMPARE(app.state.threshold.tau(), 0.6);
        QCOMPARE(app.state.browse.filter().tag, "keep");
        QCOMPARE(app.listed(), QStringList{u"red/1.png"_s});
        QCOMPARE(app.state.exports.figures().size(), 1U);
        QFETCH_GLOBAL(const QString, release);
        QCOMPARE(app.state.browse.input().sources.front().edits.text(),
                 release < u"version-5" ? "0 relabelled and 0 excluded" : "1 relabelled and 1 excluded");
        app.state.exports.remakeAll();
        app.settle();
        QVERIFY2(QFile::exists(files.path(u"cdf.pdf"_s)), qPrintable(app.state.tasks.message()));
    }
};

APN_TEST(TestReleasedFiles, QApplication)
#include "test_released_files.moc"
