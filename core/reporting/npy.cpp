#include "core/reporting/npy.h"

#include <bit>
#include <format>

namespace apn {

std::string asNpy(const Array& array)
{
    static_assert(std::endian::native == std::endian::little, "the values are copied as they are");
    constexpr std::size_t preamble = 10;
    constexpr std::size_t alignment = 64;
    std::string shape;
    for (const std::int64_t length : array.shape) {
        shape += std::format("{}, ", length);
    }
    std::string header = std::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}), }}", shape);
    header.append(alignment - 1 - ((preamble + header.size()) % alignment), ' ') += '\n';
    std::string file = "\x93NUMPY";
    file += {1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
    return (file + header)
        .append(reinterpret_cast<const char*>(array.values.data()), array.values.size() * sizeof(float));
}

} // namespace apn
