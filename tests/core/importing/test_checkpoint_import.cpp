#include "core/datasets/mat_file.h"
#include "core/importing/model_import.h"
#include "core/layouts/described_dataset.h"
#include "core/weights/safetensors.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QFileInfo>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

ImportOptions importOptions(const Scratch& scratch, const QString& dataset,
                            const Weights& tensors = toyCheckpoint())
{
    return {.checkpoint =
                scratch.write(u"checkpoint.safetensors"_s, serializeSafetensors({.tensors = tensors})),
            .dataset = dataset};
}

Weights checkpointWith(std::int64_t attributes)
{
    Weights tensors = toyCheckpoint();
    for (const char* name : {"prototype_vectors.layer4", "ALE_vector"}) {
        tensors[name] = {.shape = {attributes, 4, 1, 1}, .values = std::vector<float>(attributes * 4, 1)};
    }
    return tensors;
}

QString summaryOf(const ImportResult& result)
{
    QString text;
    for (const std::string& line : result.summary) {
        text += QString::fromStdString(line);
    }
    return text;
}

} // namespace

class TestCheckpointImport : public QObject
{
    Q_OBJECT

private slots:
    void findsThePoolingOnTheTrainingImages()
    {
        // Each image is mostly a dim shade of its class's colour, with one cell of the other's at full
        // strength.
        const Scratch scratch;
        for (const auto& [name, own, other] : {std::tuple{u"red"_s, red, green}, {u"green"_s, green, red}}) {
            RgbImage photo = patchImage({.width = 256, .height = 256}, {0, 0, 256, 256}, own & 0xFFC0C0C0);
            const RgbImage spot = patchImage(photo.size, {48, 48, 32, 32}, other, 0);
            for (std::size_t index = 0; index < spot.pixels.size(); index += 3) {
                if (spot.pixels[index] + spot.pixels[index + 1] > 0) {
                    std::copy_n(&spot.pixels[index], 3, &photo.pixels[index]);
                }
            }
            scratch.write(u"own/%1/0.png"_s.arg(name), photo);
        }
        scratch.write(u"own/attributes.csv"_s, "class,r,g,b\nred,1,0,0\ngreen,0,1,0\n");
        QCOMPARE(importModel(importOptions(scratch, scratch.path(u"own"_s)), {}).model.heads.pooling,
                 Pooling::Average);
    }

    void calibratesOnNoTrainingImageAndSaysOnWhich()
    {
        const Scratch scratch;
        ImportOptions options = importOptions(scratch, writeToyDataset(scratch));

        const ImportResult result = importModel(options, {});
        QCOMPARE(result.refusedImages, 0U);
        QCOMPARE(result.model.embeddedBackbone, colourBackbone());
        QCOMPARE(result.model.classes.seen, (std::vector{true, true, true, true, true, false}));
        VERIFY_CLOSE(result.model.classes.attributes.at(0, 3), std::sqrt(0.5), 1e-6);
        QCOMPARE(result.model.calibration.value_or(ThresholdData()).heldOut.size(), 20U);
        VERIFY_CONTAINS(summaryOf(result), u"20 images of the dataset's 55 test images. They are set aside");
        VERIFY_CONTAINS(summaryOf(result), u"any value that you did not give is assumed");

        options.calibrate = false;
        options.pooling = Pooling::Average;
        options.gamma = 0.25;
        const Model model = importModel(options, {}).model;
        QVERIFY(!model.calibration);
        QCOMPARE(model.heads.pooling, Pooling::Average);
        QCOMPARE(model.classes.gamma, 0.25);
    }

    void prefersAUsersValidationImages()
    {
        const Scratch scratch;
        const QString folder = QFileInfo(writeOwnDataset(scratch, u"data/train"_s)).path();
        scratch.write(u"data/val/red/1.png"_s, patchImage({.width = 9, .height = 9}, {0, 0, 9, 9}, red));
        scratch.write(u"data/test/red/1.png"_s, "spoilt");
        ImportOptions options = importOptions(scratch, folder);
        options.attributeTable = folder + u"/train/attributes.csv";
        const ImportResult result = importModel(options, {});
        QVERIFY(!result.model.calibration);
        VERIFY_CONTAINS(
            summaryOf(result),
            u"1 calibration images are too few to set τ for a false-rejection rate of 0.05, which needs 19");
    }

