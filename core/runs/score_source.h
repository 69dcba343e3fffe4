#pragma once

#include "core/base/error.h"
#include "core/datasets/edit_table.h"
#include "core/images/sample_depth.h"
#include "core/predictions/column_mapping.h"
#include "core/sets/audit.h"
#include "core/sets/evaluation.h"

#include <QStringList>

#include <set>

namespace apn {

/// Scores that were read from a run, or from any classifier's table of predictions.
struct ScoreSource
{
    ScoreSet set;
    QString imageFolder; ///< where the images' names start from
    std::string summary; ///< in words
    QString path;        ///< that it was read from: a run, a table or a dataset. Empty for stored scores
    /// Why a table's labels cannot tell right from wrong. It does not matter to an OOD set.
    std::optional<Error> labelFault;
    std::vector<std::string> readingNotes; ///< how a table was understood, where it could be read another way
    ColumnMapping mapping;                 ///< that a table was read with
    EditCounts edits;

    // A run's alone.
    QString runPath;
    QString dataset;
    std::string modelHash;
    std::string modelName;
    std::optional<double> tau;
    std::size_t expectedImages = 0; ///< more than the set has, if scoring did not finish
    std::optional<Recalibration> recalibration;
    std::string shard; ///< such as "2/8"; empty for a run of the whole split
    std::set<std::string> precisions;
    std::size_t unreachable = 0; ///< as in RunInfo
    bool outdated = false;       ///< this program may give its images other scores
    SampleDepth depth;
    std::optional<double> gamma; ///< the model's, if it is known
    bool followsSubject = false; ///< otherwise it has centre crops
    std::string classChoice;     ///< in words; empty if the classes are the model's own answers

    bool onlyTestSplit = false; ///< its dataset has other images, which were not scored

    bool storedIgnoresChoice = false; ///< stored scores keep no softmax to choose a class from

    /// Empty for a row of a table that names no file.
    QString pathOf(const ScoredImage& image) const;
    /// What its edits are kept under, so that they hold for each run of a dataset.
    const QString& editedPath() const { return dataset.isEmpty() ? path : dataset; }
    bool isUnfinished() const { return set.size() < expectedImages; }
    std::string unfinishedNotice() const;
};

struct RunInfo;
ScoreSource sourceOf(const RunInfo& info, const QString& runPath, std::vector<ScoredImage> images);

/// Relabels and marks its images, and gives their number. Throws Error.
std::size_t applyEdits(ScoreSource& source, const Edits& edits);

/// Whether a run with these precisions has rows from NetworkPrecision::Fast.
bool hasEstimates(const std::set<std::string>& precisions);

/// A path's last part without a file's ending, as the name of its set.
std::string setNameFor(const QString& path);

bool isRunPath(const QString& path);

/// One kind of file that holds a classifier's scores. Each has a row in predictionFormats().
struct PredictionFormat
{
    QStringList endings; ///< in lower case, by which the window tells it from an image
    bool (*detect)(const QString& path) = nullptr;
    std::vector<ScoreSource> (*read)(const QString& path, const ColumnMapping& mapping) = nullptr;
};

std::span<const PredictionFormat> predictionFormats();
/// Whether a format detects the file. A table without a column of scores is a list of images.
bool holdsScores(const QString& path);

/// A run gives one source. A table gives one, or two if its `is_ood` column has both values, the OOD one
/// last. Throws Error.
std::vector<ScoreSource> readScores(const QString& path, const ColumnMapping& mapping = {});

/// Whether it is a file that a ColumnMapping applies to, going by its ending.
bool isTablePath(const QString& path);

/// Throws Error if writing `output` would replace something that these scores come from: their own file, an
/// image, or a table of their dataset.
void requireNotPartOf(const QString& output, const ScoreSource& source);

} // namespace apn
