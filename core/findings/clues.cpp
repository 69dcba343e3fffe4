#include "core/findings/clues.h"

#include "core/runs/run_file.h"

#include <random>

namespace apn {
namespace {

constexpr std::size_t sampledOfClass = 48;
constexpr std::size_t sampledOfAll = 400;

/// Those with a weight above 0, the heaviest first. One that points at the same spot as a heavier one adds
/// little, so it goes behind the others.
std::vector<Clue> heaviest(std::vector<Clue> clues, std::size_t most)
{
    constexpr double sameSpot = 0.1;
    constexpr std::ptrdiff_t spreadOut = 3;
    std::erase_if(clues, [](const Clue& clue) { return !(clue.weight > 0); });
    std::ranges::stable_sort(clues, std::greater(), &Clue::weight);
    for (auto next = clues.begin(); next != clues.end() && next - clues.begin() < spreadOut; ++next) {
        const auto apart = std::find_if(next, clues.end(), [&](const Clue& clue) {
            return std::none_of(clues.begin(), next, [&](const Clue& earlier) {
                return earlier.entry == clue.entry &&
                       std::hypot(earlier.peak.at.x - clue.peak.at.x, earlier.peak.at.y - clue.peak.at.y) <
                           sameSpot;
            });
        });
        if (apart != clues.end()) {
            std::rotate(next, apart, apart + 1);
        }
    }
    clues.resize(std::min(most, clues.size()));
    return clues;
}

bool hasPeaks(const ScoredInput& input, const RankedRow& entry)
{
    return entry.readable && entry.predictedClass != noIndex && !input.sources[entry.set].runPath.isEmpty();
}

/// One image from each of equal stretches of the ranking, which spares a pass over all of it.
std::vector<const RankedRow*> sampleOfAll(const ScoredInput& input)
{
    const std::span rows(input.analysis->ranking->rows);
    std::vector<const RankedRow*> sample;
    for (std::size_t part = 0; part < sampledOfAll; ++part) {
        const std::size_t first = part * rows.size() / sampledOfAll;
        const auto stretch = rows.subspan(first, ((part + 1) * rows.size() / sampledOfAll) - first);
        const auto found =
            std::ranges::find_if(stretch, [&](const RankedRow& entry) { return hasPeaks(input, entry); });
        if (found != stretch.end()) {
            sample.push_back(&*found);
        }
    }
    return sample;
}

/// A reservoir sample of each class's images. A class without a label has those predicted as it.
std::vector<std::vector<const RankedRow*>> samplesOfClasses(const ScoredInput& input)
{
    const RankedImages& ranking = *input.analysis->ranking;
    const std::size_t classes = ranking.classes.size();
    std::vector<std::vector<const RankedRow*>> samples(2 * classes);
    std::vector<std::size_t> met(samples.size());
    std::minstd_rand random(ranking.rows.size()); // so the same images give the same clues
    const auto offer = [&](std::size_t group, const RankedRow& entry) {
        if (++met[group] <= sampledOfClass) {
            samples[group].push_back(&entry);
        } else if (const std::size_t place = random() % met[group]; place < sampledOfClass) {
            samples[group][place] = &entry;
        }
    };
    for (const RankedRow& entry : ranking.rows) {
        if (hasPeaks(input, entry)) {
            if (entry.trueClass != noIndex) {
                offer(entry.trueClass, entry);
            }
            offer(classes + entry.predictedClass, entry);
        }
    }
    for (std::size_t index = 0; index < classes; ++index) {
        if (samples[index].empty()) {
            samples[index].swap(samples[classes + index]);
        }
    }
    samples.resize(classes);
    return samples;
}

/// Within two classes. A part of the spread over all images keeps it above 0 for a class of one.
double spreadOf(const Profile& first, const Profile& second, const Profile& all, std::size_t prototype)
{
    return std::sqrt((first.variance[prototype] + second.variance[prototype] + all.variance[prototype]) / 3);
}

} // namespace

ClueFinder::ClueFinder(const ScoredInput& input)
    : m_input(&input)
    , m_runs(input.sources.size())
{
}

ClueFinder::~ClueFinder() = default;

const RunFile* ClueFinder::runOf(std::size_t set)
{
    if (const QString& path = m_input->sources[set].runPath; !m_runs[set] && !path.isEmpty()) {
        m_runs[set] = std::make_unique<RunFile>(path, RunFile::Mode::Read);
    }
    return m_runs[set].get();
}

std::vector<Peak> ClueFinder::peaksOf(const RankedRow& entry)
{
    std::vector<Peak> peaks;
    if (const RunFile* run = runOf(entry.set)) {
        run->forEachPeaks(
            [&](std::uint32_t, std::span<const Peak> found) { peaks.assign(found.begin(), found.end()); },
            std::span(&entry.id, 1));
    }
    // The file may have been replaced by another model's run since it was read.
    return peaks.size() == m_input->analysis->ranking->sets[entry.set].vocabulary.attributes.size()
               ? peaks
               : std::vector<Peak>();
}

const Profile& ClueFinder::profileOf(std::int32_t label)
{
    if (const auto known = m_profiles.find(label); known != m_profiles.end()) {
        return known->second;
    }
    if (label != noIndex && m_samples.empty()) {
        m_samples = samplesOfClasses(*m_input);
    }
    Profile profile;
    double count = 0;
    for (const RankedRow* entry : label == noIndex ? sampleOfAll(*m_input) : m_samples[label]) {
        const std::vector<Peak> peaks = peaksOf(*entry);
        if (count == 0) {
            profile = {.mean = std::vector<double>(peaks.size()),
                       .variance = std::vector<double>(peaks.size()),
                       .best = std::vector<Clue>(peaks.size())};
        }
        if (peaks.empty() || peaks.size() != profile.mean.size()) {
            continue;
        }
        ++count;
        for (std::size_t prototype = 0; prototype < peaks.size(); ++prototype) {
            const double step = peaks[prototype].confidence - profile.mean[prototype];
            profile.mean[prototype] += step / count;
            profile.variance[prototype] +=
                ((step * step * (count - 1) / count) - profile.variance[prototype]) / count;
            if (peaks[prototype].confidence >= profile.best[prototype].peak.confidence) {
                profile.best[prototype] = {.entry = entry, .prototype = prototype, .peak = peaks[prototype]};
            }
        }
    }
    return m_profiles[label] = std::move(profile);
}

std::vector<Clue> ClueFinder::shared(const RankedRow& entry, std::span<const Peak> other, std::size_t most)
{
    const std::vector<Peak> peaks = peaksOf(entry);
    const Profile& all = profileOf(noIndex);
    std::vector<Clue> clues;
    for (std::size_t prototype = 0; prototype < std::min({peaks.size(), other.size(), all.mean.size()});
         ++prototype) {
        const double lower = std::min(peaks[prototype].confidence, other[prototype].confidence);
        clues.push_back(
            {.entry = &entry,
             .prototype = prototype,
             .peak = peaks[prototype],
             .weight = (lower - all.mean[prototype]) / std::sqrt(all.variance[prototype] + 1e-12)});
    }
    return heaviest(std::move(clues), most);
}

std::vector<Clue> ClueFinder::tellingApart(std::int32_t wanted, std::int32_t other, std::size_t most)
{
    const Profile& own = profileOf(wanted);
    const Profile& rival = profileOf(other);
    const Profile& all = profileOf(noIndex);
    std::vector<Clue> clues;
    for (std::size_t prototype = 0;
         prototype < std::min({own.mean.size(), rival.mean.size(), all.mean.size()}); ++prototype) {
        clues.emplace_back(own.best[prototype]).weight =
            (own.mean[prototype] - rival.mean[prototype]) / (spreadOf(own, rival, all, prototype) + 1e-6);
    }
    return heaviest(std::move(clues), most);
}

std::vector<Clue> ClueFinder::speakingFor(const RankedRow& entry, std::int32_t wanted, std::int32_t other,
                                          std::size_t most)
{
    const std::vector<Peak> peaks = peaksOf(entry);
    std::vector<Clue> clues = tellingApart(wanted, other, peaks.size());
    std::erase_if(clues, [&](const Clue& clue) { return clue.prototype >= peaks.size(); });
    for (Clue& clue : clues) {
        // The log of the ratio of two normal densities of one spread.
        const std::size_t prototype = clue.prototype;
        const double between = (profileOf(wanted).mean[prototype] + profileOf(other).mean[prototype]) / 2;
        const double spread =
            spreadOf(profileOf(wanted), profileOf(other), profileOf(noIndex), prototype) + 1e-6;
        clue = {.entry = &entry,
                .prototype = prototype,
                .peak = peaks[prototype],
                .weight = clue.weight * (peaks[prototype].confidence - between) / spread};
    }
    return heaviest(std::move(clues), most);
}

const std::string& ClueFinder::nameOf(const Clue& clue) const
{
    return m_input->analysis->ranking->sets[clue.entry->set].vocabulary.attributes[clue.prototype];
}

} // namespace apn
