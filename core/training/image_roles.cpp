#include "core/training/image_roles.h"

#include "core/files/fingerprints.h"
#include "core/layouts/near_copies.h"

#include <QSet>

#include <algorithm>
#include <format>
#include <random>
#include <ranges>

namespace apn {
namespace {

using Roles = std::vector<std::optional<Role>>;
/// The places of the images that can be trained on or held out, by class. No two have the same bytes.
using ImagePool = std::vector<std::vector<std::size_t>>;

void noticeOfCopies(const Dataset& dataset, std::string_view what, std::size_t count, const Job& job)
{
    if (count > 0) {
        job.onNotice(std::format("{}: {}: {}.", dataset.source.toStdString(), what, count));
    }
}

/// By an image's place among the shuffled ones of its class.
Role roleAt(std::size_t place, bool needsValidation, bool needsTest)
{
    if (place % 5 == 4) {
        return Role::Calibration;
    }
    if (needsTest && place % 10 == 1) {
        return Role::Test;
    }
    return needsValidation && place % 10 == 5 ? Role::Validation : Role::Training;
}

/// Takes their role from the validation and test images whose bytes have one already.
void dropCopies(Roles& roles, std::span<const qsizetype> originals, QHash<qsizetype, std::size_t>& deciding)
{
    for (const Role role : {Role::Validation, Role::Test}) {
        for (std::size_t index = 0; index < roles.size(); ++index) {
            if (roles[index] == role &&
                deciding.tryEmplace(originals[index], index).iterator.value() != index) {
                roles[index].reset();
            }
        }
    }
}

/// How many of these images each group has.
QHash<qsizetype, std::size_t> sizesOfGroups(auto&& places, std::span<const qsizetype> groups)
{
    QHash<qsizetype, std::size_t> sizes;
    for (const std::size_t index : places) {
        ++sizes[groups[index]];
    }
    return sizes;
}

/// The dataset's own test split is what others report on, so it and the training images both stay whole.
void checkOwnSplit(const Dataset& dataset, const ImagePool& pool, std::span<const qsizetype> groups,
                   Roles& roles, const Job& job)
{
    // A validation image's group gets an entry of 0 here, if it has none.
    QHash<qsizetype, std::size_t> used = sizesOfGroups(pool | std::views::join, groups);
    std::size_t leftOut = 0;
    for (std::size_t index = 0; index < roles.size(); ++index) {
        if (roles[index] == Role::Validation && used[groups[index]] > 0) {
            roles[index].reset();
            ++leftOut;
        }
    }
    noticeOfCopies(dataset, "validation images that are near copies of training images are left out", leftOut,
                   job);
    std::size_t flattering = 0;
    for (std::size_t index = 0; index < roles.size(); ++index) {
        flattering += static_cast<std::size_t>(roles[index] == Role::Test && used.contains(groups[index]));
    }
    noticeOfCopies(dataset,
                   "test images that are near copies of training or validation images stay in its test "
                   "split, and may flatter the results",
                   flattering, job);
}

/// Training for the groups that have over a fifth of a class, as a fixed camera's frames may. Held out, they
/// would leave too little to learn from.
QHash<qsizetype, Role> rolesOfLargeGroups(const Dataset& dataset, const ImagePool& pool,
                                          std::span<const qsizetype> groups, const Job& job)
{
    const QHash<qsizetype, std::size_t> sizes = sizesOfGroups(pool | std::views::join, groups);
    QHash<qsizetype, Role> roles;
    std::size_t grouped = 0;
    std::size_t large = 0;
    for (const std::vector<std::size_t>& ofClass : pool) {
        const QHash<qsizetype, std::size_t> shares = sizesOfGroups(ofClass, groups);
        for (const auto [group, share] : shares.asKeyValueRange()) {
            grouped += sizes[group] > 1 ? share : 0;
            if (sizes[group] > 1 && 5 * share > ofClass.size() && !roles.contains(group)) {
                roles.insert(group, Role::Training);
                large += sizes[group];
            }
        }
    }
    noticeOfCopies(dataset, "images that have near copies are trained on or held out together with them",
                   grouped - large, job);
    noticeOfCopies(dataset, "images whose near copies are too many to hold out are all trained on", large,
                   job);
    return roles;
}

/// For each image, `originals` has the first one with its bytes, and `groups` its first near copy.
Roles rolesOfFirst(const Dataset& dataset, std::span<const qsizetype> originals,
                   std::span<const qsizetype> groups, const HoldOut& holdOut, const Job& job)
{
    const std::vector<DatasetImage>& images = dataset.images;
    Roles roles(images.size());
    ImagePool byClass(dataset.classNames.size());
    // For each set of copies, the one that decides: a training image, if there is one.
    QHash<qsizetype, std::size_t> deciding;
    for (std::size_t index = 0; index < images.size(); ++index) {
        const Split split = images[index].split;
        if (split == Split::Test || (holdOut.ownData && split == Split::Validation)) {
            roles[index] = split == Split::Test ? Role::Test : Role::Validation;
        } else if (isTrainable(split) && !deciding.contains(originals[index])) {
            deciding.insert(originals[index], index);
            byClass[images[index].classIndex].push_back(index);
        }
    }
    dropCopies(roles, originals, deciding);
    checkOwnSplit(dataset, byClass, groups, roles, job);

    const bool needsValidation =
        holdOut.ownData && holdOut.setsAsideValidation && std::ranges::count(roles, Role::Validation) == 0;
    const bool needsTest = holdOut.setsAsideTestImages && std::ranges::count(roles, Role::Test) == 0;
    QHash<qsizetype, Role> ofGroup = rolesOfLargeGroups(dataset, byClass, groups, job);
    std::mt19937_64 random(holdOut.seed);
    for (std::vector<std::size_t>& ofClass : byClass) {
        std::ranges::shuffle(ofClass, random);
        for (std::size_t place = 0; const std::size_t index : ofClass) {
            if (!ofGroup.contains(groups[index])) {
                ofGroup.insert(groups[index], roleAt(place++, needsValidation, needsTest));
            }
            roles[index] = ofGroup.value(groups[index]);
        }
    }
    for (std::size_t index = 0; index < images.size(); ++index) {
        const Split split = images[index].split;
        if (!roles[index] && (holdOut.ownData ? split == Split::Train : isTrainable(split)) &&
            roles[deciding.value(originals[index])] == Role::Training) {
            roles[index] = Role::Training;
        }
    }
    return roles;
}

/// Photographs that another dataset may have its own version of.
class NameList
{
public:
    void add(const DatasetImage& image, const Dataset& dataset)
    {
        m_names.insert(image.name);
        m_prints.insert(dataset.published ? namePrint(image.name, true) : 0);
    }

