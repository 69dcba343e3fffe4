#include "core/images/decode.h"
#include "core/layouts/described_dataset.h"
#include "core/model_files/classifiers.h"
#include "core/network/fitting/head_trainer.h"
#include "core/stats/threshold.h"
#include "core/training/training.h"
#include "core/training/training_plan.h"
#include "tests/core/network/comparing.h"
#include "tests/support/fake_hub.h"
#include "tests/support/test_main.h"
#include "tests/support/toy_dataset.h"
#include "tests/support/toy_model.h"

#include <QDir>

#include <cmath>

using namespace apn;
using namespace apn::test;
using namespace Qt::StringLiterals;

namespace {

TrainingOptions optionsFor(const QString& dataset)
{
    return {.datasets = {dataset}, .backbone = u"toys/colour-net"_s, .name = "Toy"};
}

} // namespace

class TestTraining : public QObject
{
    Q_OBJECT

private slots:
    void holdsOutAFifthOfTheFirstDatasetOnly()
    {
        const Scratch scratch;
        const std::vector datasets{readDescribedDataset(writeToyDataset(scratch, u"one"_s), {}, {}).dataset,
                                   readDescribedDataset(writeToyDataset(scratch, u"two"_s), {}, {}).dataset};
        const TrainingPlan plan = planTraining(datasets, {});
        QCOMPARE(plan.classNames, datasets[0].classNames);
        QCOMPARE(plan.standIns, (std::vector<std::vector<std::size_t>>{{0, 4}, {1}, {2}, {3}}));
        QCOMPARE(std::ranges::count(plan.images, Role::Calibration, &PlannedImage::role), 25);
        // The second dataset's versions of the held-out photographs stay out too.
        QCOMPARE(plan.images.size(), 125U + 100U);
        for (const PlannedImage& image : plan.images) {
            QVERIFY(image.role == Role::Training || image.path.contains(u"/one/"));
        }
    }

    void joinsClassesAndAttributesByName()
    {
        const Matrix values{.rows = 2, .columns = 2, .values = {0.1F, 0.2F, 0.3F, 0.4F}};
        std::vector<Dataset> datasets{
            {.classNames = {"a", "b"}, .attributeNames = {"x", "y"}, .attributeValues = values},
            {.classNames = {"c", "a"},
             .images = {{.name = u"1"_s, .classIndex = 0, .split = Split::Train},
                        {.name = u"2"_s, .classIndex = 1, .split = Split::Train}},
             .attributeNames = {"y", "x"},
             .attributeValues = values}};
        const TrainingPlan plan = planTraining(datasets, {});
        QCOMPARE(plan.classNames, (std::vector<std::string>{"a", "b", "c"}));
        QCOMPARE(plan.attributeValues.values, (std::vector{0.1F, 0.2F, 0.3F, 0.3F, 0.4F, 0.1F}));
        QCOMPARE(plan.images[0].classIndex, 2U);
        QCOMPARE(plan.images[1].classIndex, 0U);

        datasets[1].attributeNames[0] = "z";
        VERIFY_CONTAINS(errorOf([&] { planTraining(datasets, {}); }), u"its attributes are not those of");
    }

    void learnsSeenAndUnseenClasses()
    {
        const FakeHub hub;
        const Scratch scratch;
        TrainingOptions options = optionsFor(writeToyDataset(scratch));
        for (const QString& name : {u"1"_s, u"2"_s, u"3"_s}) {
            scratch.write(u"walls/%1.png"_s.arg(name), RgbImage::black({.width = 9, .height = 9}));
        }
        options.oodFolders = {scratch.path(u"walls/"_s)};
        const TrainingResult result = train(options, {});
        const Model& model = result.model;
        QCOMPARE(result.trainingImages, 100U);
        QCOMPARE(model.hubBackbone, hub.file());
        QCOMPARE(model.classes.seen, (std::vector{true, true, true, true, true, false}));

        const ThresholdData calibration = model.calibration.value_or(ThresholdData());
        QCOMPARE(calibration.heldOut.size(), 25U);
        QCOMPARE(calibration.tau, distributionOf(calibration.heldOut).ascending()[0]);
        QCOMPARE(calibration.ood.at(0).name, "walls");
        QCOMPARE(calibration.ood.at(0).images.size(), 2U);
        QCOMPARE(calibration.ood.at(0).images.back().confidence, 0.5);
        // Every seen class stands in once, with its 25 images.
        QCOMPARE(calibration.standIns.size(), 25U);
        const ClassSetRule sets = model.recalibration.value_or(Recalibration()).classSets;
        QCOMPARE(sets.seen.size(), 25U);
        QCOMPARE(sets.unseen.size(), 125U);
        QCOMPARE(model.reference.value_or(Reference()).neighbours.rows, 100U);
        QVERIFY(calibration.heldOut[0].scores[Score::Neighbour] <
                calibration.ood.at(0).images[0].scores[Score::Neighbour]);

        const auto classifier = openClassifier(std::make_shared<Model>(model));
        const Dataset dataset = readDescribedDataset(options.datasets[0], {}, {}).dataset;
        for (const DatasetImage& image : dataset.images) {
            if (image.name.endsWith(u"29.png")) {
                const Explanation explanation = classifier->explain(readImage(image.path));
                QCOMPARE(explanation.predictedClass(), image.classIndex);
                QCOMPARE(dataset.attributeValues.at(explanation.attributeRanking[0], image.classIndex), 1.0F);
            }
        }
        // The stored scores are those that the finished model gives.
        const TrainingPlan plan = planTraining({&dataset, 1}, {.seed = options.seed});
        const QString firstHeldOut =
            std::ranges::find(plan.images, Role::Calibration, &PlannedImage::role)->path;
        VERIFY_CLOSE(classifier->explain(readImage(firstHeldOut)).confidence(),
                     calibration.heldOut[0].confidence, 1e-3);
    }

