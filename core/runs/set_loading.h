#pragma once

#include "core/explain/subject.h"
#include "core/network/graph/device.h"
#include "core/runs/score_source.h"
#include "core/sets/filter.h"

namespace apn {

class Scoring;

/// What a path turned out to hold.
struct LoadedSet
{
    std::vector<ScoreSource> sources; ///< two for a table with both kinds of rows
    std::shared_ptr<Scoring> scoring; ///< null if nothing is left to score
    bool looksOod = false;
    bool hasSplits = false;
    bool hasNewClasses =
        false; ///< a dataset with several classes that the model lacks, and fewer that it has
};

struct LoadOptions
{
    QString path;
    QString movedTo;        ///< for a run: where its dataset is now, if the user said
    bool updateRun = false; ///< for a run: bring it up to date with its dataset, and do not only read it
    bool rescore = false;   ///< for another model's run: score its dataset into the cache instead
    SplitChoice split = SplitChoice::Any; ///< of a dataset, the images to score
    bool tableHasScores = false;          ///< a table is not taken for a list of images
    QString cacheFolder;
    std::shared_ptr<const Model> model;                  ///< null if it could not be read
    ColumnMapping mapping;                               ///< for a table of predictions
    int bitDepth = 0;                                    ///< that the user chose for a dataset, or 0
    CropChoice crop = CropChoice::Auto;                  ///< for a dataset. A run keeps its own
    NetworkPrecision precision = NetworkPrecision::Auto; ///< likewise
};

/// Whether it has labels, and the model knows none of them.
bool hasOnlyUnknownClasses(const ScoreSet& set);

/// Whether a path that the user opens is a set of images or scores, and not one image.
bool isSetPath(const QString& path);

/// Blocks, so it belongs on a worker. Throws Error or Cancelled.
LoadedSet loadSet(const LoadOptions& options, const Job& job);

} // namespace apn
