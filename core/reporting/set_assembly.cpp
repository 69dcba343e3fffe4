#include "core/reporting/set_assembly.h"

#include "core/base/unused_name.h"

#include <algorithm>

namespace apn {
namespace {

void addStoredSets(std::vector<ScoreSource>& sources, const ModelAtHand& atHand)
{
    constexpr std::uint32_t firstStoredId = 1U << 31U;
    const Model* model = atHand.model;
    if (model == nullptr || !model->calibration) {
        return;
    }
    const auto oodSets =
        std::ranges::count_if(sources, [](const ScoreSource& source) { return source.set.ood; });
    const std::array given{std::ssize(sources) - oodSets, oodSets};
    for (const ScoreSet& set : storedSets(*model->calibration, firstStoredId)) {
        if (given.at(set.ood ? 1 : 0) == 0 && set.size() > 0) {
            sources.push_back({.set = set,
                               .modelHash = atHand.hash,
                               .modelName = model->name,
                               .tau = model->tau(),
                               .recalibration = model->recalibration,
                               .followsSubject = model->subjectLevel.has_value()});
        }
    }
}

void nameApart(std::vector<ScoreSource>& sources)
{
    std::vector<std::string> names;
    for (const ScoreSource& source : sources) {
        const auto isOtherModels = [&](const ScoreSource& other) {
            return other.set.name == source.set.name && other.modelHash != source.modelHash;
        };
        const bool byModel = !source.modelName.empty() && std::ranges::any_of(sources, isOtherModels);
        names.push_back(
            unusedName(source.set.name + (byModel ? " by " + source.modelName : ""),
                       [&](const std::string& name) { return std::ranges::count(names, name) > 0; }));
    }
    for (std::size_t index = 0; index < names.size(); ++index) {
        sources[index].set.name = names[index];
    }
}

bool mayBeFittedOn(const RankedRow& entry)
{
    return entry.use != Use::Trained && entry.use != Use::CopyOfTraining;
}

} // namespace

std::vector<ScoreSource> assembleSets(std::vector<ScoreSource> sources, const ModelAtHand& model,
                                      bool withStored)
{
    if (withStored) {
        addStoredSets(sources, model);
    }
    nameApart(sources);
    return sources;
}

RankedImages rankingOf(std::span<const ScoreSource> sources, Score score)
{
    std::vector<ScoreSet> sets;
    std::ranges::transform(sources, std::back_inserter(sets), &ScoreSource::set);
    return rankImages(std::move(sets), score);
}

ResolvedTau resolveTau(std::optional<double> given, const ScoreSource* source, const ModelAtHand& model,
                       Score score)
{
    if (given) {
        return {.value = given, .origin = "as given"};
    }
    // A run holds the τ of p(x) alone.
    const bool ofModel = source == nullptr
                             ? model.model != nullptr
                             : model.hasScored(*source) && (model.chosen || score != Score::Confidence);
    if (ofModel) {
        return {.value = model.model->tau(score), .origin = "the model's own"};
    }
    return {.value = source != nullptr && score == Score::Confidence ? source->tau : std::nullopt,
            .origin = "the model's own when the run was scored"};
}

ScoreDistribution confidencesToFit(const Analysis& analysis)
{
    std::vector<double> confidences;
    for (const RankedRow* entry : analysis.counted) {
        if (!analysis.ranking->sets[entry->set].ood && mayBeFittedOn(*entry)) {
            confidences.push_back(entry->unitScore);
        }
    }
    return ScoreDistribution(std::move(confidences));
}

std::vector<const RankedRow*> fittedImages(const RankedImages& ranking, const TauFit& fit,
                                           FilterContext context)
{
    context.tau = fit.tau;
    const Matcher matcher(ranking, fit.filter, context);
    std::vector<bool> used;
    used.reserve(ranking.sets.size());
    for (const ScoreSet& set : ranking.sets) {
        used.push_back(std::ranges::count(fit.sets, set.name) > 0);
    }
    std::vector<const RankedRow*> images;
    for (const RankedRow& entry : ranking.rows) {
        if (used[entry.set] && mayBeFittedOn(entry) && matcher.counts(entry)) {
            images.push_back(&entry);
        }
    }
    return images;
}

std::size_t countFitted(const RankedImages& ranking, const Matcher& shown, const TauFit& fit,
                        const FilterContext& context)
{
    return std::ranges::count_if(fittedImages(ranking, fit, context), [&](const RankedRow* entry) {
        return !ranking.sets[entry->set].ood && shown.counts(*entry);
    });
}

} // namespace apn
