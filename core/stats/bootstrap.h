#pragma once

#include "core/stats/metrics.h"

#include <random>
#include <vector>

namespace apn {

/// The same images, resamples and seed always give the same intervals.
struct Resampling
{
    std::size_t count = 0; ///< 0 gives no intervals
    std::uint64_t seed = 0;
    std::size_t threads = 1; ///< they change no result
};

/// 1,000 resamples, 200 past 20,000 images and 48 past 250,000, where intervals are narrow and each resample
/// is slow.
Resampling defaultResampling(std::size_t images);

/// How often each of `size` items comes up in as many draws with replacement.
std::vector<std::uint8_t> drawCounts(std::size_t size, std::mt19937_64& random);

/// Widens each measurement's interval to the central 95% of the resamples' values. For one with a bias, these
/// are first centred on its own value, since resampling adds the bias again.
void addIntervals(Measurements& measurements, const std::vector<Measurements>& resamples);

} // namespace apn
