#pragma once

#include "core/stats/reliability.h"

namespace apn {

/// Błasiok and Nakkiran's smooth ECE: the integral of |outcome − confidence| after smoothing with a Gaussian
/// that is reflected at 0 and 1, at the width that equals the result. There must be an outcome.
double smoothEce(const RankedOutcomes& outcomes);

} // namespace apn
