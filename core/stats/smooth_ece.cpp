#include "core/stats/smooth_ece.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>

// Smoothing with a reflected Gaussian damps each term of a cosine series by its own factor. A wide Gaussian
// leaves few terms, which makes this quick enough for a bootstrap.

namespace apn {
namespace {

constexpr std::size_t intervals = 1024;

/// exp(iπ · step / intervals), for each step below `intervals`.
const std::vector<std::complex<double>>& halfCircle()
{
    static const std::vector<std::complex<double>> table = [] {
        std::vector<std::complex<double>> values(intervals);
        std::ranges::generate(
            values, [step = 0]() mutable { return std::polar(1.0, std::numbers::pi * step++ / intervals); });
        return values;
    }();
    return table;
}

/// Σ sizes[term] · cos(π · term · point / last) for each point from 0 to `last`, which is a power of two up
/// to `intervals`. It is the real part of a fast Fourier transform, in Stockham's order.
std::vector<double> cosineSums(std::span<const double> sizes, std::size_t last)
{
    const std::vector<std::complex<double>>& turns = halfCircle();
    std::vector<std::complex<double>> values(2 * last);
    std::vector<std::complex<double>> next(2 * last);
    std::ranges::copy(sizes, values.begin());
    for (std::size_t run = 1; run <= last; run *= 2) {
        for (std::size_t first = 0; first < last; first += run) {
            const std::complex<double> turn = turns[first * (intervals / last)];
            for (std::size_t place = first; place < first + run; ++place) {
                next[first + place] = values[place] + values[place + last];
                next[first + place + run] = (values[place] - values[place + last]) * turn;
            }
        }
        values.swap(next);
    }
    std::vector<double> sums(last + 1);
    std::ranges::transform(std::span(values).first(sums.size()), sums.begin(),
                           [](const std::complex<double>& value) { return value.real(); });
    return sums;
}

class Residuals
{
public:
    explicit Residuals(const RankedOutcomes& outcomes)
    {
        std::vector<double> nodes(intervals + 1);
        for (std::size_t place = 0; place < outcomes.size(); ++place) {
            const auto [confidence, correct] = outcomes.at(place);
            const double residual = ((correct ? 1 : 0) - confidence) / static_cast<double>(outcomes.size());
            const double position = confidence * intervals;
            const std::size_t node = std::min(static_cast<std::size_t>(position), intervals - 1);
            const double towardsNext = position - static_cast<double>(node);
            nodes[node] += residual * (1 - towardsNext);
            nodes[node + 1] += residual * towardsNext;
        }
        m_coefficients = cosineSums(nodes, intervals);
    }

    double errorAt(double width) const
    {
        // Later terms are damped below 1e-5, and eight points follow each half wave of the last.
        const std::size_t terms = std::min(static_cast<std::size_t>(1.6 / width) + 1, intervals);
        std::vector<double> sizes(terms);
        for (std::size_t term = 0; term < terms; ++term) {
            const double damping =
                std::exp(-std::pow(std::numbers::pi * static_cast<double>(term) * width, 2) / 2);
            sizes[term] = (term == 0 ? 1 : 2) * damping * m_coefficients[term];
        }
        const std::vector<double> smoothed = cosineSums(sizes, std::min(intervals, std::bit_ceil(8 * terms)));
        double sum = -(std::abs(smoothed.front()) + std::abs(smoothed.back())) / 2;
        for (const double value : smoothed) {
            sum += std::abs(value);
        }
        return sum / static_cast<double>(smoothed.size() - 1);
    }

private:
    std::vector<double> m_coefficients;
};

} // namespace

double smoothEce(const RankedOutcomes& outcomes)
{
    const Residuals residuals(outcomes);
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
