#pragma once

#include "core/base/image.h"

#include <span>
#include <vector>

// Two ways to estimate the chance of a yes from weighted examples. There must be at least one.

namespace apn {

struct Observation
{
    std::vector<double> inputs;
    bool outcome = false;
    double weight = 1;
};

/// The rising curve over the first input with the least squared error, as its corners.
std::vector<Point> fitIsotonic(std::vector<Observation> observations);
/// Straight between the corners, and level beyond them.
double isotonicAt(std::span<const Point> corners, double input);

/// An intercept, then a coefficient for each input. It minimises the weighted log loss plus half the squared
/// coefficients of the standardised inputs, and aims at Platt's softened targets, so it stays finite on any
/// data.
std::vector<double> fitLogistic(std::span<const Observation> observations);
double logisticAt(std::span<const double> coefficients, std::span<const double> inputs);

} // namespace apn
