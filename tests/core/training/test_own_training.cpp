#include "core/files/file_io.h"
#include "core/images/overlay.h"
#include "core/model_files/classifiers.h"
#include "core/training/training.h"
#include "core/weights/safetensors.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

TrainingOptions optionsFor(const Scratch& scratch, const Weights& backbone = colourBackbone())
{
    return {.datasets = {writeOwnDataset(scratch)},
            .backbone = scratch.write(u"backbone.safetensors"_s, serializeSafetensors({.tensors = backbone})),
            .statePath = trainingStatePath(scratch.path(u"m.safetensors"_s))};
}

/// Two classes of ten images, since a step back through even a narrow network takes a while.
TrainingOptions tuningOptions(const Scratch& scratch, Recipe recipe)
{
    TrainingOptions options = optionsFor(scratch, narrowResNet(18));
    for (const QString& name : {u"blue"_s, u"yellow"_s, u"magenta"_s}) {
        QDir(scratch.path(u"own/" + name)).removeRecursively();
    }
    for (const QString& name : {u"own/red"_s, u"own/green"_s}) {
        for (const QFileInfo& file : QDir(scratch.path(name)).entryInfoList(QDir::Files).sliced(10)) {
            QFile::remove(file.filePath());
        }
    }
    options.recipe = recipe;
    options.fineTune = true;
    options.preset = recipe == Recipe::Published ? "awa2" : "";
    options.epochs = 4;
    options.batchSize = 5;
    return options;
}

struct Watched
{
    TrainingResult result;
    std::vector<CurvePoint> curve;
    std::vector<std::string> stages;
};

/// Stops at the `report`-th progress report of `stopStage`, if there is one.
Watched watch(TrainingOptions options, const std::string& stopStage = {}, int report = 0)
{
    Watched watched;
    std::stop_source stop;
    options.onCurvePoint = [&](const CurvePoint& point) { watched.curve.push_back(point); };
    watched.result =
        train(options, {.stop = stop.get_token(), .onProgress = [&](const Progress& progress) {
                            if (watched.stages.empty() || watched.stages.back() != progress.stage) {
                                watched.stages.push_back(progress.stage);
                            }
                            if (progress.stage == stopStage && --report == 0) {
                                stop.request_stop();
                            }
                        }});
    return watched;
}

} // namespace

class TestOwnTraining : public QObject
{
    Q_OBJECT

private slots:
    void doesWhatThePreviewSays()
    {
        const Scratch scratch;
        const TrainingOptions options = optionsFor(scratch);
        const TrainingPreview preview = previewTraining(options);
        QCOMPARE(preview.text(),
                 "Class folders: 5 seen classes and 1 unseen, with 3 attributes. 75 images for "
                 "training, 10 for validation and 25 for calibration; 15 are kept for testing.");
        QCOMPARE(preview.unseenClasses, std::vector<std::string>{"cyan"});
        QVERIFY(preview.warnings.empty() && !QFile::exists(options.statePath));

        const auto [result, curve, stages] = watch(options);
        QCOMPARE(stages, preview.stages);
        QCOMPARE(result.trainingImages, 75U);
        QCOMPARE(result.heldOut.size(), 15U);
        for (const HeldOutImage& image : result.heldOut) {
            QCOMPARE(QFileInfo(image.path).dir().dirName().toStdString(), image.className);
        }
        QCOMPARE(std::ranges::count(result.model.calibration.value_or(ThresholdData()).heldOut, true,
                                    &CalibrationScores::correct),
                 25);
        QCOMPARE(curve.at(9).stage, stages::prototypes);
        QCOMPARE_LT(curve[9].trainingLoss, curve[0].trainingLoss);
        QCOMPARE_LT(curve[9].validationLoss.value_or(INFINITY), curve[0].validationLoss.value_or(0));
        QCOMPARE(curve.back().stage, stages::classHead);
        QCOMPARE(curve.back().validationAccuracy, 1.0);
    }

    void leavesOutTheHeldOutImagesThatItDoesNotNeed()
    {
        const Scratch scratch;
        TrainingOptions options = optionsFor(scratch);
        options.oodFolders = {scratch.path(u"ood"_s)};
        for (int index = 0; index < 20'010; ++index) { // of which every second one counts
            scratch.write(u"ood/%1.jpg"_s.arg(index), "not read");
        }
        const TrainingPreview preview = previewTraining(options);
        QCOMPARE(preview.warnings.size(), 1U);
        QVERIFY(preview.warnings.front().ends_with("so 5 are not used."));
        QCOMPARE(preview.calibrationImages, 25U);
    }

