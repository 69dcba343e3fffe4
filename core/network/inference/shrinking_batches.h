#pragma once

#include <algorithm>
#include <cstddef>

namespace apn {

/// Calls `run(first, count)` over `total` items, at most `size` at a time. Where that throws OutOfMemory, it
/// halves `size` for good and tries again, until even one item fails.
template <typename OutOfMemory>
void inShrinkingBatches(std::size_t total, std::size_t& size, const auto& run)
{
    for (std::size_t first = 0; first < total;) {
        const std::size_t count = std::min(size, total - first);
        try {
            run(first, count);
            first += count;
        } catch (const OutOfMemory&) {
            if (count == 1) {
                throw;
            }
            size = count / 2;
        }
    }
}

} // namespace apn
