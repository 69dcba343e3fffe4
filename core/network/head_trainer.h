#pragma once

#include "core/domain/explanation.h"
#include "core/domain/job.h"
#include "core/network/device.h"

#include <memory>
#include <span>

namespace apn {

/// What a head is fitted to. Its classes are the seen ones only.
struct TrainingSet
{
    std::vector<std::int64_t> images; ///< numbered in the order in which the trainer was given them
    std::vector<std::int64_t> labels; ///< per image, a column of the matrices
    Matrix attributeValues;           ///< attributes x classes, from 0 to 1
    Matrix classAttributes;           ///< A, attributes x classes; each column has unit length
};

/// Fits the two heads on a frozen backbone, whose features it computes once and keeps in half precision
/// (0.2 MB an image for ResNet-50). docs/training.md gives the losses. Make it and use it on one thread.
/// Every function may throw Error, and those with a Job may throw Cancelled.
class HeadTrainer
{
public:
    /// `capacity` is the most images that will be added.
    HeadTrainer(const Weights& backbone, const Preprocessing& preprocessing, const Device& device,
                std::size_t capacity);
    ~HeadTrainer();
    HeadTrainer(HeadTrainer&&) noexcept;
    HeadTrainer& operator=(HeadTrainer&&) noexcept;
    HeadTrainer(const HeadTrainer&) = delete;
    HeadTrainer& operator=(const HeadTrainer&) = delete;

    /// Such as "ResNet-50".
    std::string architecture() const;

    /// At least one crop. Images are numbered from 0 as they are added.
    void addImages(std::span<const RgbImage> crops);

    /// W, for average pooling. The problem is convex, so no seed is involved.
    Matrix fitClassWeights(const TrainingSet& set, const Job& job) const;
    /// P. The seed sets the order of the batches.
    Matrix fitPrototypes(const TrainingSet& set, std::uint64_t seed, const Job& job) const;

    /// What a Network with these heads gives for each of the images.
    std::vector<HeadOutput> apply(const Heads& heads, const std::vector<std::int64_t>& images) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace apn
