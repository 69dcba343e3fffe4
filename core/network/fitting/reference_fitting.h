#pragma once

#include "core/model/reference.h"

#include <optional>

namespace apn {

/// From images x feature width, with each image's class: all of a Reference but its levels. Nothing if no two
/// images of a class differ. Throws Error.
std::optional<Reference> fitReference(const Matrix& features, const std::vector<std::int64_t>& classes);

} // namespace apn
