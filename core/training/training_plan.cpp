#include "core/training/training_plan.h"

#include "core/datasets/name_matching.h"
#include "core/files/file_io.h"
#include "core/files/fingerprints.h"
#include "core/layouts/described_dataset.h"
#include "core/training/image_roles.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

std::size_t indexOf(const std::vector<std::string>& names, const std::string& name)
{
    return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
}

/// A class that several datasets have keeps the first one's values. Returns the places of each dataset's
/// classes.
std::vector<std::vector<std::size_t>> joinClasses(std::span<const Dataset> datasets, TrainingPlan& plan)
{
    std::vector<std::vector<std::size_t>> places;
    plan.attributeNames = datasets.front().attributeNames;
    std::vector<std::vector<float>> columns;
    for (const Dataset& dataset : datasets) {
        if (!std::ranges::is_permutation(dataset.attributeNames, plan.attributeNames)) {
            throw fileError(dataset.source,
                            u"its attributes are not those of %1"_s.arg(datasets.front().source));
        }
        std::vector<std::size_t>& own = places.emplace_back(placesOf(dataset.classNames, plan.classNames));
        const std::vector<std::size_t> rows = placesOf(plan.attributeNames, dataset.attributeNames);
        for (std::size_t index = 0; index < dataset.classNames.size(); ++index) {
            if (own[index] != noPlace) {
                continue;
            }
            own[index] = plan.classNames.size();
            plan.classNames.push_back(dataset.classNames[index]);
            std::vector<float>& column = columns.emplace_back();
            for (const std::size_t row : rows) {
                column.push_back(dataset.attributeValues.at(row, index));
            }
        }
    }
    plan.attributeValues = Matrix::zeros(plan.attributeNames.size(), columns.size());
    for (std::size_t index = 0; index < columns.size(); ++index) {
        for (std::size_t attribute = 0; attribute < plan.attributeNames.size(); ++attribute) {
            plan.attributeValues.at(attribute, index) = columns[index][attribute];
        }
    }
    return places;
}

/// Neighbours in a list of classes tend to be alike, so they go to different groups.
std::vector<std::vector<std::size_t>> chooseStandIns(const Dataset& dataset)
{
    constexpr std::size_t mostGroups = 4;
    std::set<std::size_t> trainable;
    for (const DatasetImage& image : dataset.images) {
        if (isTrainable(image.split)) {
            trainable.insert(image.classIndex);
        }
    }
    std::vector<std::vector<std::size_t>> groups(std::min(mostGroups, trainable.size()));
    for (std::size_t place = 0; const std::size_t index : trainable) {
        groups[place++ % groups.size()].push_back(index);
    }
    return groups;
}

/// With the plan's numbers for the parts, which it adds where they are new.
std::vector<PartPoint> pointsOf(const DatasetImage& image, const PartPoints& parts, TrainingPlan& plan)
{
    std::vector<PartPoint> points = parts.byImage.value(image.name);
    for (PartPoint& point : points) {
        const std::string& name = parts.names[point.part];
        point.part = indexOf(plan.partNames, name);
        if (point.part == plan.partNames.size()) {
            plan.partNames.push_back(name);
        }
    }
    return points;
}

} // namespace

TrainingPlan planTraining(std::span<const Dataset> datasets, const HoldOut& holdOut, const Job& job)
{
    TrainingPlan plan;
    const std::vector<std::vector<std::size_t>> places = joinClasses(datasets, plan);
    // The first dataset's classes come first in the plan, so its class numbers hold there.
    plan.standIns = chooseStandIns(datasets.front());

    const ImageRoles roles = chooseRoles(datasets, holdOut, job);
    for (std::size_t number = 0; number < datasets.size(); ++number) {
        const Dataset& dataset = datasets[number];
        const PartPoints parts = readPartPoints(dataset);
        for (std::size_t index = 0; const DatasetImage& image : dataset.images) {
            const std::optional<Role> role = roles[number][index++];
            if (!role) {
                continue;
            }
            const bool test = role == Role::Test;
            plan.testImagesSetAside = plan.testImagesSetAside || (test && image.split != Split::Test);
            (test ? plan.testImages : plan.images)
                .push_back({.path = image.path,
                            .classIndex = places[number][image.classIndex],
                            .role = *role,
                            .points = test ? std::vector<PartPoint>() : pointsOf(image, parts, plan),
                            .print = {.name = dataset.published ? namePrint(image.name, true) : 0}});
        }
    }
    return plan;
}

void thinRole(std::vector<PlannedImage>& images, Role role, std::size_t most, std::size_t fewest)
{
    std::map<std::size_t, std::size_t> sizes;
    for (const PlannedImage& image : images) {
        sizes[image.classIndex] += image.role == role ? 1 : 0;
    }
    const auto totalWith = [&](std::size_t limit) {
        return std::transform_reduce(sizes.begin(), sizes.end(), std::size_t{0}, std::plus(),
                                     [&](const auto& size) { return std::min(size.second, limit); });
    };
    const std::size_t all = totalWith(SIZE_MAX);
    std::size_t limit = fewest;
    while (limit < most && totalWith(limit + 1) <= most) {
        ++limit;
    }
    std::map<std::size_t, std::size_t> places;
    std::vector<PlannedImage> kept;
    for (PlannedImage& image : images) {
        const std::size_t size = sizes[image.classIndex];
        // τ and the chance must see the classes in their own proportions.
        const std::size_t wanted =
            role == Role::Training ? limit : std::max(fewest, size * most / std::max<std::size_t>(all, 1));
        if (image.role != role || size <= wanted || places[image.classIndex]++ * wanted % size < wanted) {
            kept.push_back(std::move(image));
        }
    }
    images = std::move(kept);
}

ImageSet setAsideImages(const TrainingPlan& plan, const Job& job)
{
    std::vector<Fingerprint> prints;
    for (const PlannedImage& image :
         plan.testImagesSetAside ? plan.testImages : std::vector<PlannedImage>()) {
        job.throwIfStopped();
        prints.insert(prints.end(), {contentPrint(contentHash(image.path)), image.print.name});
    }
    return ImageSet(std::move(prints));
}

Matrix classAttributeMatrix(const Matrix& attributeValues, const std::vector<bool>& seen)
{
    // The roots give weight to attributes that only some of a class's images show, which tell much about it.
    Matrix matrix = attributeValues;
    std::ranges::transform(matrix.values, matrix.values.begin(),
                           [](float value) { return std::sqrt(value); });
    matrix = withUnitColumns(matrix);
    const auto seenCount = static_cast<float>(std::ranges::count(seen, true));
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        float mean = 0;
        for (std::size_t column = 0; column < matrix.columns; ++column) {
            mean += seen[column] ? matrix.at(row, column) / seenCount : 0;
        }
        for (std::size_t column = 0; column < matrix.columns; ++column) {
            matrix.at(row, column) -= mean;
        }
    }
    return withUnitColumns(matrix);
}

} // namespace apn
