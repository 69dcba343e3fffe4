#include "core/stats/bootstrap.h"

#include "core/stats/intervals.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace apn {
namespace {

double percentile(const std::vector<double>& ascending, double share)
{
    const double place = share * static_cast<double>(ascending.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(ascending[below], ascending[std::min(below + 1, ascending.size() - 1)],
                     place - std::floor(place));
}

double deviationOf(const std::vector<double>& values)
{
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) {
        squares += (value - mean) * (value - mean);
    }
    return std::sqrt(squares / count);
}

/// How many of the resamples' deviations reach 95%. Few resamples give that deviation only roughly, which
/// Student's t allows for. This is the start of its series.
double deviationsAmong(std::size_t resamples)
{
    constexpr std::size_t enough = 100;
    if (resamples >= enough || resamples < 2) {
        return deviationsFor95;
    }
    const auto freedom = static_cast<double>(resamples - 1);
    return (deviationsFor95 + (2.372 / freedom) + (2.823 / (freedom * freedom))) *
           std::sqrt(1 + (1 / freedom));
}

} // namespace

Resampling defaultResampling(std::size_t images)
{
    if (images > 250'000) {
        return {.count = 48};
    }
    return {.count = images <= 20'000 ? 1000U : 200U};
}

std::vector<std::uint8_t> drawCounts(std::size_t size, std::mt19937_64& random)
{
    // A byte is enough: the chance that an item comes up 256 times is below 1e-500.
    std::vector<std::uint8_t> counts(size);
    for (std::size_t draw = 0; draw < size; ++draw) {
        ++counts[random() % size];
    }
    return counts;
}

void addIntervals(Measurements& measurements, const std::vector<Measurements>& resamples)
{
    for (auto& [key, measurement] : measurements) {
        std::vector<double> values;
        for (const Measurements& resample : resamples) {
            if (const auto found = resample.find(key); found != resample.end()) {
                values.push_back(found->second.value);
            }
        }
        if (values.empty()) {
            continue;
        }
        std::ranges::sort(values);
        const double value = measurement.value;
        const double shift = measurement.bias ? value - percentile(values, 0.5) : 0;
        const ValueRange known = measurement.interval.value_or(ValueRange{.low = value, .high = value});
        // Percentiles alone are too narrow on few images, so the normal interval is taken in too.
        const double reach = deviationsAmong(values.size()) * deviationOf(values);
        const double low =
            std::min(percentile(values, 0.025) + shift, value - reach) - measurement.bias.value_or(0);
        const double high = std::max(percentile(values, 0.975) + shift, value + reach);
        measurement.interval = {.low = std::max(0.0, std::min(known.low, low)),
                                .high = std::min(1.0, std::max(known.high, high))};
    }
}

} // namespace apn
