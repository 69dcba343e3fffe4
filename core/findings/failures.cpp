#include "core/findings/failures.h"

#include "core/base/names.h"
#include "core/runs/run_file.h"

#include <format>

namespace apn {
namespace {

/// With each one's place among the analysis's labelled images. Throws Error unless all have peaks of one
/// model.
void forEachLabelled(const ScoredInput& input, const Job& job,
                     const std::function<void(std::size_t, std::span<const Peak>)>& visit)
{
    const Analysis& analysis = *input.analysis;
    const RankedImages& ranking = *analysis.ranking;
    const std::vector<std::string>& prototypes =
        ranking.sets[analysis.labelled.front()->set].vocabulary.attributes;
    std::size_t visited = 0;
    for (std::size_t set = 0; set < ranking.sets.size(); ++set) {
        std::vector<std::size_t> places; // by id, and from 1
        for (std::size_t place = 0; const RankedRow* entry : analysis.labelled) {
            if (++place; entry->set == set) {
                places.resize(std::max(places.size(), std::size_t{entry->id} + 1));
                places[entry->id] = place;
            }
        }
        if (places.empty() || input.sources[set].runPath.isEmpty() ||
            ranking.sets[set].vocabulary.attributes != prototypes) {
            continue;
        }
        RunFile(input.sources[set].runPath, RunFile::Mode::Read)
            .forEachPeaks([&](std::uint32_t id, std::span<const Peak> peaks) {
                job.throwIfStopped();
                if (id < places.size() && places[id] > 0 && peaks.size() == prototypes.size()) {
                    visit(places[id] - 1, peaks);
                    ++visited;
                }
            });
    }
    if (visited < analysis.labelled.size()) {
        throw Error(input.sources.front().path.toStdString(),
                    "these scores do not say how strong each prototype is",
                    "Give a dataset or a run, and score a run of the first release again.");
    }
}

} // namespace

Failures findFailures(const ScoredInput& input, const Job& job)
{
    const Analysis& analysis = *input.analysis;
    if (analysis.labelled.empty()) {
        throw Error({}, "this needs images with labels that the classifier knows, and there are none");
    }
    std::vector<Answer> answers;
    for (const RankedRow* entry : analysis.labelled) {
        const ScoreValues& scores = entry->image->scores;
        answers.push_back({.right = entry->correctness == Correctness::Right,
                           .chance = static_cast<float>(
                               scores[Score::Chance].value_or(scores[Score::ClassProbability].value_or(0))),
                           .trueClass = entry->trueClass,
                           .predictedClass = entry->predictedClass});
    }
    Failures failures{.prototypes =
                          analysis.ranking->sets[analysis.labelled.front()->set].vocabulary.attributes,
                      .images = answers.size()};
    if (failures.prototypes.empty()) {
        throw Error(input.sources.front().path.toStdString(), "these scores name no prototypes",
                    "Give a run or a dataset.");
    }
    std::vector<float> strengths(failures.prototypes.size());
    const StrengthReader read = [&](const auto& take) {
        forEachLabelled(input, job, [&](std::size_t place, std::span<const Peak> peaks) {
            std::ranges::transform(peaks, strengths.begin(), &Peak::confidence);
            take(place, strengths);
        });
    };
    failures.spots = findWeakSpots(answers, strengths.size(), read, job);
    return failures;
}

std::string inWords(const WeakSpot& spot, const Failures& failures)
{
    const std::string sure = spot.fault == WeakSpot::Fault::Overconfidence
                                 ? std::format(", though {:.0f}% sure,", 100 * spot.inside.meanChance)
                                 : "";
    return std::format("{:.0f}% right{} when “{}” is {}, {:.0f}% otherwise", 100 * spot.inside.accuracy, sure,
                       readableAttribute(failures.prototypes[spot.prototype]),
                       spot.strong ? "strong" : "weak", 100 * spot.outside.accuracy);
}

std::vector<Patch> imagesIn(const WeakSpot& spot, const ScoredInput& input, const Job& job)
{
    std::vector<Patch> images;
    forEachLabelled(input, job, [&](std::size_t place, std::span<const Peak> peaks) {
        if (spot.holds(peaks[spot.prototype].confidence)) {
            images.push_back({.entry = input.analysis->labelled[place], .peak = peaks[spot.prototype]});
        }
    });
    std::ranges::stable_sort(images, {}, [&](const Patch& patch) {
        return std::pair(patch.entry->correctness == Correctness::Right,
                         spot.strong ? -patch.peak.confidence : patch.peak.confidence);
    });
    return images;
}

} // namespace apn
