#pragma once

#include "core/base/array.h"
#include "core/base/job.h"

#include <optional>

// What fitting the heads and fine-tuning are both given, and both report.

namespace apn {

/// The stages of a training, as Progress and CurvePoint name them.
namespace stages {
inline constexpr const char* checking = "Checking the images";
inline constexpr const char* features = "Computing features";
inline constexpr const char* prototypes = "Fitting the prototypes";
inline constexpr const char* discovery = "Discovering prototypes";
inline constexpr const char* classHead = "Fitting the class head";
inline constexpr const char* standIns = "Trying classes as unseen";
inline constexpr const char* fineTuning = "Fine-tuning";
inline constexpr const char* reference = "Summarising the training images";
inline constexpr const char* calibrating = "Calibrating";
} // namespace stages

/// The classes that are trained on.
struct SeenClasses
{
    Matrix attributeValues; ///< attributes x classes, from 0 to 1
    Matrix classAttributes; ///< A, attributes x classes
};

struct LabelledImages
{
    std::vector<std::int64_t> images; ///< by number
    std::vector<std::int64_t> labels; ///< per image, a column of SeenClasses
};

/// Prototypes that were found in the images of each class.
struct Discovery
{
    Matrix prototypes; ///< each of unit length. Those of one class come together, the most telling first
    std::vector<std::int64_t> labels; ///< per prototype
};

/// A point of one stage's curves. Each stage has a loss of its own.
struct CurvePoint
{
    std::string stage;
    std::int64_t step = 0;
    std::int64_t steps = 0; ///< the most that the stage takes
    double trainingLoss = 0;
    /// Both are there at some steps only, and never without validation images.
    std::optional<double> validationLoss;
    std::optional<double> validationAccuracy; ///< from 0 to 1, among the seen classes

    static CurvePoint at(const Progress& progress, double loss)
    {
        return {
            .stage = progress.stage, .step = progress.done, .steps = progress.total, .trainingLoss = loss};
    }

    bool operator==(const CurvePoint&) const = default;
};

using CurveCallback = std::function<void(const CurvePoint&)>;

} // namespace apn
