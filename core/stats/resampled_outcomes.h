#pragma once

#include "core/stats/binned_outcomes.h"

#include <array>

namespace apn {

/// One class's probability for an image, and whether the image is of that class.
struct ClassOutcome
{
    float probability = 0;
    std::uint32_t image = 0;
    bool isOfClass = false;
};

/// How often each image comes up in each of several resamples. An image's counts lie side by side, so that
/// one instruction adds it to many resamples.
class ResampleCounts
{
public:
    static constexpr std::size_t laneCount = 16;
    using Lanes = std::array<std::uint8_t, laneCount>;

    /// Those of drawCounts(), called `resamples` times.
    ResampleCounts(std::size_t images, std::size_t resamples, std::uint64_t seed);

    /// How many Lanes an image has.
    std::size_t width() const { return m_width; }
    const Lanes& lanes(std::size_t image, std::size_t index) const
    {
        return m_lanes[(image * m_width) + index];
    }
    std::size_t at(std::size_t image, std::size_t resample) const
    {
        return lanes(image, resample / laneCount)[resample % laneCount];
    }

private:
    std::size_t m_width;
    std::vector<Lanes> m_lanes;
};

/// The same outcomes in every resample. It keeps running sums only at the ends of short blocks, so a diagram
/// takes a few searches, and a pass over part of a block for each edge.
class ResampledOutcomes
{
public:
    /// The outcomes are by ascending probability. Both must outlive it.
    ResampledOutcomes(std::span<const ClassOutcome> outcomes, const ResampleCounts& counts);

    Reliability reliability(std::size_t resample, Binning binning) const;

private:
    std::span<const OutcomeSums> sumsOf(std::size_t resample) const;
    void addBlock(std::size_t block, std::size_t lanesIndex);
    double confidenceAt(std::size_t resample, std::size_t place) const;
    OutcomeSums sumsUpTo(std::size_t resample, double confidence) const;

    std::span<const ClassOutcome> m_outcomes;
    const ResampleCounts* m_counts;
    std::size_t m_blocks;
    std::vector<OutcomeSums> m_sums; ///< for each resample: before each block, and after the last
};

} // namespace apn
