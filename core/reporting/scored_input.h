#pragma once

#include "core/runs/run_details.h"
#include "core/runs/score_source.h"
#include "core/sets/evaluation.h"

namespace apn {

/// One classifier's scores of in-distribution images, with its OOD sets: a series of a plot, or a row of a
/// table.
struct ScoredInput
{
    std::vector<ScoreSource> sources; ///< in the order of the ranking's sets
    std::shared_ptr<const Analysis> analysis;
    std::optional<double> tau;
    std::vector<std::string> ownNames; ///< the sources', before they were told from another model's
    std::string tauOrigin;             ///< in words
    std::size_t tauFittedOn = 0;       ///< how many of the in-distribution images a user fitted τ on
};

/// The own name of one of the analysis's OOD sets.
std::string oodName(const ScoredInput& input, std::size_t oodSet);

/// That of the model which scored the input; null if it had none, or if the scores do not say.
const Recalibration* recalibrationOf(const ScoredInput& input);

/// That of a table with a column for each class, if its rows were enough to fit one.
std::optional<double> temperatureOf(const ScoredInput& input);

/// How the class sets do: those of the input's model, or else a table's, which are cross-fitted on its rows.
/// Throws Error.
std::optional<ClassSetQuality> classSetsOf(const ScoredInput& input, double coverage);

/// Throws Error unless the ranking is by that score. For the confidence, a table's only score may stand in.
void requireScore(const RankedImages& ranking, Score score);

RunPaths runPathsOf(const std::vector<ScoreSource>& sources);

/// Every metric that the scores can give. Throws Error or Cancelled.
Measurements measureAll(const ScoredInput& input, std::size_t bins, Resampling resampling,
                        const Job& job = {});

/// The images that a value describes.
struct MetricSubject
{
    std::string name; ///< such as "Seen classes" or "OOD: scenes"
    std::size_t count = 0;
};
MetricSubject subjectOf(const Analysis& analysis, const MetricKey& key);

} // namespace apn
