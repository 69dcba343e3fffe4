#include "core/training/image_roles.h"

#include "core/files/fingerprints.h"

#include <QSet>

#include <algorithm>
#include <format>
#include <random>
#include <ranges>

namespace apn {
namespace {

using Roles = std::vector<std::optional<Role>>;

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

/// `originals` has, for each image, the first one with its bytes.
Roles rolesOfFirst(const Dataset& dataset, std::span<const qsizetype> originals, const HoldOut& holdOut)
{
    const std::vector<DatasetImage>& images = dataset.images;
    Roles roles(images.size());
    std::vector<std::vector<std::size_t>> byClass(dataset.classNames.size());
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

    const bool needsValidation =
        holdOut.ownData && holdOut.setsAsideValidation && std::ranges::count(roles, Role::Validation) == 0;
    const bool needsTest = holdOut.setsAsideTestImages && std::ranges::count(roles, Role::Test) == 0;
    std::mt19937_64 random(holdOut.seed);
    for (std::vector<std::size_t>& ofClass : byClass) {
        std::ranges::shuffle(ofClass, random);
        for (std::size_t place = 0; place < ofClass.size(); ++place) {
            roles[ofClass[place]] = roleAt(place, needsValidation, needsTest);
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
    const Dataset& first = datasets.front();
    ImageRoles roles{rolesOfFirst(first, originals, holdOut)};

    NameList barred = testNames(datasets);
    QSet<qsizetype> barredBytes;
    for (std::size_t index = 0; index < first.images.size(); ++index) {
        std::optional<Role>& role = roles.front()[index];
        if (role != Role::Test && barred.contains(first.images[index], first)) {
            role.reset(); // another dataset tests on it
        }
    }
    for (std::size_t index = 0; index < first.images.size(); ++index) {
        if (roles.front()[index].value_or(Role::Training) != Role::Training) {
            barred.add(first.images[index], first);
            barredBytes.insert(originals[index]);
        }
    }
    for (std::size_t place = first.images.size(); const Dataset& dataset : datasets.subspan(1)) {
        Roles& own = roles.emplace_back();
        std::size_t leftOut = 0;
        for (const DatasetImage& image : dataset.images) {
            const bool free = !barredBytes.contains(originals[place++]) && !barred.contains(image, dataset);
            own.push_back(free && isTrainable(image.split) ? std::optional(Role::Training) : std::nullopt);
            leftOut += static_cast<std::size_t>(!free && isTrainable(image.split));
        }
        if (leftOut > 0) {
            job.onNotice(std::format(
                "{}: images with the same name or the same bytes as a held-out image are left out: {}.",
                dataset.source.toStdString(), leftOut));
        }
    }
    return roles;
}

} // namespace apn
