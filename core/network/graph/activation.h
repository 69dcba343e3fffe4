#pragma once

#include <cstdint>

namespace apn {

enum class Activation : std::uint8_t { None, Relu, Gelu };

} // namespace apn
