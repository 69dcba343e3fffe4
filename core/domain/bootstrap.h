#pragma once

#include "core/domain/metrics.h"

#include <random>
#include <vector>

namespace apn {

/// The same images, resamples and seed always give the same intervals.
struct Resampling
{
    std::size_t count = 0; ///< 0 gives no intervals
    std::uint64_t seed = 0;
};

/// 1,000 resamples, or 200 past 20,000 images, where intervals are narrow and each resample is slow.
Resampling defaultResampling(std::size_t images);

/// How often each of `size` items comes up in as many draws with replacement.
std::vector<std::uint8_t> drawCounts(std::size_t size, std::mt19937_64& random);

/// Gives each measurement the 2.5th and 97.5th percentiles of the values that the resamples have for it.
void addIntervals(Measurements& measurements, const std::vector<Measurements>& resamples);

} // namespace apn