    void namesWhatIsWrong()
    {
        const Scratch scratch;
        const QString dataset = writeOwnDataset(scratch);
        const auto errorFor = [&](const Weights& tensors) {
            return errorOf([&] { importModel(importOptions(scratch, dataset, tensors), {}); });
        };
        VERIFY_CONTAINS(errorFor(checkpointWith(7)),
                        u"the dataset has 3 attributes, but the checkpoint has 7");
        VERIFY_CONTAINS(errorFor(colourBackbone()), u"no head that gives classes");
        Weights tensors = toyCheckpoint();
        tensors["ALE_vector"] = checkpointWith(7).at("ALE_vector");
        VERIFY_CONTAINS(errorFor(tensors), u"is for 3 attributes, and ALE_vector for 7");
        tensors["ALE_vector"].shape = {4, 7, 1, 1};
        VERIFY_CONTAINS(errorFor(tensors), u"ALE_vector has shape [4, 7, 1, 1], not [attributes, 4, 1, 1]");
        tensors.erase("resnet.6.1.conv1.weight");
        VERIFY_CONTAINS(errorFor(tensors),
                        u"checkpoint.safetensors: the tensor resnet.6.1.conv1.weight is missing");
        tensors["resnet.1.running_var"] = {.shape = {1}, .values = {1}};
        VERIFY_CONTAINS(errorFor(tensors), u"resnet.1.running_var has shape [1], not [4]");
        tensors["resnet.0.weight"].values[0] = NAN;
        VERIFY_CONTAINS(errorFor(tensors), u"resnet.0.weight is not finite");

        ImportOptions options = importOptions(scratch, dataset);
        options.preset = "sun";
        VERIFY_CONTAINS(errorOf([&] { importModel(options, {}); }),
                        u"has 3 attributes, but the preset sun has 102");
    }

    void thePresetsFitTheRealDatasets_data()
    {
        QTest::addColumn<int>("attributes");
        QTest::addColumn<QString>("classes");
        QTest::addColumn<QString>("settings");
        QTest::newRow("cub") << 312 << "150 seen and 50 unseen" << "Preset cub: max pooling, γ = 0.7.";
        QTest::newRow("awa2") << 85 << "40 seen and 10 unseen" << "Preset awa2: average pooling, γ = 0.7.";
        QTest::newRow("sun") << 102 << "645 seen and 72 unseen" << "Preset sun: average pooling, γ = 0.4.";
    }

    void thePresetsFitTheRealDatasets()
    {
        QFETCH(const int, attributes);
        QFETCH(const QString, classes);
        QFETCH(const QString, settings);
        const QString folder = sharedData(QString::fromUtf8(QTest::currentDataTag()));
        SKIP_WITHOUT(folder);
        const Scratch scratch;
        ImportOptions options = importOptions(scratch, folder, checkpointWith(attributes));
        options.calibrate = false;
        const ImportResult result = importModel(options, {});
        VERIFY_CONTAINS(summaryOf(result), classes);
        VERIFY_CONTAINS(summaryOf(result), settings);
        QCOMPARE(result.summary.size(), 3U);

        // xlsa17's att is the dataset's own values at unit length, in another order of classes. It keeps
        // AWA2's -1.
        const Matrix own = withUnitColumns(readDescribedDataset(folder, {}, {}).dataset.attributeValues);
        const Matrix& stored = result.model.classes.attributes;
        for (std::size_t index = 0; index < own.values.size(); ++index) {
            VERIFY_CLOSE(std::max(stored.values.at(index), 0.0F), own.values[index], 1e-4F);
        }
        QCOMPARE(std::ranges::min(stored.values),
                 static_cast<float>(std::ranges::min(readMatNumbers(folder + u"/att_splits.mat", "att"))));
    }
};

APN_TEST(TestCheckpointImport, QCoreApplication)
#include "test_checkpoint_import.moc"
