#include "core/comparing/method_comparison.h"

#include "core/base/error.h"
#include "core/comparing/method_rounds.h"
#include "core/model_files/backbone_choice.h"
#include "core/model_files/classifiers.h"

#include <format>

namespace apn {
namespace {

/// Reports all of its progress under one name.
Job asStage(const Job& whole, const std::string& stage)
{
    Job job = whole;
    job.onProgress = [=](const Progress& progress) {
        whole.onProgress({.stage = stage, .done = progress.done, .total = progress.total});
    };
    return job;
}

/// The features may all have come from the cache, so it runs on blank crops.
double secondsPerImage(Classifier& backbone, const Device& device)
{
    const int side = backbone.model().preprocessing.cropSide;
    const std::vector crops(2 * static_cast<std::size_t>(threadsOf(device)),
                            RgbImage::black({.width = side, .height = side}));
    backbone.run(crops, Detail::Features);
    QElapsedTimer timer;
    timer.start();
    backbone.run(crops, Detail::Features);
    return secondsEach(timer, crops.size());
}

void trainRounds(const MethodOptions& options, RoundTrainer& trainer, const std::vector<bool>& trained,
                 MethodResults& results, const Job& job)
{
    const std::uint64_t firstSeed = options.training.seed;
    const bool hasUnseen = std::ranges::any_of(results.images, [&](const PlannedImage& image) {
        return image.role == Role::Test && !trained[image.classIndex];
    });
    std::vector classesOfRounds(options.seeds, trained);
    if (!hasUnseen) {
        std::ranges::move(withQuartersLeftOut(results.images, trained, options),
                          std::back_inserter(classesOfRounds));
        if (classesOfRounds.size() == options.seeds) {
            job.onNotice("There are too few classes or images to leave some classes out of training.");
        }
    }
    results.settings = trainer.tune(trained, firstSeed, asStage(job, "Tuning the other methods"));
    for (std::size_t index = 0; index < classesOfRounds.size(); ++index) {
        job.advance({.stage = "Training the methods",
                     .done = static_cast<std::int64_t>(index),
                     .total = std::ssize(classesOfRounds)});
        (index < options.seeds ? results.rounds : results.withoutClasses)
            .push_back(trainer.train(classesOfRounds[index], results.settings,
                                     firstSeed + (index % options.seeds),
                                     {.stop = job.stop, .onNotice = job.onNotice}));
    }
    if (hasUnseen) {
        results.withoutClasses = results.rounds;
    }
    if (!results.withoutClasses.empty()) {
        results.oodNames.emplace_back(MethodResults::leftOutName);
    }
}

} // namespace

MethodResults compareMethods(const MethodOptions& options, const Job& job)
{
    const TrainingOptions& training = options.training;
    MethodResults results;
    const TrainingPlan plan = planComparison(training, results, job);
    BackboneChoice choice = chooseBackbone(training.chosenBackbone(), training.backbonePrefix, job);
    const Model network{.preprocessing = choice.preprocessing,
                        .heads = {.pooling = Pooling::Peak},
                        .hubBackbone = choice.hubFile,
                        .embeddedBackbone = std::move(choice.weights)};
    const std::unique_ptr<Classifier> backbone = borrowedClassifier(network, training.device, job);
    results.backbone = backbone->architecture();
    job.onNotice(std::format("Running {} on {}.", results.backbone, describe(training.device)));
    Study study(network, backbone->runner(), training.device, plan.images.size());
    study.read(plan.images, job);
    results.backboneSeconds = secondsPerImage(*backbone, training.device);
    results.refusedImages = plan.images.size() - study.examples().size();

    std::ranges::transform(study.examples(), std::back_inserter(results.images), &Example::image);
    const std::vector<bool> trained = trainedClasses(results.images, plan.classNames.size(), training);
    results.trainingImages =
        std::erase_if(results.images, [](const PlannedImage& image) { return image.role == Role::Training; });
    for (std::size_t set = 0; set < results.oodNames.size(); ++set) {
        if (std::ranges::none_of(results.images, [&](const PlannedImage& image) {
                return results.isInOodSet(image, set, {});
            })) {
            throw Error(training.oodFolders[static_cast<qsizetype>(set)].toStdString(),
                        "none of its images can be read");
        }
    }
    RoundTrainer trainer(plan, study, training.device, job);
    trainRounds(options, trainer, trained, results, job);
    return results;
}

} // namespace apn
