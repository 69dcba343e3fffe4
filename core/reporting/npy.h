#pragma once

#include "core/base/array.h"

namespace apn {

/// NumPy's file format 1.0, in float32.
std::string asNpy(const Array& array);

} // namespace apn
