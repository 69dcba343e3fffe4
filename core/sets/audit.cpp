#include "core/sets/audit.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace apn {
namespace {

/// The attributes that the image's true class has; null if that is not known.
const std::vector<std::int32_t>* traitsOf(const ScoreSet& set, const ScoredImage& image)
{
    const Traits& traits = set.vocabulary.traits;
    const bool known = !set.ood && image.trueClass != noIndex && image.trueClass < std::ssize(traits);
    return known ? &traits[image.trueClass] : nullptr;
}

auto topAttributesOf(const ScoredImage& image)
{
    return image.topAttributes | std::views::filter([](std::int32_t index) { return index != noIndex; });
}

} // namespace

std::vector<Peak> peaksOf(const Explanation& explanation, const AttributeParts& parts,
                          std::span<const PartPoint> points)
{
    const CropGeometry& crop = explanation.crop;
    std::vector<Peak> peaks;
    for (const AttributeMatch& match : explanation.attributes) {
        const Point inCrop = explanation.peakInCrop(peaks.size());
        const Point inPhoto = crop.toPhoto(inCrop);
        Peak peak{.confidence = static_cast<float>(match.confidence),
                  .at = {.x = inPhoto.x / crop.x.photoLength, .y = inPhoto.y / crop.y.photoLength}};
        if (const std::optional<double> distance =
                distanceToPart(inCrop, parts[peaks.size()], points, crop)) {
            peak.onPart = *distance <= onPartDistance ? Correctness::Right : Correctness::Wrong;
        }
        peaks.push_back(peak);
    }
    return peaks;
}

void Audit::setTau(std::optional<double> tau)
{
    std::size_t outside = 0;
    for (const PrototypeAudit& prototype : prototypes) {
        outside += prototype.ofOod.size();
    }
    for (PrototypeAudit& prototype : prototypes) {
        const ScoreDistribution& own = prototype.ofOod;
        prototype.letsOodThrough =
            tau ? Rate{.hits = own.size() - own.rejectedCount(*tau), .count = outside} : Rate();
    }
}

std::optional<double> Audit::margin() const
{
    return topTrueShuffled ? std::optional(topTrue.share().value_or(0) - *topTrueShuffled) : std::nullopt;
}

std::optional<double> Audit::topWithoutPart() const
{
    return topOnPart.count == 0 ? std::nullopt
                                : Rate{.hits = topCount - topOnPart.count, .count = topCount}.share();
}

Auditor::Auditor(std::shared_ptr<const Analysis> analysis, std::optional<double> tau)
    : m_audit{.analysis = std::move(analysis)}
{
    const RankedImages& ranking = *m_audit.analysis->ranking;
    std::map<std::string_view, std::size_t> places;
    for (const std::string& name : ranking.attributes) {
        places.emplace(name, places.size());
        m_audit.prototypes.push_back({.name = name});
    }
    for (const ScoreSet& set : ranking.sets) {
        std::ranges::transform(set.vocabulary.attributes, std::back_inserter(m_places.emplace_back()),
                               [&](const std::string& name) { return places.at(name); });
    }
    std::size_t inside = 0;
    std::vector<std::vector<double>> outside(m_audit.prototypes.size());
    for (const RankedRow* entry : m_audit.analysis->counted) {
        if (entry->topAttribute == noIndex) {
            continue;
        }
        PrototypeAudit& supplier = m_audit.prototypes[entry->topAttribute];
        if (!ranking.sets[entry->set].ood) {
            ++inside;
            ++supplier.supplies.hits;
            m_audit.topCount += std::ranges::distance(topAttributesOf(*entry->image));
        } else {
            outside[entry->topAttribute].push_back(entry->image->confidence);
        }
    }
    for (std::size_t index = 0; PrototypeAudit& prototype : m_audit.prototypes) {
        prototype.supplies.count = inside;
        prototype.ofOod = ScoreDistribution(std::move(outside[index++]));
    }
    m_audit.setTau(tau);
    addTruth();
}

void Auditor::addTruth()
{
    const RankedImages& ranking = *m_audit.analysis->ranking;
    std::vector<double> named(ranking.attributes.size());
    std::vector<double> had(ranking.attributes.size());
    double images = 0;
    for (const RankedRow* entry : m_audit.analysis->counted) {
        const std::vector<std::int32_t>* traits = traitsOf(ranking.sets[entry->set], *entry->image);
        if (traits == nullptr || entry->topAttribute == noIndex) {
            continue;
        }
        const std::vector<std::size_t>& places = m_places[entry->set];
        ++images;
        for (const std::int32_t attribute : *traits) {
            ++had[places[attribute]];
        }
        for (const std::int32_t attribute : topAttributesOf(*entry->image)) {
            ++named[places[attribute]];
            m_audit.topTrue.add(std::ranges::count(*traits, attribute) > 0);
        }
        m_audit.prototypes[entry->topAttribute].trueOfClass.add(
            std::ranges::count(*traits, entry->image->topAttributes.front()) > 0);
    }
    if (images > 0) {
        m_audit.topTrueShuffled = std::inner_product(named.begin(), named.end(), had.begin(), 0.0) /
                                  (images * static_cast<double>(m_audit.topTrue.count));
    }
}

void Auditor::addPeaks(const RankedRow& entry, std::span<const Peak> peaks)
{
    const bool inside = !m_audit.analysis->ranking->sets[entry.set].ood;
    const auto judge = [inside](Rate& rate, const Peak& peak) {
        if (inside && peak.onPart != Correctness::Unknown) {
            rate.add(peak.onPart == Correctness::Right);
        }
    };
    for (const std::int32_t attribute : topAttributesOf(*entry.image)) {
        judge(m_audit.topOnPart, peaks[attribute]);
    }
    for (std::size_t attribute = 0; attribute < peaks.size(); ++attribute) {
        const Peak& peak = peaks[attribute];
        PrototypeAudit& prototype = m_audit.prototypes[m_places[entry.set][attribute]];
        judge(prototype.onPart, peak);
        std::vector<Patch>& patches = prototype.patches;
        if (patches.size() < mostPatches || peak.confidence > patches.back().peak.confidence) {
            const auto place =
                std::ranges::upper_bound(patches, peak.confidence, std::greater(),
                                         [](const Patch& patch) { return patch.peak.confidence; });
            patches.insert(place, {.entry = &entry, .peak = peak});
            patches.resize(std::min(patches.size(), mostPatches));
        }
    }
}

void sortBySupply(Audit& audit)
{
    std::ranges::stable_sort(audit.prototypes, std::greater(),
                             [](const PrototypeAudit& one) { return one.supplies.hits; });
}

} // namespace apn
