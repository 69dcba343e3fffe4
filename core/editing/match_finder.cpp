#include "core/editing/match_finder.h"

#include <cmath>
#include <random>

namespace apn {
namespace {

struct Candidate
{
    Example example;
    double confidence = 0;
    Point peak;
};

FoundMatches chosenAmong(std::vector<Candidate> candidates, const Study& study)
{
    constexpr std::size_t shown = 8;
    FoundMatches found{.searched = study.examples().size()};
    if (candidates.empty()) {
        return found;
    }
    const auto take = [&](std::vector<FoundMatch>& matches) {
        const std::span<const Candidate> first = batchAt(candidates, 0, shown);
        for (const auto& [example, confidence, peak] : first) {
            matches.push_back({.pointing = {.path = example.image.path, .at = example.crop.toPhoto(peak)},
                               .confidence = confidence,
                               .patch = study.patch(example, peak)});
        }
        candidates.erase(candidates.begin(), candidates.begin() + std::ssize(first));
    };
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::confidence);
    const double halfway = (candidates.front().confidence + candidates[candidates.size() / 2].confidence) / 2;
    take(found.best);
    std::ranges::stable_sort(
        candidates, {}, [&](const Candidate& candidate) { return std::abs(candidate.confidence - halfway); });
    take(found.doubtful);
    return found;
}

} // namespace

MatchFinder::MatchFinder(const Model& model, const QStringList& paths, BatchRunner network,
                         const Device& device)
    : m_study(model, std::move(network), device, paths.size())
{
    for (const QString& path : paths) {
        m_unread.push_back({.path = path});
    }
    std::ranges::shuffle(m_unread,
                         std::mt19937_64(m_unread.size())); // so that the first results are of all classes
}

void MatchFinder::search(const std::vector<float>& direction, const QStringList& marked,
                         const std::function<void(FoundMatches)>& onFound, const Job& job)
{
    constexpr std::size_t together = 8;
    constexpr std::size_t betweenResults = 64;
    const OutputSource outputs =
        m_study.outputs({.prototypes = {.rows = 1, .columns = direction.size(), .values = direction},
                         .pooling = Pooling::Peak},
                        job);
    std::vector<Candidate> candidates;
    for (std::size_t searched = 0;;) {
        outputs(std::span(m_study.examples()).subspan(searched), "",
                [&](const Example& example, const ClassifierOutput& output) {
                    if (!marked.contains(example.image.path)) {
                        candidates.push_back({.example = example,
                                              .confidence = (output.attributeScores.front() + 1) / 2,
                                              .peak = output.peakOf(0)});
                    }
                });
        searched = m_study.examples().size();
        onFound(chosenAmong(candidates, m_study));
        if (m_unread.empty()) {
            return;
        }
        while (!m_unread.empty() && m_study.examples().size() < searched + betweenResults) {
            job.throwIfStopped();
            const std::span<const PlannedImage> batch = batchAt(m_unread, 0, together);
            m_study.read(batch, {}, m_unread.size() - batch.size());
            m_unread.erase(m_unread.begin(), m_unread.begin() + std::ssize(batch));
        }
    }
}

} // namespace apn
