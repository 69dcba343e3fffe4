#include "core/domain/bootstrap.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

double percentile(const std::vector<double>& ascending, double share)
{
    const double place = share * static_cast<double>(ascending.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(ascending[below], ascending[std::min(below + 1, ascending.size() - 1)],
                     place - std::floor(place));
}

} // namespace

Resampling defaultResampling(std::size_t images)
{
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
        if (!values.empty()) {
            std::ranges::sort(values);
            measurement.interval = {.low = percentile(values, 0.025), .high = percentile(values, 0.975)};
        }
    }
}

} // namespace apn
