#include "core/stats/intervals.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

ValueRange wilson(double share, std::size_t count, double deviations)
{
    const double added = deviations * deviations / static_cast<double>(count);
    const double centre = (share + (added / 2)) / (1 + added);
    const double reach = std::sqrt(added * ((share * (1 - share)) + (added / 4))) / (1 + added);
    return {.low = std::clamp(centre - reach, 0.0, share), .high = std::clamp(centre + reach, share, 1.0)};
}

/// The accuracy nearest to the bin's confidence that its images still allow.
double bestAccuracy(const ReliabilityBin& bin, double deviations)
{
    const ValueRange allowed = wilson(bin.accuracy, bin.count, deviations);
    return std::clamp(bin.meanConfidence, allowed.low, allowed.high);
}

} // namespace

ValueRange shareInterval(double share, std::size_t count)
{
    return wilson(share, count, deviationsFor95);
}

void GapNoise::addByCount(const Reliability& reliability, double weight)
{
    for (const ReliabilityBin& bin : reliability.bins) {
        add(bin, weight * static_cast<double>(bin.count) / static_cast<double>(reliability.count));
    }
}

void GapNoise::addEvenly(const Reliability& reliability, double weight)
{
    for (const ReliabilityBin& bin : reliability.bins) {
        add(bin, weight / static_cast<double>(reliability.bins.size()));
    }
}

void GapNoise::add(const ReliabilityBin& bin, double weight)
{
    const auto count = static_cast<double>(bin.count);
    // The smaller the true gap, the more noise adds to it. The root of the mean square bounds the mean.
    const double accuracy = bestAccuracy(bin, deviationsFor95);
    const double gap = std::abs(accuracy - bin.meanConfidence);
    m_bias += weight * (std::sqrt((gap * gap) + (accuracy * (1 - accuracy) / count)) - gap);

    const double share = ((bin.accuracy * count) + 0.5) / (count + 1);
    m_variance += weight * weight * share * (1 - share) / count;
}

void GapNoise::describe(Measurement& measurement) const
{
    const double reach = deviationsFor95 * std::sqrt(m_variance);
    measurement.bias = m_bias;
    measurement.interval = {.low = measurement.value - m_bias - reach, .high = measurement.value + reach};
}

ValueRange largestGapInterval(const Reliability& reliability)
{
    // Any of the bins can be far out by chance, so the lower end asks more of each, the more there are.
    const double deviations = std::sqrt(2 * std::log(10 * static_cast<double>(reliability.bins.size())));
    ValueRange interval{.low = 0, .high = 0};
    for (const ReliabilityBin& bin : reliability.bins) {
        const ValueRange allowed = shareInterval(bin.accuracy, bin.count);
        interval.low = std::max(interval.low, std::abs(bestAccuracy(bin, deviations) - bin.meanConfidence));
        interval.high =
            std::max({interval.high, bin.meanConfidence - allowed.low, allowed.high - bin.meanConfidence});
    }
    return interval;
}

} // namespace apn
