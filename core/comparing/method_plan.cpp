#include "core/comparing/method_plan.h"

#include "core/base/error.h"
#include "core/base/unused_name.h"
#include "core/datasets/archive_cache.h"
#include "core/files/image_files.h"
#include "core/images/sample_depth.h"
#include "core/runs/score_source.h"
#include "core/training/discovery.h"

#include <format>
#include <random>

namespace apn {
namespace {

std::size_t countOfKnown(std::span<const PlannedImage> images, Role role, const std::vector<bool>& known)
{
    return std::ranges::count_if(
        images, [&](const PlannedImage& image) { return image.role == role && known[image.classIndex]; });
}

void addToReportOn(TrainingPlan& plan, std::span<const PlannedImage> images, const std::string& what,
                   const Job& job)
{
    constexpr std::size_t mostImages = 10'000;
    if (images.size() > mostImages) {
        job.onNotice(
            std::format("Of the {} {}, {} are used, at even steps.", images.size(), what, mostImages));
    }
    std::ranges::move(evenly(images, mostImages), std::back_inserter(plan.images));
}

void addOodSet(const QString& path, TrainingPlan& plan, MethodResults& results, const Job& job)
{
    const QString folder = unpacked(path, job);
    const QStringList paths = imagesUnder(folder, job);
    settleSampleDepth(paths, job);
    std::vector<PlannedImage> images;
    for (const QString& image : paths) {
        images.push_back({.path = image, .classIndex = results.oodNames.size(), .role = Role::Ood});
    }
    // The names become those of columns and of files, in which letter case may not count.
    results.oodNames.push_back(unusedName(setNameFor(folder), [&](const std::string& name) {
        const auto isSame = [&](const std::string& other) {
            return QString::fromStdString(name).compare(QString::fromStdString(other), Qt::CaseInsensitive) ==
                   0;
        };
        return isSame(results.dataset) || isSame(MethodResults::leftOutName) ||
               std::ranges::any_of(results.oodNames, isSame);
    }));
    addToReportOn(plan, images, "images of " + results.oodNames.back(), job);
}

} // namespace

TrainingPlan planComparison(const TrainingOptions& options, MethodResults& results, const Job& job)
{
    TrainingOptions withoutOod = options;
    withoutOod.oodFolders.clear(); // a training would take half of each
    TrainingSetup setup = setUpTraining(withoutOod, job);
    TrainingPlan plan = std::move(setup.plan);
    results.dataset = setNameFor(unpacked(options.datasets.front(), job));
    results.classes = plan.classNames;
    results.hasAttributes = !plan.attributeNames.empty();
    results.edits = setup.edits;

    for (PlannedImage& image : plan.images) {
        image.role = image.role == Role::Validation ? Role::Calibration : image.role;
    }
    if (results.hasAttributes) { // for discovery it is done
        thinToDiscover(plan.images, job);
    }
    addToReportOn(plan, plan.testImages, "test images", job);
    trainedClasses(plan.images, plan.classNames.size(), options);
    for (const QString& folder : options.oodFolders) {
        addOodSet(folder, plan, results, job);
    }
    return plan;
}

std::vector<bool> trainedClasses(std::span<const PlannedImage> images, std::size_t classes,
                                 const TrainingOptions& options)
{
    std::vector<bool> trained(classes);
    for (const PlannedImage& image : images) {
        if (image.role == Role::Training) {
            trained[image.classIndex] = true;
        }
    }
    requireTwoClasses(trained, options);
    const std::size_t validation = countOfKnown(images, Role::Calibration, trained);
    const std::size_t test = countOfKnown(images, Role::Test, trained);
    if (std::min(validation, test) < fewestToCompare) {
        throw Error(
            options.datasets.front().toStdString(),
            std::format("it has {} validation and {} test images, but a comparison needs {} of each",
                        validation, test, fewestToCompare),
            "Without a split of its own, a fifth of each class is for validation and a tenth for testing.");
    }
    return trained;
}

std::vector<std::vector<bool>> withQuartersLeftOut(std::span<const PlannedImage> images,
                                                   const std::vector<bool>& trained,
                                                   const MethodOptions& options)
{
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < trained.size(); ++index) {
        if (trained[index]) {
            order.push_back(index);
        }
    }
    std::ranges::shuffle(order, std::mt19937_64(options.training.seed));
    const std::size_t quarter = std::max<std::size_t>(order.size() / 4, 1);
    std::vector rounds(options.seeds, trained);
    for (std::size_t next = 0; std::vector<bool>& known : rounds) {
        for (std::size_t count = 0; count < quarter; ++count) {
            known[order[next++ % order.size()]] = false;
        }
        const std::size_t test = countOfKnown(images, Role::Test, known);
        if (order.size() - quarter < 2 || test == 0 || test == countOfKnown(images, Role::Test, trained) ||
            countOfKnown(images, Role::Calibration, known) < fewestToCompare) {
            return {};
        }
    }
    return rounds;
}

} // namespace apn
