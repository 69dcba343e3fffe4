#include "core/diagnosis/shuffle_tails.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace apn {
namespace {

/// Stirling's series, since std::lgamma writes to a global.
double logFactorial(double n)
{
    return n < 100 ? std::log(std::tgamma(n + 1))
                   : (n * (std::log(n) - 1)) + (std::log(2 * std::numbers::pi * n) / 2) + (1 / (12 * n));
}

double logChoose(double n, double k)
{
    return logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

/// Coins that draw each image with log odds of `offset + slope × (its value − the drawn ones' mean)`.
struct TiltedDraw
{
    double offset = 0;
    double slope = 0;
    /// The log of a bound on the number of draws whose mean is as high, whatever the offset and the slope ≥
    /// 0.
    double logDraws = 0;
    double offsetStep = 0; ///< Newton's, towards the least bound
    double slopeStep = 0;
};

TiltedDraw tiltedDraw(std::span<const std::size_t> counts, double drawn, double mean, double offset,
                      double slope)
{
    TiltedDraw tilt{.offset = offset, .slope = slope, .logDraws = -offset * drawn};
    double excess = -drawn;
    double excessSum = 0;
    double weights = 1e-9;
    double firsts = 0;
    double seconds = 1e-9;
    for (std::size_t value = 0; value < counts.size(); ++value) {
        const auto count = static_cast<double>(counts[value]);
        const double distance = static_cast<double>(value) - mean;
        const double odds = offset + (slope * distance);
        const double lesser = std::exp(-std::abs(odds));
        const double share = (odds > 0 ? 1 : lesser) / (1 + lesser);
        const double weight = count * share * (1 - share);
        tilt.logDraws += count * (std::max(odds, 0.0) + std::log1p(lesser));
        excess += count * share;
        excessSum += count * share * distance;
        weights += weight;
        firsts += weight * distance;
        seconds += weight * distance * distance;
    }
    const double determinant = (weights * seconds) - (firsts * firsts);
    tilt.offsetStep = ((firsts * excessSum) - (seconds * excess)) / determinant;
    tilt.slopeStep = ((firsts * excess) - (weights * excessSum)) / determinant;
    return tilt;
}

} // namespace

double logChanceOfErrors(std::size_t count, std::size_t wrong, std::size_t drawn, std::size_t drawnWrong)
{
    if (drawnWrong * count <= wrong * drawn) {
        return 0;
    }
    const auto wrongs = static_cast<double>(wrong);
    const auto rights = static_cast<double>(count - wrong);
    const auto size = static_cast<double>(drawn);
    auto errors = static_cast<double>(drawnWrong);
    const double first =
        logChoose(wrongs, errors) + logChoose(rights, size - errors) - logChoose(wrongs + rights, size);
    double sum = 0;
    double term = 1;
    while (term > 1e-12) {
        sum += term;
        term *= (wrongs - errors) * (size - errors) / ((errors + 1) * (rights - size + errors + 1));
        ++errors;
    }
    return std::min(0.0, first + std::log(sum));
}

double logChanceOfSum(std::span<const std::size_t> counts, std::size_t drawn, std::size_t sum)
{
    std::size_t count = 0;
    double total = 0;
    for (std::size_t value = 0; value < counts.size(); ++value) {
        count += counts[value];
        total += static_cast<double>(value * counts[value]);
    }
    const auto all = static_cast<double>(count);
    const auto size = static_cast<double>(drawn);
    const double mean = static_cast<double>(sum) / size;
    if (drawn == 0 || drawn >= count || mean <= total / all) {
        return 0;
    }
    TiltedDraw best = tiltedDraw(counts, size, mean, std::log(size / (all - size)), 0);
    double reach = 1;
    for (int attempt = 0; attempt < 60; ++attempt) {
        const TiltedDraw next = tiltedDraw(counts, size, mean, best.offset + (reach * best.offsetStep),
                                           std::max(0.0, best.slope + (reach * best.slopeStep)));
        const double gain = best.logDraws - next.logDraws;
        if (gain >= 0) {
            best = next;
        }
        if (std::abs(gain) < 1e-3) {
            break;
        }
        reach = gain >= 0 ? 1 : reach / 4;
    }
    return std::min(0.0, best.logDraws - logChoose(all, size));
}

} // namespace apn
