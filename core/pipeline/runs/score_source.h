#pragma once

#include "core/domain/audit.h"
#include "core/domain/evaluation.h"

#include <QString>

namespace apn {

/// Scores that were read from a run, or from any classifier's table of predictions.
struct ScoreSource
{
    ScoreSet set;
    QString imageFolder; ///< where the images' names start from
    std::string summary; ///< in words

    // A run's alone.
    QString runPath;
    QString dataset;
    std::string modelHash;
    std::string modelName;
    std::optional<double> tau;
    std::size_t expectedImages = 0; ///< more than the set has, if scoring did not finish
    std::optional<Recalibration> recalibration;
    std::string shard; ///< such as "2/8"; empty for a run of the whole split

    bool isUnfinished() const { return set.size() < expectedImages; }
    std::string unfinishedNotice() const;
};

struct RunInfo;
ScoreSource sourceOf(const RunInfo& info, const QString& runPath, std::vector<ScoredImage> images);

/// A path's last part without a file's ending, as the name of its set.
std::string setNameFor(const QString& path);

bool isRunPath(const QString& path);

/// Whether a table has a `confidence` column. One without is a list of images.
bool isPredictionTable(const QString& path);

/// A run gives one source. A table gives one, or two if its `is_ood` column has both values, the OOD one
/// last. Throws Error.
std::vector<ScoreSource> readScores(const QString& path);

/// The softmax of the analysis's labelled images, from the runs in `runPaths`, which is by set id. Nothing if
/// one of the images has none, or they are past maxClassProbabilities. Throws Error or Cancelled.
std::optional<ClassProbabilities> readClassProbabilities(const Analysis& analysis,
                                                         const std::map<std::uint32_t, QString>& runPaths,
                                                         const Job& job = {});

/// Of the images that the analysis counts, with the peaks that the runs in `runPaths` have. `tau` is for
/// p(x). Throws Error or Cancelled.
Audit auditPrototypes(const std::shared_ptr<const Analysis>& analysis, std::optional<double> tau,
                      const std::map<std::uint32_t, QString>& runPaths, const Job& job = {});

} // namespace apn
