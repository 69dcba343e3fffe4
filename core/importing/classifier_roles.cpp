#include "core/importing/classifier_roles.h"

#include "core/datasets/name_matching.h"
#include "core/files/fingerprints.h"
#include "core/importing/import_calibration.h"
#include "core/training/discovery.h"
#include "core/training/image_roles.h"

#include <format>
#include <set>

namespace apn {
namespace {

using Roles = std::vector<std::optional<Role>>;

/// The validation images calibrate or, where there are none beside the test images, every second of those.
Roles rolesBySplit(const Dataset& dataset, const ImageRecord& record, bool calibrates, const Job& job)
{
    const bool validated =
        !dataset.published && std::ranges::count(dataset.images, Split::Validation, &DatasetImage::split) > 0;
    Roles roles;
    std::set<Fingerprint> held;
    std::size_t tests = 0;
    for (const DatasetImage& image : dataset.images) {
        job.throwIfStopped();
        std::optional<Role>& role = roles.emplace_back();
        if (image.split == Split::Train || (image.split == Split::Validation && !validated)) {
            role = Role::Training;
        } else if (const Fingerprint print = contentPrint(contentHash(image.path));
                   image.split != Split::None && !record.trained.contains({.content = print}) &&
                   (print == 0 || held.insert(print).second)) {
            role = calibrates && (validated ? image.split == Split::Validation : tests++ % 2 == 0)
                       ? Role::Calibration
                       : Role::Test;
        }
    }
    return roles;
}

/// Takes out the images of other classes, and returns the places of the dataset's classes among the
/// classifier's.
std::vector<std::size_t> keepKnown(Dataset& dataset, std::span<const std::string> classNames, const Job& job)
{
    const std::vector<std::size_t> places = placesOf(dataset.classNames, classNames);
    std::vector<std::string> unknown;
    for (std::size_t index = 0; index < places.size(); ++index) {
        if (places[index] == noPlace) {
            unknown.push_back(dataset.classNames[index]);
        }
    }
    if (places.size() - unknown.size() < 2) {
        throw Error(dataset.source.toStdString(),
                    std::format("fewer than two of its classes ({}) are among the classifier's ({})",
                                listed(dataset.classNames, 3), listed(classNames, 3)),
                    "Name the folders as the classifier does, or list your names in the order of its outputs "
                    "and give that file as --classes.");
    }
    if (!unknown.empty()) {
        job.onNotice("The classifier does not have these classes, so their images are left out: " +
                     listed(unknown) + ".");
    }
    std::erase_if(dataset.images,
                  [&](const DatasetImage& image) { return places[image.classIndex] == noPlace; });
    return places;
}

} // namespace

ClassifierPlan planImport(Dataset dataset, std::span<const std::string> classNames,
                          const ImportOptions& options, const Job& job)
{
    const TrainedOn trainedOn = options.classifier.trainedOn;
    const bool hasTraining =
        dataset.hasOwnSplit && std::ranges::count(dataset.images, Split::Train, &DatasetImage::split) > 0;
    if (trainedOn == TrainedOn::TrainingSplit && !hasTraining) {
        throw TrainingImagesUnknown(
            dataset.source.toStdString(),
            "it has no train folder, so it is not known which of its images trained the classifier",
            "Did they? Answer with --trained-on none or --trained-on all, or put the images into train and "
            "val.");
    }
    ClassifierPlan plan;
    if (trainedOn == TrainedOn::All || !hasTraining) {
        std::ranges::for_each(dataset.images, [](DatasetImage& image) { image.split = Split::Train; });
    }
    if (trainedOn != TrainedOn::None) {
        plan.record = recordOfTraining(dataset, job);
    }
    const std::vector<std::size_t> places = keepKnown(dataset, classNames, job);
    const Roles roles =
        trainedOn == TrainedOn::None
            ? chooseRoles({&dataset, 1}, {.ownData = !dataset.published, .setsAsideValidation = false}, job)
                  .front()
            : rolesBySplit(dataset, plan.record, options.calibrate, job);
    std::vector<ImagePrint> reserved;
    for (std::size_t index = 0; const DatasetImage& image : dataset.images) {
        const std::optional<Role> role = roles[index++];
        const std::size_t label = places[image.classIndex];
        if (role == Role::Test || (role && role != Role::Training && !options.calibrate)) {
            plan.heldOut.push_back({.path = image.path, .className = classNames[label]});
            reserved.push_back(
                {.content = image.split == Split::Test ? 0 : contentPrint(contentHash(image.path))});
        } else if (role) {
            plan.images.push_back({.path = image.path,
                                   .classIndex = label,
                                   .role = role == Role::Training ? Role::Training : Role::Calibration,
                                   .print = {.name = dataset.published ? namePrint(image.name, true) : 0}});
        }
    }
    plan.record.reserved.add(reserved);
    thinOut(plan.images, mostImagesToImport);
    if (!plan.heldOut.empty()) {
        plan.remarks.push_back(
            std::format("Report results on the {} images that had no say in the model, which are the ones "
                        "that count when the dataset is opened or evaluated.",
                        plan.heldOut.size()));
    }
    return plan;
}

} // namespace apn
