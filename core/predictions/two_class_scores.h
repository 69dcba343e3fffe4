#pragma once

#include "core/sets/scores.h"

namespace apn {

/// Tables of two classes often hold the probability of one of them, which is no confidence where the other is
/// predicted. If the rows show that, this gives that class: the rows that predict it lie above those that
/// predict the other, and some lie below a half, which the larger of two probabilities never does. It is
/// noIndex for a positive class that no row names.
std::optional<std::int32_t> positiveClassOf(std::span<const ScoredImage> rows,
                                            std::span<const std::string> classes);

/// Whether the name is the usual one of the positive class, such as 1 or true, or of the negative one.
std::optional<bool> polarityOf(const std::string& name);

} // namespace apn
