#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace apn {

/// A stable sort by a float or a double, several times as fast as std::sort on many items.
template <typename Item, typename Key = std::identity>
void radixSort(std::vector<Item>& items, const Key& key = {})
{
    using Number = std::remove_cvref_t<std::invoke_result_t<Key, const Item&>>;
    using Bits = std::conditional_t<sizeof(Number) == sizeof(std::uint32_t), std::uint32_t, std::uint64_t>;
    constexpr unsigned digitBits = 11;
    constexpr Bits sign = Bits{1} << ((8 * sizeof(Bits)) - 1);
    std::vector<Item> sorted(items.size());
    for (unsigned shift = 0; shift < 8 * sizeof(Bits); shift += digitBits) {
        const auto digitOf = [&](const Item& item) {
            // The bits are a sign and a size. This makes them one rising number, in which −0 equals 0.
            const auto bits = std::bit_cast<Bits>(std::invoke(key, item));
            return ((bits < sign ? bits + sign : Bits{0} - bits) >> shift) % (1U << digitBits);
        };
        std::array<std::uint32_t, 1U << digitBits> places{};
        for (const Item& item : items) {
            ++places[digitOf(item)];
        }
        if (std::ranges::max(places) == items.size()) {
            continue;
        }
        std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
        for (const Item& item : items) {
            sorted[places[digitOf(item)]++] = item;
        }
        items.swap(sorted);
    }
}

} // namespace apn
