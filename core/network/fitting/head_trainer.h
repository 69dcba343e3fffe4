#pragma once

#include "core/base/job.h"
#include "core/explain/explanation.h"
#include "core/explain/parts.h"
#include "core/network/fitting/training_values.h"
#include "core/network/graph/device.h"

#include <memory>
#include <span>

namespace apn {

/// What a head is fitted to.
struct TrainingSet
{
    LabelledImages training;
    LabelledImages validation; ///< for the curves alone; may be empty
    SeenClasses classes;
    AttributeParts attributeParts;
    /// Per training image, in fractions of its crop. Empty unless an attribute describes a part.
    std::vector<std::vector<PartPoint>> partPoints;
};

/// Fits the two heads on a frozen backbone, whose features it computes once and keeps in half precision
/// (0.2 MB an image for ResNet-50). docs/training.md gives the losses. Make it and use it on one thread.
/// Every function may throw Error, and those with a Job may throw Cancelled.
class HeadTrainer
{
public:
    /// `capacity` is the most images that will be added. What is too large for memory is kept in a file in
    /// `scratchFolder`, unless that is empty.
    HeadTrainer(const Weights& backbone, const Preprocessing& preprocessing, const Device& device,
                std::size_t capacity, std::string scratchFolder = {});
    /// For features that are computed elsewhere.
    HeadTrainer(const Device& device, std::size_t capacity, std::string scratchFolder = {});
    ~HeadTrainer();
    HeadTrainer(HeadTrainer&&) noexcept;
    HeadTrainer& operator=(HeadTrainer&&) noexcept;
    HeadTrainer(const HeadTrainer&) = delete;
    HeadTrainer& operator=(const HeadTrainer&) = delete;

    /// At least one crop. Images are numbered from 0 as they are added. Returns their features as they are
    /// kept: images x rows x columns x feature width.
    Array addImages(std::span<const RgbImage> crops);
    /// Adds images by what addImages() once returned for them.
    void addFeatures(const Array& features);

    /// W, for Pooling::Attention with these prototypes. The problem is convex, so no seed is involved.
    Matrix fitClassWeights(const TrainingSet& set, const Matrix& prototypes, const Job& job,
                           const CurveCallback& onPoint) const;
    /// P. The seed sets the order of the batches.
    Matrix fitPrototypes(const TrainingSet& set, std::uint64_t seed, const Job& job,
                         const CurveCallback& onPoint) const;

    /// Recurring patterns that tell at least two classes apart.
    Discovery discover(const LabelledImages& set, std::uint64_t seed, const Job& job) const;

    /// What a Network with these heads gives for each image of a batch, with Detail::Peaks.
    std::vector<ClassifierOutput> apply(const Heads& heads, const std::vector<std::int64_t>& images) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace apn
