#pragma once

#include "core/model/reference.h"

namespace apn {

/// How far a feature is from a model's training images.
struct Distances
{
    double neighbour = 0;      ///< to the nearest training image, between features of unit length
    double mahalanobis = 0;    ///< to the nearest centroid
    double centroidKernel = 0; ///< a Gaussian kernel of the plain distance to the nearest centroid

    bool operator==(const Distances&) const = default;
};

/// For each feature, the same to the bit whatever others come with it. The reference is read once for all of
/// them, so a few dozen take much less time together than apart.
std::vector<Distances> distancesFrom(const Reference& reference,
                                     std::span<const std::span<const float>> features);

inline Distances distancesFrom(const Reference& reference, std::span<const float> feature)
{
    return distancesFrom(reference, {&feature, 1}).front();
}

} // namespace apn
