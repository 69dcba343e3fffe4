#pragma once

#include "core/base/array.h"
#include "core/base/job.h"

#include <memory>

// Other methods of estimating uncertainty, each as a head on one vector for each image. They are small, and
// always run on the CPU. docs/comparing-method.md has the formulas.

namespace apn {

enum class Rival : std::uint8_t { Softmax, Duq, Ldu, Ensemble, Dropout, OneVsAll };

struct RivalSettings
{
    Rival rival = Rival::Softmax;
    std::int64_t hiddenLayers = 0;
    double rate = 1e-3; ///< AdamW's first
    double decay = 0;
    double dropout = 0;
    double penalty = 0; ///< λ, of DUQ's gradient penalty or of LDU's three losses
};

struct LabelledFeatures
{
    Matrix features;                  ///< a row for each image
    std::vector<std::int64_t> labels; ///< for training, every class must be among them
    std::int64_t classes = 0;
};

/// What a head makes of one image.
struct RivalAnswer
{
    std::size_t predicted = 0;
    double confidence = 0;  ///< that class's probability, or DUQ's kernel
    double entropy = 0;     ///< of the mean of the members' or passes' probabilities
    double information = 0; ///< that entropy, less the mean of their own
    double doubt = 0;       ///< from LDU's uncertainty head
};

struct RivalTask
{
    RivalSettings settings;
    const LabelledFeatures* training = nullptr;
    const LabelledFeatures* validation = nullptr; ///< for the softmax's temperature and the Brier score
    std::uint64_t seed = 0;
};

struct FittedRival
{
    /// For each row, whatever the others are. Throws Error.
    std::function<std::vector<RivalAnswer>(const Matrix& features)> answer;
    /// On the validation images: the mean of the squared errors of all the classes' probabilities, summed.
    double brier = 0;
};

/// Fits them side by side. The number of threads changes no result. Throws Error or Cancelled.
std::vector<FittedRival> fitRivals(std::span<const RivalTask> tasks, int threads, const Job& job);

/// For checks: fits one network, and takes a further step on all the training images, with its random numbers
/// started again from the seed. It gives that step's "input" and "loss", and each tensor under "before/",
/// "gradient/" and "after/". Throws Error.
Weights traceRival(const RivalTask& task);

} // namespace apn
