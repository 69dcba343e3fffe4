#include "core/training/discovery.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/unused_name.h"
#include "core/datasets/name_matching.h"
#include "core/model_files/classifiers.h"
#include "core/training/refitting.h"

#include <format>
#include <ranges>
#include <set>

namespace apn {
namespace {

/// Gives each of a class's prototypes the patches that match it best in that class's training images.
void choosePatches(Model& model, const Study& study, std::size_t label, const Job& job)
{
    constexpr std::size_t patchCount = 3;
    struct Match
    {
        float cosine = 0;
        const Example* example = nullptr;
        Point centre;
    };
    const std::vector<std::size_t> own(model.classes.traits[label].begin(),
                                       model.classes.traits[label].end());
    const std::vector<Example> examples = select(study.examples(), [&](const PlannedImage& image) {
        return image.role == Role::Training && image.classIndex == label;
    });
    std::vector<std::vector<Match>> matches(own.size());
    study.outputs(
        {.prototypes = rowsAt(model.heads.prototypes, own), .pooling = Pooling::Peak},
        job)(examples, stages::discovery, [&](const Example& example, const ClassifierOutput& output) {
        for (std::size_t row = 0; row < own.size(); ++row) {
            matches[row].push_back(
                {.cosine = output.attributeScores[row], .example = &example, .centre = output.peakOf(row)});
        }
    });
    for (std::size_t row = 0; row < own.size(); ++row) {
        std::ranges::stable_sort(matches[row], std::greater(), &Match::cosine);
        for (const Match& match : matches[row] | std::views::take(patchCount)) {
            model.notes[own[row]].patches.push_back(study.patch(*match.example, match.centre));
        }
    }
}

void requireEveryClassRead(const Model& model, const Study& study, const TrainingOptions& options)
{
    std::set<std::string> lost(model.classes.names.begin(), model.classes.names.end());
    for (const Example& example : withRole(study.examples(), Role::Training)) {
        lost.erase(model.classes.names[example.image.classIndex]);
    }
    if (!lost.empty()) {
        throw Error(options.datasets.front().toStdString(),
                    "no training image of these classes can be read: " +
                        listed(std::vector(lost.begin(), lost.end())),
                    "Make them readable, or remove their folders.");
    }
}

} // namespace

void thinOut(std::vector<PlannedImage>& images, std::size_t mostTraining)
{
    thinRole(images, Role::Training, mostTraining, 10);
    thinRole(images, Role::Calibration, mostTraining / 2, 2);
}

void fitPlanToDiscovery(TrainingPlan& plan, const Job& job)
{
    constexpr std::ptrdiff_t enoughToCalibrate = 100;
    const bool validated =
        std::ranges::count(plan.images, Role::Validation, &PlannedImage::role) >= enoughToCalibrate;
    std::vector<std::size_t> places(plan.classNames.size(), noPlace);
    for (PlannedImage& image : plan.images) {
        image.role = image.role == Role::Calibration && validated ? Role::Training : image.role;
        image.role = image.role == Role::Validation ? Role::Calibration : image.role;
        places[image.classIndex] = image.role == Role::Training ? 0 : places[image.classIndex];
    }
    std::vector<std::string> lacking;
    for (std::size_t index = 0; const std::string& name : std::exchange(plan.classNames, {})) {
        if (std::size_t& place = places[index++]; place == noPlace) {
            lacking.push_back(name);
        } else {
            place = plan.classNames.size();
            plan.classNames.push_back(name);
        }
    }
    if (!lacking.empty()) {
        job.onNotice("These classes have no training images, and are left out: " + listed(lacking) + ".");
    }
    for (std::vector<PlannedImage>* images : {&plan.images, &plan.testImages}) {
        std::ranges::for_each(*images,
                              [&](PlannedImage& image) { image.classIndex = places[image.classIndex]; });
        std::erase_if(*images, [](const PlannedImage& image) { return image.classIndex == noPlace; });
    }
    thinToDiscover(plan.images, job);
}

void thinToDiscover(std::vector<PlannedImage>& images, const Job& job)
{
    const std::size_t all = images.size();
    thinOut(images, mostImagesToDiscover);
    if (images.size() < all) {
        job.onNotice(std::format("{} images are more than memory should hold, so {} of them are used.", all,
                                 images.size()));
    }
}

LabelledImages labelledImages(std::span<const Example> examples)
{
    LabelledImages set{.images = numbersOf(examples)};
    for (const Example& example : examples) {
        set.labels.push_back(static_cast<std::int64_t>(example.image.classIndex));
    }
    return set;
}

void discoverPrototypes(Model& model, const Study& study, std::uint64_t seed, const Job& job)
{
    const LabelledImages training = labelledImages(withRole(study.examples(), Role::Training));
    if (std::set(training.labels.begin(), training.labels.end()).size() < 2) {
        throw Error({}, "fewer than two classes have readable training images",
                    "Check that the images are in place.");
    }
    auto [prototypes, labels] = study.features().discover(training, seed, job);
    model.heads.prototypes = std::move(prototypes);
    model.classes.traits.resize(model.classes.names.size());
    std::set<std::string> taken;
    for (const std::int64_t label : labels) {
        std::vector<std::int32_t>& traits = model.classes.traits[label];
        traits.push_back(static_cast<std::int32_t>(model.notes.size()));
        model.notes.push_back({.origin = Origin::Discovered, .ofClass = label});
        model.attributeNames.push_back(
            unusedName(std::format("{} {}", classWords(model.classes.names[label]), traits.size()),
                       [&](const std::string& name) { return !taken.insert(name).second; }));
    }
    for (std::size_t label = 0; label < model.classes.names.size(); ++label) {
        choosePatches(model, study, label, job);
    }
}

std::string discoveryInWords(const Model& model, const Study& study)
{
    return std::format("Discovered {} prototypes in {} images of {} classes.", model.notes.size(),
                       withRole(study.examples(), Role::Training).size(),
                       std::ranges::count_if(model.classes.traits, std::not_fn(std::ranges::empty)));
}

TrainingResult trainByDiscovery(const TrainingOptions& options, const TrainingSetup& setup,
                                BackboneChoice backbone, const Job& job)
{
    const TrainingPlan& plan = setup.plan;
    TrainingResult result{
        .model = {.name = options.name,
                  .preprocessing = backbone.preprocessing,
                  .heads = {.pooling = Pooling::Peak},
                  .classes = {.names = plan.classNames, .seen = std::vector(plan.classNames.size(), true)},
                  .hubBackbone = backbone.hubFile,
                  .embeddedBackbone = std::move(backbone.weights),
                  .record = {.knowsTraining = true}}};
    Model& model = result.model;
    const std::unique_ptr<Classifier> classifier = borrowedClassifier(model, options.device, job);
    Study study(model, classifier->runner(), options.device, plan.images.size());
    study.read(plan.images, job);
    requireEveryClassRead(model, study, options);
    result.refusedImages = plan.images.size() - study.examples().size();
    result.trainingImages = withRole(study.examples(), Role::Training).size();
    discoverPrototypes(model, study, options.seed, job);
    if (model.hubBackbone) {
        model.embeddedBackbone.clear();
    }
    addToRecord(model.record, study.examples());
    model.record.reserved = setAsideImages(plan, job);
    result.summary =
        refit(model, study, {.falseRejection = options.falseRejection, .oodNames = setup.oodNames}, job)
            .summary;
    result.summary.insert(result.summary.begin(), discoveryInWords(model, study));
    return result;
}

} // namespace apn
