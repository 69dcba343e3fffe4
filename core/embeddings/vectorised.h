#pragma once

#include <array>

/// Before a function: the compiler makes a version of it, and of all that it calls, for each instruction set,
/// and the processor's own is chosen at the start. All give the same numbers, since none fuses a product and
/// a sum.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define APN_VECTORISED                                                                                       \
    [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"),                                     \
      gnu::optimize("O3", "fp-contract=off", "no-math-errno", "no-trapping-math"), gnu::flatten]]
#else
#define APN_VECTORISED
#endif

namespace apn {

/// Half onto half, so that it takes a few vector instructions.
template <std::size_t Count>
float sumOfLanes(const std::array<float, Count>& lanes)
{
    if constexpr (Count == 1) {
        return lanes[0];
    } else {
        std::array<float, Count / 2> halves{};
        for (std::size_t lane = 0; lane < Count / 2; ++lane) {
            halves[lane] = lanes[lane] + lanes[lane + (Count / 2)];
        }
        return sumOfLanes(halves);
    }
}

} // namespace apn
