#include "core/stats/smooth_ece.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

// Smoothing with a reflected Gaussian damps each term of a cosine series by its own factor. A wide Gaussian
// leaves few terms, which makes this quick enough for a bootstrap.

namespace apn {
namespace {

constexpr std::size_t intervals = 1024;

/// cos(π · term · node / intervals)
double cosine(std::size_t term, std::size_t node)
{
    static const std::vector<double> table = [] {
        std::vector<double> values(2 * intervals);
        std::ranges::generate(
            values, [step = 0]() mutable { return std::cos(std::numbers::pi * step++ / intervals); });
        return values;
    }();
    return table[(term * node) % (2 * intervals)];
}

class Residuals
{
public:
    explicit Residuals(const RankedOutcomes& outcomes)
        : m_nodes(intervals + 1)
    {
        for (std::size_t place = 0; place < outcomes.size(); ++place) {
            const auto [confidence, correct] = outcomes.at(place);
            const double residual = ((correct ? 1 : 0) - confidence) / static_cast<double>(outcomes.size());
            const double position = confidence * intervals;
            const std::size_t node = std::min(static_cast<std::size_t>(position), intervals - 1);
            const double towardsNext = position - static_cast<double>(node);
            m_nodes[node] += residual * (1 - towardsNext);
            m_nodes[node + 1] += residual * towardsNext;
        }
    }

    double errorAt(double width)
    {
        // Later terms are damped below 1e-5, and eight points follow each half wave of the last.
        const std::size_t terms = std::min(static_cast<std::size_t>(1.6 / width) + 1, intervals);
        const std::size_t stride = std::max<std::size_t>(1, intervals / std::bit_ceil(8 * terms));
        std::vector<double> smoothed((intervals / stride) + 1);
        for (std::size_t term = 0; term < terms; ++term) {
            const double damping =
                std::exp(-std::pow(std::numbers::pi * static_cast<double>(term) * width, 2) / 2);
            const double size = (term == 0 ? 1 : 2) * damping * coefficient(term);
            for (std::size_t point = 0; point < smoothed.size(); ++point) {
                smoothed[point] += size * cosine(term, point * stride);
            }
        }
        double sum = -(std::abs(smoothed.front()) + std::abs(smoothed.back())) / 2;
        for (const double value : smoothed) {
            sum += std::abs(value);
        }
        return sum / static_cast<double>(smoothed.size() - 1);
    }

private:
    double coefficient(std::size_t term)
    {
        if (term == m_coefficients.size()) {
            double& sum = m_coefficients.emplace_back();
            for (std::size_t node = 0; node <= intervals; ++node) {
                sum += m_nodes[node] * cosine(term, node);
            }
        }
        return m_coefficients[term];
    }

    std::vector<double> m_nodes;
    std::vector<double> m_coefficients;
};

} // namespace

double smoothEce(const RankedOutcomes& outcomes)
{
    Residuals residuals(outcomes);
    // The error falls as the width grows, so each error bounds the crossing from the other side.
    double low = 0;
    double high = 1;
    double error = 0;
    while (high - low > 1e-5 && high > 1.0 / intervals) {
        const double width = (low + high) / 2;
        error = residuals.errorAt(width);
        low = std::max(low, std::min(error, width));
        high = std::min(high, std::max(error, width));
    }
    return error;
}

} // namespace apn
