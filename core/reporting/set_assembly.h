#pragma once

#include "core/model/model.h"
#include "core/runs/score_source.h"
#include "core/sets/analysis.h"
#include "core/sets/filter.h"

namespace apn {

// Which sets an output shows, under which names and at which τ. The window, evaluate and the exports all
// decide it here.

/// The model that an output has at hand. The scores need not be its own.
struct ModelAtHand
{
    const Model* model = nullptr; ///< null if there is none
    std::string hash;
    bool chosen =
        false; ///< by the user, so its present τ counts for more than the one in a run that it scored

    bool hasScored(const ScoreSource& source) const { return model != nullptr && source.modelHash == hash; }
};

/// The sources as every output has them: with the model's stored scores, if they are wanted, for each role
/// that no source has, and each with a name of its own, since legends and filters go by name. Sets of one
/// name get their model's too, or else a number.
std::vector<ScoreSource> assembleSets(std::vector<ScoreSource> sources, const ModelAtHand& model,
                                      bool withStored);

RankedImages rankingOf(std::span<const ScoreSource> sources, Score score);

struct ResolvedTau
{
    std::optional<double> value;
    std::string origin; ///< in words
};

/// The τ that was given, or else that of the model if it is the scores' own, or else the one that came with
/// them. With no `source` it is the model's.
ResolvedTau resolveTau(std::optional<double> given, const ScoreSource* source, const ModelAtHand& model,
                       Score score);

/// The in-distribution confidences that τ may be fitted on: those that the analysis counts, but never of an
/// image that trained the model.
ScoreDistribution confidencesToFit(const Analysis& analysis);

/// The images that a user fitted τ on.
struct TauFit
{
    Filter filter;
    std::optional<double> tau;     ///< that the filter was applied with
    std::vector<std::string> sets; ///< by name

    bool operator==(const TauFit&) const = default;
};

/// Those that the ranking has. `context` gives the tags.
std::vector<const RankedRow*> fittedImages(const RankedImages& ranking, const TauFit& fit,
                                           FilterContext context);
/// How many in-distribution ones of them `shown` counts.
std::size_t countFitted(const RankedImages& ranking, const Matcher& shown, const TauFit& fit,
                        const FilterContext& context);

} // namespace apn