    void dependsOnTheSeedAndOnNoTestImage()
    {
        const FakeHub hub;
        const Scratch scratch;
        TrainingOptions options = optionsFor(writeToyDataset(scratch));
        const Model model = train(options, {}).model;
        const Dataset listed = readDescribedDataset(options.datasets[0], {}, {}).dataset;
        for (const DatasetImage& image : listed.images) {
            if (image.split == Split::Test) {
                scratch.write(u"toy/CUB_200_2011/images/" + image.name, "spoilt");
            }
        }
        const TrainingResult again = train(options, {});
        QCOMPARE(again.refusedImages, 0U);
        QCOMPARE(again.model, model);
        options.seed = 1;
        QCOMPARE_NE(train(options, {}).model.heads, model.heads);
    }

    void leavesOutUnreadableImagesAndSaysWhenTooFewAreHeldOut()
    {
        const FakeHub hub;
        const Scratch scratch;
        TrainingOptions options = optionsFor(writeToyDataset(scratch));
        options.falseRejection = 0.01;
        options.backbone = scratch.write(u"backbone.safetensors"_s, hub.bytes());
        scratch.write(u"toy/CUB_200_2011/images/005.Magenta/24.jpg"_s, "spoilt");
        QString notices;
        const TrainingResult result = train(options, noting(notices));
        QCOMPARE(result.refusedImages, 1U);
        VERIFY_CONTAINS(notices, u"24.jpg: this is not an image. It is left out.");
        VERIFY_CONTAINS(notices, u"too few to set τ");
        QVERIFY(!result.model.calibration);
        QCOMPARE(result.model.embeddedBackbone, colourBackbone());
    }

    void featuresOnDiskGiveTheSameHeads()
    {
        constexpr std::int64_t images = 70;
        constexpr std::size_t tooManyForMemory = 17'000'000;
        Array features{.shape = {images, 2, 2, 4}, .values = std::vector<float>(images * 16)};
        std::ranges::generate(features.values,
                              [step = 0]() mutable { return std::sin(static_cast<float>(++step)); });
        const Matrix values{.rows = 2, .columns = 2, .values = {1, 0, 0, 1}};
        TrainingSet set{.classes = {.attributeValues = values, .classAttributes = values}};
        for (std::int64_t image = 0; image < images; ++image) {
            set.training.images.push_back(image);
            set.training.labels.push_back(image % 2);
        }
        const Scratch scratch;
        const auto fitted = [&](std::size_t capacity, const QString& folder) {
            HeadTrainer trainer({}, capacity, folder.toStdString());
            trainer.addFeatures(features);
            const auto ignore = [](const CurvePoint&) {};
            return trainer.fitClassWeights(set, trainer.fitPrototypes(set, 0, {}, ignore), {}, ignore).values;
        };
        QCOMPARE(fitted(tooManyForMemory, scratch.path()), fitted(images, scratch.path()));
        QCOMPARE(fitted(tooManyForMemory, scratch.path(u"absent"_s)), fitted(images, scratch.path()));
        QVERIFY(QDir(scratch.path()).isEmpty(QDir::Files | QDir::Hidden));
        VERIFY_CONTAINS(errorOf([&] { fitted(10 * tooManyForMemory, scratch.path(u"absent"_s)); }),
                        u"features cannot be kept here");
    }

    void theClassHeadIsTheSameFromSeveralBlocksOfImages()
    {
        constexpr std::int64_t images = 70;
        constexpr std::size_t classes = 16'384; // so many that a block has 256 images
        const auto wave = [step = 0]() mutable { return std::sin(static_cast<float>(++step)); };
        Array features{.shape = {images, 2, 2, 4}, .values = std::vector<float>(images * 16)};
        Matrix values = Matrix::zeros(3, classes);
        Matrix prototypes = Matrix::zeros(3, 4);
        for (std::vector<float>* numbers : {&features.values, &values.values, &prototypes.values}) {
            std::ranges::generate(*numbers, wave);
        }
        HeadTrainer trainer({}, images);
        trainer.addFeatures(features);
        const auto fitted = [&](std::int64_t repeats) {
            TrainingSet set{.classes = {.attributeValues = values, .classAttributes = values}};
            for (std::int64_t image = 0; image < repeats * images; ++image) {
                set.training.images.push_back(image % images);
                set.training.labels.push_back(image % images % 5);
            }
            set.validation = set.training;
            CurvePoint last;
            const Matrix weights =
                trainer.fitClassWeights(set, prototypes, {}, [&](const CurvePoint& point) { last = point; });
            return std::pair(weights.values, last);
        };
        const auto [once, pointOfOnce] = fitted(1);
        const auto [often, point] = fitted(5);
        const double largest =
            std::abs(std::ranges::max(once, {}, [](float value) { return std::abs(value); }));
        QCOMPARE_GT(largest, 0.01);
        QCOMPARE_LT(largestDifference(often, once), largest / 100);
        VERIFY_CLOSE(point.trainingLoss, pointOfOnce.trainingLoss, 1e-4);
        VERIFY_CLOSE(point.validationLoss.value_or(0), point.trainingLoss, 1e-6);
    }

    void stopsWhenAsked()
    {
        const FakeHub hub;
        const Scratch scratch;
        std::stop_source stop;
        const Job job{.stop = stop.get_token(), .onProgress = [&](const Progress& progress) {
                          if (progress.stage == "Fitting the prototypes") {
                              stop.request_stop();
                          }
                      }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, train(optionsFor(writeToyDataset(scratch)), job));
    }
};

APN_TEST(TestTraining, QCoreApplication)
#include "test_training.moc"