    void partPointsDrawThePeaksToTheirParts()
    {
        // Each image shows its colour twice, in two shades, and only one of them is the part.
        const Scratch scratch;
        TrainingOptions options = optionsFor(scratch);
        const auto photoOf = [](bool isRed) {
            RgbImage photo =
                patchImage({.width = 256, .height = 256}, {16, 16, 32, 32}, isRed ? red : green, 0);
            for (int pixel = 0; pixel < 32 * 32; ++pixel) {
                std::ranges::copy(isRed ? Rgb{255, 0, 128} : Rgb{0, 255, 128},
                                  &photo.pixels[photo.offset(208 + (pixel % 32), 208 + (pixel / 32))]);
            }
            return photo;
        };
        scratch.write(u"two/attributes.csv"_s, "class,spot::red,spot::green\nred,1,0\ngreen,0,1");
        options.datasets = {scratch.path(u"two"_s)};
        options.restart = true;
        for (const auto& [place, cell] : {std::pair{32, 0U}, {224, 6U}}) {
            QString points = u"path,part,x,y\n"_s;
            for (int index = 0; index < 10; ++index) {
                const QString name = u"%1/%2.png"_s.arg(index < 5 ? u"red" : u"green").arg(index);
                scratch.write(u"two/" + name, photoOf(index < 5));
                points += u"%1,spot,%2,%2\n"_s.arg(name).arg(place);
            }
            scratch.write(u"two/part_points.csv"_s, points.toUtf8());
            QCOMPARE(previewTraining(options).imagesWithParts,
                     10U); // copies are never held out from each other
            const auto classifier = openClassifier(std::make_shared<const Model>(train(options, {}).model));
            const Cell peak = classifier->explain(photoOf(true)).attributes[0].peak;
            QCOMPARE((std::array{peak.row, peak.column}), (std::array<std::size_t, 2>{cell, cell}));
        }
    }

    void onlyAModelWithPartPointsFollowsItsSubject()
    {
        const Scratch scratch;
        TrainingOptions options = optionsFor(scratch);
        options.datasets = {writeColourFolders(scratch, u"two"_s, {40, 40})};
        options.restart = true;
        scratch.write(u"two/attributes.csv"_s, "class,spot::red,spot::green\nred,1,0\ngreen,0,1");
        QVERIFY(!train(options, {}).model.subjectLevel);
        QString points = u"path,part,x,y\n"_s;
        for (int index = 10; index < 40; ++index) {
            points += u"red/%1.png,spot,32,32\n"_s.arg(index);
        }
        scratch.write(u"two/part_points.csv"_s, points.toUtf8());
        const Model model = train(options, {}).model;
        QVERIFY(model.subjectLevel && model.recalibration && model.recalibration->leastFit);
        options.crop.choice = CropChoice::Centre;
        QVERIFY(!train(options, {}).model.subjectLevel);
    }

    void takesAGivenGamma()
    {
        const Scratch scratch;
        TrainingOptions options = optionsFor(scratch);
        options.gamma = 0.123;
        const TrainingPreview preview = previewTraining(options);
        const Watched watched = watch(options);
        QCOMPARE(watched.result.model.classes.gamma, 0.123);
        QCOMPARE(watched.stages, preview.stages);
    }

    void usesTheUsersSplitAndWarnsOfTooFewImages()
    {
        const Scratch scratch;
        for (const QString& name :
             u"train/a/1 train/a/2 train/b/1 val/a/1 val/b/1 val/b/2 test/c/1"_s.split(u' ')) {
            scratch.write(name + u".png", name.toUtf8());
        }
        scratch.write(u"t.csv"_s, "class,x,y\na,1,0\nb,0,1\nc,1,0");
        QString notices;
        const TrainingPreview preview = previewTraining({.datasets = {scratch.path()}}, noting(notices));
        QCOMPARE((std::array{preview.trainingImages, preview.validationImages, preview.calibrationImages,
                             preview.testImages}),
                 (std::array<std::size_t, 4>{3, 3, 0, 1}));
        QCOMPARE(preview.warnings.size(), 3U);
        VERIFY_CONTAINS(notices, u"too few to hold any out: a, b.");
        VERIFY_CONTAINS(notices, u"0 calibration images are too few to set τ");
        VERIFY_CONTAINS(notices, u"cannot tell them apart: a and c.");
    }

