#pragma once

#include <span>
#include <vector>

namespace apn {

/// One labelled image's softmax.
struct SoftmaxCase
{
    std::vector<float> logs; ///< of each class's probability. The true class's must be finite
    std::size_t trueClass = 0;
    double weight = 1;
};

/// The temperature from 0.05 to 20 at which the true classes have the least log loss.
double fitTemperature(std::span<const SoftmaxCase* const> cases);

/// One class's softmax at a temperature, from all the classes' probabilities.
double softmaxAt(double temperature, std::span<const float> probabilities, std::size_t index);

} // namespace apn
