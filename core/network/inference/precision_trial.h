#pragma once

#include "core/explain/explanation.h"

#include <functional>

namespace apn {

/// Finds the fastest arithmetic whose confidences stay within 1e-3 of single precision, for one model on the
/// images that it is really given. The first images are computed both ways, and then a batch now and then.
class PrecisionTrial
{
public:
    using Compute = std::function<std::vector<ClassifierOutput>(Arithmetic)>;

    /// The outputs of one batch. One that is computed both ways gives those of single precision.
    std::vector<ClassifierOutput> run(const Compute& compute);

    /// The fastest that has not failed.
    Arithmetic candidate() const { return m_candidate; }

private:
    Arithmetic m_candidate = Arithmetic::Half;
    std::size_t m_passed = 0;    ///< images on which the candidate has agreed
    std::size_t m_unchecked = 0; ///< images since then
};

} // namespace apn
