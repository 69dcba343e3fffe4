#pragma once

#include "core/base/array.h"

#include <cstdint>

namespace apn {

/// What a model keeps of its training images. A feature here is the backbone's output averaged over cells.
struct Reference
{
    Matrix neighbours; ///< images x feature width, each of unit length
    Matrix centroids;  ///< seen classes x feature width
    /// Square, and the inverse of a Cholesky factor of the covariance within classes: it turns Mahalanobis
    /// distances into plain ones.
    Matrix whitening;
    Matrix whitenedCentroids;
    double spread = 0; ///< the mean squared distance of an image from its class's centroid
    Matrix levels;     ///< attributes x AttributeLevel

    bool operator==(const Reference&) const = default;
};

/// The least and the most that an attribute reached in the training images.
enum AttributeLevel : std::uint8_t { LeastScore, MostScore, LeastCosine, MostCosine, AttributeLevelCount };

/// The most training images that are kept as neighbours.
inline constexpr std::size_t mostNeighbours = 2000;

} // namespace apn
