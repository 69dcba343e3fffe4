#include "core/files/file_io.h"
#include "core/model_files/hub_cache.h"
#include "core/model_files/model_file.h"
#include "core/stats/threshold.h"
#include "tests/support/program.h"
#include "tests/support/test_files.h"
#include "tests/support/test_main.h"
#include "ui/state/common/samples.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

class TestDefaultModel : public QObject
{
    Q_OBJECT

private slots:
    void itsTauComesFromItsStoredScores()
    {
        const Model model = readModel(defaultModelPath());
        QCOMPARE(model.attributeNames.size(), 312U);
        QCOMPARE(model.classes.names.size(), 200U);
        QCOMPARE(std::ranges::count(model.classes.seen, true), 150);
        const ThresholdData calibration = model.calibration.value_or(ThresholdData());
        QCOMPARE(distributionOf(calibration.heldOut).thresholdFor(0.05), calibration.tau);
        QCOMPARE(calibration.ood.size(), 2U);
    }

    void itExplainsTheSamplesAsPyTorchDoes()
    {
        if (!QFile::exists(cachePath(readModel(defaultModelPath()).hubBackbone.value_or(HubFile())))) {
            QSKIP("The backbone is not in the cache: run ./dev run fetch.");
        }
        QStringList arguments{u"explain"_s, u"--json"_s, u"--crop=centre"_s};
        std::ranges::transform(samples(), std::back_inserter(arguments), &Sample::path);
        const QList<QJsonObject> lines = runProgram(arguments).objects();
        QCOMPARE(lines.size(), samples().size());

        // Written by tests/checks/against_pytorch.py. Tests run in the tests folder.
        const QJsonDocument references =
            QJsonDocument::fromJson(readFile(u"app/samples_by_pytorch.json"_s, 1 << 20));
        const QStringList strangers{u"toucan.jpg"_s, u"cat.jpg"_s, u"coffee.jpg"_s, u"rocket.jpg"_s};
        for (const QJsonObject& line : lines) {
            const QString file = line[u"path"].toString().section(u'/', -1);
            const QJsonValue reference = references[file];
            QCOMPARE(line[u"class"], reference[u"class"]);
            VERIFY_CLOSE(line[u"class_probability"].toDouble(), reference[u"class_probability"].toDouble(),
                         1e-3);
            VERIFY_CLOSE(line[u"confidence"].toDouble(), reference[u"confidence"].toDouble(), 1e-3);
            QCOMPARE(line[u"attributes"][0][u"name"], reference[u"attribute"]);
            QCOMPARE(line[u"attributes"][0][u"cell"], reference[u"cell"]);
        }
        arguments.removeAll(u"--crop=centre"_s);
        for (const QJsonObject& line : runProgram(arguments).objects()) {
            QCOMPARE(line[u"verdict"] != u"familiar"_s,
                     strangers.contains(line[u"path"].toString().section(u'/', -1)));
        }
    }
};

APN_TEST(TestDefaultModel, QCoreApplication)
#include "test_default_model.moc"
