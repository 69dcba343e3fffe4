#pragma once

#include "core/explain/explanation.h"

#include <functional>

namespace apn {

/// Finds how much of a backbone can run in half precision while its confidences stay within 1e-3 of single
/// precision, for one model on the images that it is really given. The first images are computed both ways,
/// and then a batch now and then. It is the first layers that stay in single precision, since the others
/// magnify their errors.
class PrecisionTrial
{
public:
    /// With that share of the layers in single precision.
    using Compute = std::function<std::vector<ClassifierOutput>(double singleShare)>;

    /// The outputs of one batch. One that is computed both ways gives those of single precision.
    std::vector<ClassifierOutput> run(const Compute& compute);

    /// The least that has not failed, from 0 to 1.
    double singleShare() const;

private:
    /// Counts the images as compared.
    bool passes(std::span<const ClassifierOutput> quick, std::span<const ClassifierOutput> exact);

    std::size_t m_failures = 0;
    std::size_t m_compared = 0;  ///< images, at this share
    std::size_t m_strays = 0;    ///< those of them that were close to the limit
    std::size_t m_unchecked = 0; ///< batches since then
};

} // namespace apn
