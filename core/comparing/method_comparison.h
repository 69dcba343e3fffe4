#pragma once

#include "core/comparing/method_plan.h"

namespace apn {

/// Computes the features once, and trains every method on them with each seed. Nothing is fitted or chosen on
/// a test or an OOD image. Throws Error or Cancelled.
MethodResults compareMethods(const MethodOptions& options, const Job& job);

} // namespace apn
