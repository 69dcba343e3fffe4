#pragma once

#include "core/datasets/dataset.h"
#include "core/explain/subject.h"
#include "core/network/graph/device.h"
#include "core/predictions/column_mapping.h"
#include "core/runs/class_options.h"
#include "core/sets/filter.h"

#include <QStringList>

#include <optional>
#include <string>
#include <vector>

// What each command is given. The commands return the exit status, and may throw Error.

namespace apn {

inline constexpr int exitSuccess = 0;
inline constexpr int exitFailure = 1; ///< also when some images were refused and the rest done
inline constexpr int exitUsage = 2;
inline constexpr int exitSignalled = 128; ///< plus the signal's number

struct DeviceArguments
{
    std::string name = "auto";
    int threads = 0;
    NetworkPrecision precision = NetworkPrecision::Auto;

    Device select() const { return selectDevice(name, threads, precision); }
};

struct WindowArguments
{
    QStringList paths;
    QString model; ///< empty for the workspace's own, or else the default
    MappingOptions mappings;
    DeviceArguments device;
};

struct ExplainArguments
{
    QStringList paths;
    QString model;
    DeviceArguments device;
    int top = 3;
    std::optional<double> tau;
    bool json = false;
    bool maps = false;
    bool features = false;
    double coverage = usualCoverage;
    bool why = false;
    std::string rival; ///< empty for the runner-up
    bool deletion = false;
    CropWish crop;
    ClassOptions classes;
};

struct ListArguments
{
    QString dataset;
    ListingChoices choices;
    QString output; ///< empty for no table
    bool json = false;
};

struct ScoreArguments
{
    QString dataset;
    QString output;
    QString model; ///< empty for a built-in one
    CropWish crop;
    QString edits;
    std::string split;     ///< empty for the test images if there are any, and otherwise all
    std::size_t shard = 0; ///< from 1, or 0 for the whole split
    std::size_t shardCount = 0;
    DeviceArguments device;
};

struct MergeArguments
{
    QStringList runs;
    QString output;
};

struct ExportArguments
{
    QString run;
    QString edits;
    QString output;
    ClassOptions classes;
};

struct EvaluateArguments
{
    QString input;
    QStringList ood;
    QString edits;
    MappingOptions mappings;
    std::string split = "test";
    std::size_t bins = 10;
    std::optional<double> tau;
    std::optional<double> falseRejection;
    std::optional<std::size_t> resamples;
    std::uint64_t seed = 0;
    bool json = false;
    Score score = Score::Confidence;
    double coverage = usualCoverage;
    std::size_t deletionImages = 0;
    QString model; ///< empty for a built-in one
    CropWish crop;
    ClassOptions classes;
    DeviceArguments device;
};

/// For "test", "train" or "all".
inline SplitChoice splitChoice(const std::string& word)
{
    if (word == "all") {
        return SplitChoice::Any;
    }
    return word == "test" ? SplitChoice::Test : SplitChoice::Train;
}

int run(const WindowArguments& arguments);
int run(const ExplainArguments& arguments);
int run(const ListArguments& arguments);
int run(const ScoreArguments& arguments);
int run(const MergeArguments& arguments);
int run(const ExportArguments& arguments);
int run(const EvaluateArguments& arguments);

} // namespace apn