    void resumesToTheSameModel()
    {
        const Scratch scratch;
        const TrainingOptions options = optionsFor(scratch);
        scratch.write(u"own/blue/00.png"_s, "spoilt");
        const Watched whole = watch(options);
        discardTrainingState(options.statePath);
        QVERIFY(!QFile::exists(options.statePath));

        QVERIFY_THROWS_EXCEPTION(Cancelled, watch(options, stages::features, 3));
        QCOMPARE(previewTraining(options).saved, SavedTraining::Resumable);
        QVERIFY_THROWS_EXCEPTION(Cancelled, watch(options, stages::classHead, 1));
        const Watched resumed = watch(options);
        QCOMPARE(resumed.stages, (std::vector<std::string>{stages::classHead, stages::standIns}));
        QCOMPARE(resumed.result.model, whole.result.model);
        QCOMPARE(resumed.result.refusedImages, 1U);
        QCOMPARE(resumed.curve, whole.curve);
    }

    void neverUsesOrLosesAnotherTrainingsState()
    {
        const Scratch scratch;
        TrainingOptions options = optionsFor(scratch);
        QVERIFY_THROWS_EXCEPTION(Cancelled, watch(options, stages::features, 1));
        const auto refusal = [&] { return errorOf([&] { train(options, {}); }); };
        options.seed = 1;
        QCOMPARE(previewTraining(options).saved, SavedTraining::Other);
        VERIFY_CONTAINS(refusal(), u"an unfinished training with other options");
        options.seed = 0;
        QCOMPARE(previewTraining(options).saved, SavedTraining::Resumable);

        writeFile(options.statePath + u"/images-0.safetensors", "spoilt");
        VERIFY_CONTAINS(refusal(), u"this training state is damaged");
        scratch.write(u"own/red/24.png"_s, RgbImage::black({.width = 9, .height = 9}));
        VERIFY_CONTAINS(refusal(), u"other options, images");
        const QString label = options.statePath + u"/training-state.json";
        writeFile(label, readFile(label, 1 << 20).replace("version\":2", "version\":9"));
        VERIFY_CONTAINS(refusal(), u"another format version");
        options.restart = true;
        QCOMPARE(refusal(), QString());

        options.statePath = scratch.path(u"own"_s);
        VERIFY_CONTAINS(refusal(), u"cannot be kept here");
        QVERIFY(QFile::exists(scratch.path(u"own/attributes.csv"_s)));
    }

    void fineTunesAndResumes_data()
    {
        QTest::addColumn<Recipe>("recipe");
        QTest::newRow("standard") << Recipe::Standard;
        QTest::newRow("published") << Recipe::Published;
    }

    void fineTunesAndResumes()
    {
        QFETCH(const Recipe, recipe);
        const Scratch scratch;
        const TrainingOptions options = tuningOptions(scratch, recipe);
        const Watched whole = watch(options);
        const Model& model = whole.result.model;
        const Weights start = narrowResNet(18);
        for (const char* name : {"conv1.weight", "layer1.1.conv2.weight", "layer1.0.bn1.bias"}) {
            QCOMPARE(model.embeddedBackbone.at(name), start.at(name));
        }
        for (const char* name :
             {"layer2.0.conv1.weight", "layer3.0.downsample.0.weight", "layer4.1.bn2.bias"}) {
            QCOMPARE_NE(model.embeddedBackbone.at(name), start.at(name));
        }
        QCOMPARE(model.embeddedBackbone.at("bn1.running_mean") == start.at("bn1.running_mean"),
                 recipe == Recipe::Standard);
        const CurvePoint& first = *std::ranges::find(whole.curve, stages::fineTuning, &CurvePoint::stage);
        QCOMPARE(whole.curve.back().step, 12);
        QCOMPARE_LT(whole.curve.back().validationLoss.value_or(INFINITY), first.validationLoss.value_or(0));

        // In the middle of an epoch, and then where it stops between a step and its validation.
        discardTrainingState(options.statePath);
        QVERIFY_THROWS_EXCEPTION(Cancelled, watch(options, stages::fineTuning, 4));
        QVERIFY_THROWS_EXCEPTION(Cancelled, watch(options, stages::fineTuning, 5));
        const Watched resumed = watch(options);
        QCOMPARE(resumed.result.model, model);
        QCOMPARE(resumed.curve, whole.curve);
    }

    void thePublishedRecipeNeedsAPreset()
    {
        const Scratch scratch;
        TrainingOptions options = optionsFor(scratch);
        options.recipe = Recipe::Published;
        VERIFY_CONTAINS(errorOf([&] { previewTraining(options); }),
                        u"no preset of the published recipe has 3 attributes");
    }
};

APN_TEST(TestOwnTraining, QCoreApplication)
#include "test_own_training.moc"
