#include "core/stats/resampled_outcomes.h"

#include "core/stats/bootstrap.h"

#include <algorithm>

namespace apn {
namespace {

constexpr std::size_t blockLength = 128;

} // namespace

ResampleCounts::ResampleCounts(std::size_t images, std::size_t resamples, std::uint64_t seed)
    : m_width((resamples + laneCount - 1) / laneCount)
    , m_lanes(images * m_width)
{
    std::mt19937_64 random(seed);
    for (std::size_t index = 0; index < m_width; ++index) {
        std::vector<std::vector<std::uint8_t>> draws(std::min(laneCount, resamples - (index * laneCount)));
        std::ranges::generate(draws, [&] { return drawCounts(images, random); });
        for (std::size_t image = 0; image < images; ++image) {
            std::ranges::transform(draws, m_lanes[(image * m_width) + index].begin(),
                                   [image](const std::vector<std::uint8_t>& draw) { return draw[image]; });
        }
    }
}

ResampledOutcomes::ResampledOutcomes(std::span<const ClassOutcome> outcomes, const ResampleCounts& counts)
    : m_outcomes(outcomes)
    , m_counts(&counts)
    , m_blocks((outcomes.size() + blockLength - 1) / blockLength)
    , m_sums(counts.width() * ResampleCounts::laneCount * (m_blocks + 1))
{
    for (std::size_t block = 0; block < m_blocks; ++block) {
        for (std::size_t index = 0; index < counts.width(); ++index) {
            addBlock(block, index);
        }
    }
}

void ResampledOutcomes::addBlock(std::size_t block, std::size_t lanesIndex)
{
    constexpr std::size_t lanes = ResampleCounts::laneCount;
    const std::span<const ClassOutcome> rest = m_outcomes.subspan(block * blockLength);
    std::array<std::uint16_t, lanes> count{};
    std::array<std::uint16_t, lanes> correct{};
    // Above the block's lowest probability, where a float is exact enough.
    std::array<float, lanes> excess{};
    for (std::size_t index = 0; index < std::min(rest.size(), blockLength); ++index) {
        // The counts lie anywhere in memory, so those of the next block are asked for now.
        __builtin_prefetch(
            &m_counts->lanes(rest[std::min(index + blockLength, rest.size() - 1)].image, lanesIndex));
        const ClassOutcome& item = rest[index];
        const ResampleCounts::Lanes& copies = m_counts->lanes(item.image, lanesIndex);
        const float above = item.probability - rest.front().probability;
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            count[lane] += copies[lane];
            excess[lane] += above * static_cast<float>(copies[lane]);
        }
        if (item.isOfClass) {
            std::ranges::transform(correct, copies, correct.begin(), std::plus());
        }
    }
    const double lowest = rest.front().probability;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::size_t place = (((lanesIndex * lanes) + lane) * (m_blocks + 1)) + block;
        const OutcomeSums& before = m_sums[place];
        m_sums[place + 1] = {.count = before.count + count[lane],
                             .correct = before.correct + correct[lane],
                             .confidence = before.confidence + (lowest * count[lane]) + excess[lane]};
    }
}

std::span<const OutcomeSums> ResampledOutcomes::sumsOf(std::size_t resample) const
{
    return std::span(m_sums).subspan(resample * (m_blocks + 1), m_blocks + 1);
}

double ResampledOutcomes::confidenceAt(std::size_t resample, std::size_t place) const
{
    const std::span<const OutcomeSums> sums = sumsOf(resample);
    const std::size_t block =
        std::ranges::upper_bound(sums, place, {}, &OutcomeSums::count) - sums.begin() - 1;
    std::size_t end = block * blockLength;
    for (std::size_t count = sums[block].count; count <= place; ++end) {
        count += m_counts->at(m_outcomes[end].image, resample);
    }
    return m_outcomes[end - 1].probability;
}

OutcomeSums ResampledOutcomes::sumsUpTo(std::size_t resample, double confidence) const
{
    const std::size_t end =
        std::ranges::upper_bound(m_outcomes, confidence, {}, &ClassOutcome::probability) - m_outcomes.begin();
    OutcomeSums sums = sumsOf(resample)[end / blockLength];
    for (const ClassOutcome& item : m_outcomes.first(end).last(end % blockLength)) {
        const std::size_t copies = m_counts->at(item.image, resample);
        sums.count += copies;
        sums.correct += item.isOfClass ? copies : 0;
        sums.confidence += static_cast<double>(copies) * item.probability;
    }
    return sums;
}

Reliability ResampledOutcomes::reliability(std::size_t resample, Binning binning) const
{
    return binOutcomes(
        binning, {}, sumsOf(resample).back(),
        [&](std::size_t place) { return confidenceAt(resample, place); },
        [&](double confidence) { return sumsUpTo(resample, confidence); });
}

} // namespace apn
