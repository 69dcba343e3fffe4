#include "core/explain/class_evidence.h"
#include "core/files/fingerprints.h"
#include "core/images/decode.h"
#include "core/model_files/classifiers.h"
#include "core/model_files/model_file.h"
#include "core/training/discovery.h"
#include "core/weights/safetensors.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

TrainingOptions discoveryOptions(const Scratch& scratch, const QString& dataset)
{
    return {.datasets = {dataset},
            .backbone = scratch.write(u"backbone.safetensors"_s,
                                      serializeSafetensors({.tensors = colourBackbone()}))};
}

} // namespace

class TestDiscovery : public QObject
{
    Q_OBJECT

private slots:
    void classFoldersAloneGiveAWholeModel()
    {
        const OwnCache scratch;
        const TrainingResult result =
            train(discoveryOptions(scratch, writeColourFolders(scratch, u"own"_s, {80, 80, 80})), {});
        const Model& model = result.model;
        QCOMPARE(result.heldOut.size(), 24U);
        QCOMPARE(model.calibration.value_or(ThresholdData()).heldOut.size(), 48U);
        QCOMPARE(model.attributeNames.front(), "blue 1");
        QVERIFY(model.recalibration && model.reference);

        const std::unique_ptr<Classifier> classifier = borrowedClassifier(model, {}, {});
        for (const auto& [path, className, edited] : result.heldOut) {
            QCOMPARE(model.record.exposureOf({.content = contentPrint(contentHash(path))}), Exposure::None);
            const Explanation explanation = classifier->explain(readImage(path));
            QCOMPARE(model.classes.names[explanation.predictedClass()], className);
            QCOMPARE(model.notes[explanation.attributeRanking.front()].ofClass, explanation.predictedClass());
            // All 48 were right, which does not make it certain.
            QCOMPARE_LT(explanation.scores[Score::Chance].value_or(1), 0.999);
            const std::size_t rival = explanation.classRanking.back();
            double lead = 0;
            for (const Contribution& term :
                 contributions(explanation, model.classes, explanation.predictedClass(), rival)) {
                VERIFY_CLOSE((term.score + 1) / 2, explanation.attributes[term.attribute].confidence, 1e-6);
                lead += term.value();
            }
            VERIFY_CLOSE(lead,
                         explanation.output.logits[explanation.predictedClass()] -
                             explanation.output.logits[rival],
                         1e-6);
        }
        QCOMPARE_LT(classifier->explain(patchImage({.width = 64, .height = 64}, {}, red)).confidence(),
                    model.tau().value_or(std::nan("")));

        // The middle of the best patch of "blue 1" is blue.
        const RgbImage patch =
            decodeImage(QByteArray::fromStdString(model.notes.front().patches.front()), {});
        const std::size_t middle = patch.offset(patch.size.width / 2, patch.size.height / 2);
        QVERIFY(patch.pixels[middle] < 60 && patch.pixels[middle + 2] > 200);

        writeModel(scratch.path(u"model.safetensors"_s), model);
        QVERIFY(readModel(scratch.path(u"model.safetensors"_s)) == model);
        QVERIFY(!bytesOf(scratch.path(u"model.safetensors"_s)).contains(scratch.path().toUtf8()));
    }

    void fewOrUnevenImagesStillGiveTauAndAChance_data()
    {
        QTest::addColumn<std::vector<int>>("counts");
        QTest::addColumn<int>("calibrating");
        QTest::newRow("two classes of ten") << std::vector{10, 10} << 18;
        QTest::newRow("six classes of ten") << std::vector(6, 10) << 54;
        QTest::newRow("uneven") << std::vector{200, 4, 1} << 40;
    }

    void fewOrUnevenImagesStillGiveTauAndAChance()
    {
        QFETCH(const std::vector<int>, counts);
        const OwnCache scratch;
        const Model model =
            train(discoveryOptions(scratch, writeColourFolders(scratch, u"own"_s, counts)), {}).model;
        QTEST(static_cast<int>(model.calibration.value_or(ThresholdData()).heldOut.size()), "calibrating");
        QVERIFY(model.recalibration);
        const std::unique_ptr<Classifier> classifier = borrowedClassifier(model, {}, {});
        writeColourFolders(scratch, u"new"_s, std::vector(counts.size(), 1), 300);
        for (const std::string& name : model.classes.names) {
            QCOMPARE(model.classes
                         .names[classifier->explain(readImage(scratch.path(u"new/%1/300.png"_s.arg(name))))
                                    .predictedClass()],
                     name);
        }
    }