    bool contains(const DatasetImage& image, const Dataset& dataset) const
    {
        const Fingerprint print = m_names.isEmpty() ? 0 : namePrint(image.name, dataset.published);
        return m_names.contains(image.name) || (print != 0 && m_prints.contains(print));
    }

private:
    QSet<QString> m_names;
    QSet<Fingerprint> m_prints;
};

/// Those that are listed and absent too, since another dataset may have them.
NameList testNames(std::span<const Dataset> datasets)
{
    NameList names;
    for (const Dataset& dataset : datasets) {
        for (const DatasetImage& image :
             std::array{std::span(dataset.images), std::span(dataset.absent)} | std::views::join) {
            if (image.split == Split::Test) {
                names.add(image, dataset);
            }
        }
    }
    return names;
}

} // namespace

ImageRoles chooseRoles(std::span<const Dataset> datasets, const HoldOut& holdOut, const Job& job)
{
    QStringList paths;
    for (const Dataset& dataset : datasets) {
        std::ranges::transform(dataset.images, std::back_inserter(paths), &DatasetImage::path);
    }
    const std::vector<qsizetype> originals = firstWithSameBytes(paths, job);
    const std::vector<qsizetype> groups =
        holdOut.joinsNearCopies ? firstNearCopies(paths, originals, job) : originals;
    const Dataset& first = datasets.front();
    ImageRoles roles{rolesOfFirst(first, originals, groups, holdOut, job)};

    NameList barred = testNames(datasets);
    QSet<qsizetype> barredGroups;
    for (std::size_t index = 0; index < first.images.size(); ++index) {
        std::optional<Role>& role = roles.front()[index];
        if (role != Role::Test && barred.contains(first.images[index], first)) {
            role.reset(); // another dataset tests on it
        }
    }
    for (std::size_t index = 0; index < first.images.size(); ++index) {
        if (roles.front()[index].value_or(Role::Training) != Role::Training) {
            barred.add(first.images[index], first);
            barredGroups.insert(groups[index]);
        }
    }
    for (std::size_t place = first.images.size(); const Dataset& dataset : datasets.subspan(1)) {
        Roles& own = roles.emplace_back();
        std::size_t leftOut = 0;
        for (const DatasetImage& image : dataset.images) {
            const bool free = !barredGroups.contains(groups[place++]) && !barred.contains(image, dataset);
            own.push_back(free && isTrainable(image.split) ? std::optional(Role::Training) : std::nullopt);
            leftOut += static_cast<std::size_t>(!free && isTrainable(image.split));
        }
        noticeOfCopies(dataset,
                       "images that have the name of a held-out image, or are a copy of one, are left out",
                       leftOut, job);
    }
    return roles;
}

} // namespace apn
