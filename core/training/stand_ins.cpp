#include "core/training/training_stages.h"

#include <format>

namespace apn {
namespace {

constexpr std::int64_t stepsPerGroup = 100;

/// Reports the fitting of one group's heads as that group's part of the stage.
Job groupJob(const Job& whole, std::int64_t group, std::int64_t groups)
{
    Job job = whole;
    job.onProgress = [=](const Progress& progress) {
        const std::int64_t half = stepsPerGroup / 2;
        const std::int64_t done =
            (progress.stage == stages::prototypes ? 0 : half) + (half * progress.done / progress.total);
        whole.onProgress({.stage = stages::standIns,
                          .done = (group * stepsPerGroup) + done,
                          .total = groups * stepsPerGroup});
    };
    return job;
}

} // namespace

std::vector<ScoredExample> scoreStandIns(Training& training, const HeadTrainer& trainer)
{
    constexpr std::size_t mostProbes = 1000; // of a group's training images
    const TrainingPlan& plan = training.setup.plan;
    const std::vector<bool>& seen = training.result.model.classes.seen;
    std::vector<ScoredExample> scored;
    if (std::ranges::count(seen, false) == 0) {
        return scored;
    }
    const std::int64_t groups = std::ssize(plan.standIns);
    for (std::int64_t group = 0; group < groups; ++group) {
        const auto standsIn = [&](const PlannedImage& image) {
            return image.role != Role::Ood && seen[image.classIndex] &&
                   std::ranges::binary_search(plan.standIns[group], image.classIndex);
        };
        const std::vector<Example> fitted = select(training.examples, [&](const PlannedImage& image) {
            return image.role == Role::Training && !standsIn(image);
        });
        const std::vector<Example> left = select(training.examples, standsIn);
        const ClassTable classes = classTable(plan, fitted);
        if (std::ranges::count(classes.seen, true) < 2 || left.empty()) {
            continue;
        }
        const Job job = groupJob(training.job, group, groups);
        const Heads heads = fitHeads(training, trainer, trainingSet(plan, classes, fitted),
                                     std::format("stand-ins-{}", group), job, [](const CurvePoint&) {});
        std::vector<Example> probes = evenly(withRole(left, Role::Training), mostProbes);
        std::ranges::copy_if(left, std::back_inserter(probes),
                             [](const Example& example) { return example.image.role != Role::Training; });
        const OutputSource outputs = outputsOfTrainer(trainer, heads, job);
        for (ScoredExample& example : scoreExamples(
                 probes, classes, referenceFrom(evenly(fitted, mostNeighbours), outputs), outputs)) {
            example.standsIn = true;
            scored.push_back(std::move(example));
        }
    }
    training.job.advance(
        {.stage = stages::standIns, .done = groups * stepsPerGroup, .total = groups * stepsPerGroup});
    return scored;
}

void tuneGamma(Training& training, std::span<const ScoredExample> scored)
{
    ClassTable& classes = training.result.model.classes;
    // Without an unseen class, γ would come off every class alike.
    if (training.options.gamma || std::ranges::count(classes.seen, false) == 0) {
        classes.gamma = training.options.gamma.value_or(0);
        return;
    }
    const Role validation = validationRole(training.examples);
    std::vector<Trial> trials;
    for (const ScoredExample& example : scored) {
        if (example.standsIn || example.image.role == validation) {
            trials.push_back(example.trial);
        }
    }
    if (std::ranges::all_of(trials, &Trial::isOfSeenClass) ||
        std::ranges::none_of(trials, &Trial::isOfSeenClass)) {
        training.job.onNotice(
            "There are too few classes or images to choose γ. It is 0, which favours the seen classes.");
        return;
    }
    classes.gamma = chooseGamma(trials);
    training.result.standInAccuracy = zeroShotAccuracy(trials, classes.gamma);
}

} // namespace apn
