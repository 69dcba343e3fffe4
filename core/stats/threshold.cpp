#include "core/stats/threshold.h"

#include "core/stats/radix_sort.h"

#include <algorithm>
#include <cmath>

namespace apn {

ScoreDistribution::ScoreDistribution(std::vector<double> confidences)
    : m_ascending(std::move(confidences))
{
    if (!std::ranges::is_sorted(m_ascending)) {
        radixSort(m_ascending);
    }
}

std::size_t ScoreDistribution::rejectedCount(double tau) const
{
    const auto rejected = [tau](double confidence) { return isOod(confidence, tau); };
    return static_cast<std::size_t>(std::ranges::partition_point(m_ascending, rejected) -
                                    m_ascending.begin());
}

double ScoreDistribution::rejectedShare(double tau) const
{
    return m_ascending.empty() ? 0 : static_cast<double>(rejectedCount(tau)) / static_cast<double>(size());
}

std::optional<double> ScoreDistribution::thresholdFor(double falseRejection) const
{
    // The nudge keeps a product that is whole on paper, such as 0.29 x 100, from rounding down.
    const auto rank =
        static_cast<std::size_t>(std::floor((falseRejection * static_cast<double>(size() + 1)) + 1e-9));
    if (rank < 1 || rank > size()) {
        return std::nullopt;
    }
    return m_ascending[rank - 1];
}

} // namespace apn