    void crossValidationDoesNotFlatterNoise()
    {
        // The same kind of image in both classes, so that only memorising could tell them apart.
        const OwnCache scratch;
        for (int index = 0; index < 60; ++index) {
            const uint bits = qHash(index) >> 8U;
            scratch.write(u"noise/%1/%2.png"_s.arg(index % 2).arg(index),
                          patchImage({.width = 64, .height = 64}, {8, 8, 40, 40}, bits | 0xFF000000));
        }
        const std::vector<CalibrationScores> scores =
            train(discoveryOptions(scratch, scratch.path(u"noise"_s)), {})
                .model.calibration.value_or(ThresholdData())
                .heldOut;
        QCOMPARE(scores.size(), 54U);
        QCOMPARE_LT(std::ranges::count(scores, true, &CalibrationScores::correct), 38);
    }

    void theCacheChangesNothingEvenIfItIsDamaged()
    {
        const OwnCache scratch;
        const TrainingOptions options =
            discoveryOptions(scratch, writeColourFolders(scratch, u"own"_s, {12, 12}));
        const Model first = train(options, {}).model;
        const QFileInfoList cached = QDir(scratch.path(u"apnscope/features"_s)).entryInfoList(QDir::Files);
        QCOMPARE(cached.size(), 20);
        QFile::resize(cached.front().filePath(), cached.front().size() - 1);
        QVERIFY(train(options, {}).model == first);
    }

    void onlyATableAboutTheClassesIsTakenForAttributes()
    {
        const Scratch scratch;
        TrainingOptions options = discoveryOptions(scratch, writeColourFolders(scratch, u"own"_s, {5, 5}));
        scratch.write(u"own/labels.csv"_s, "id,label\n00,red\n01,green\n");
        QString notices;
        QVERIFY(previewTraining(options, noting(notices)).attributeNames.empty());
        VERIFY_CONTAINS(notices, u"labels.csv is not taken for a table of attributes");
        QFile::remove(scratch.path(u"own/labels.csv"_s));
        scratch.write(u"own/colours.csv"_s, "class,warm,cold\nred,1,0\ngreen,0,1\n");
        QCOMPARE(previewTraining(options).attributeNames.size(), 2U);
        options.discover = true;
        QVERIFY(previewTraining(options).attributeNames.empty());
        options.fineTune = true;
        VERIFY_CONTAINS(errorOf([&] { previewTraining(options); }), u"need a table of attributes");
    }

    void whatCannotBeLearnedIsRefused()
    {
        const OwnCache scratch;
        const auto refusal = [&](const QString& dataset) {
            return errorOf([&] { train(discoveryOptions(scratch, dataset), {}); });
        };
        VERIFY_CONTAINS(refusal(writeColourFolders(scratch, u"one"_s, {5})), u"fewer than two classes");
        VERIFY_CONTAINS(refusal(scratch.path(u"one/red"_s)), u"not in class folders");
        writeColourFolders(scratch, u"odd/train"_s, {5, 5});
        writeColourFolders(scratch, u"odd/query"_s, {2, 2}, 5);
        VERIFY_CONTAINS(refusal(scratch.path(u"odd"_s)), u"train, query may be splits or classes");
        scratch.write(u"own/torn/1.png"_s, "no image");
        VERIFY_CONTAINS(refusal(writeColourFolders(scratch, u"own"_s, {5, 5})),
                        u"no training image of these classes can be read: torn");
    }

    void aLargeDatasetLosesImagesOfItsLargestClasses()
    {
        std::vector<PlannedImage> images(1000, {.classIndex = 0});
        images.resize(1030, {.classIndex = 1});
        images.resize(1430, {.classIndex = 0, .role = Role::Calibration});
        images.resize(1530, {.classIndex = 1, .role = Role::Calibration});
        thinOut(images, 100);
        std::map<std::pair<Role, std::size_t>, int> counts;
        for (const PlannedImage& image : images) {
            ++counts[{image.role, image.classIndex}];
        }
        QCOMPARE((std::array{counts[{Role::Training, 0}], counts[{Role::Training, 1}],
                             counts[{Role::Calibration, 0}], counts[{Role::Calibration, 1}]}),
                 (std::array{70, 30, 40, 10}));
    }
};

APN_TEST(TestDiscovery, QCoreApplication)
#include "test_discovery.moc"
