#include "core/stats/temperature.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

/// The first and second derivatives of the log loss, by the inverse of the temperature.
std::pair<double, double> lossSlopes(std::span<const SoftmaxCase* const> cases, double inverse)
{
    double slope = 0;
    double curvature = 0;
    for (const SoftmaxCase* one : cases) {
        const float largest = std::ranges::max(one->logs);
        double sum = 0;
        double mean = 0;
        double square = 0;
        for (const float log : one->logs) {
            if (const float gap = log - largest; std::isfinite(gap)) {
                const double share = std::exp(gap * static_cast<float>(inverse));
                sum += share;
                mean += share * gap;
                square += share * gap * gap;
            }
        }
        mean /= sum;
        slope += one->weight * (mean - (one->logs[one->trueClass] - largest));
        curvature += one->weight * ((square / sum) - (mean * mean));
    }
    return {slope, curvature};
}

} // namespace

double fitTemperature(std::span<const SoftmaxCase* const> cases)
{
    // The loss is convex in the inverse. Newton's steps find its least, and halving keeps them in bounds.
    constexpr int mostSteps = 50;
    double low = 1.0 / 20;
    double high = 1 / 0.05;
    double inverse = 1;
    for (int step = 0; step < mostSteps; ++step) {
        const auto [slope, curvature] = lossSlopes(cases, inverse);
        (slope > 0 ? high : low) = inverse;
        const double newton = curvature > 0 ? inverse - (slope / curvature) : 0;
        const double next = newton >= low && newton <= high ? newton : std::sqrt(low * high);
        if (std::abs(next - inverse) < 1e-6 * inverse) {
            break;
        }
        inverse = next;
    }
    return 1 / inverse;
}

double softmaxAt(double temperature, std::span<const float> probabilities, std::size_t index)
{
    const float largest = std::ranges::max(probabilities);
    const auto power = static_cast<float>(1 / temperature);
    double sum = 0;
    for (const float probability : probabilities) {
        sum += std::pow(probability / largest, power);
    }
    return std::pow(probabilities[index] / largest, power) / sum;
}

} // namespace apn
