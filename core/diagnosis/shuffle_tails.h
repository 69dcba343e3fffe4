#pragma once

#include <cstddef>
#include <span>

// How likely it is that images drawn at random, without replacement, do as badly as some chosen ones did. The
// chances are given as logarithms, since among many images they are too small for a double.

namespace apn {

/// Fisher's exact test: that `drawn` of `count` images hold `drawnWrong` or more of the `wrong` ones. At or
/// below the expected number it gives 0.
double logChanceOfErrors(std::size_t count, std::size_t wrong, std::size_t drawn, std::size_t drawnWrong);

/// That `drawn` images' values sum to `sum` or more, where `counts[value]` images have each value. It is a
/// bound, and never below the true chance.
double logChanceOfSum(std::span<const std::size_t> counts, std::size_t drawn, std::size_t sum);

} // namespace apn
