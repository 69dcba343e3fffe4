#pragma once

#include "core/model/model.h"

// Changes to a model's prototypes. Each throws Error, and changes nothing, if it is not allowed. All but
// renaming call for refit(), unless they touch only muted prototypes.

namespace apn {

/// Throws Error if the name is empty, or another prototype's.
void requireFreeName(const Model& model, const std::string& name, std::optional<std::size_t> own = {});

void renamePrototype(Model& model, std::size_t prototype, const std::string& name);
/// At least three, or all if it has fewer, stay in use.
void mutePrototypes(Model& model, std::span<const std::size_t> prototypes, bool muted);
/// Likewise.
void deletePrototypes(Model& model, std::span<const std::size_t> prototypes);
/// The first takes the mean direction of all, and the best patch of each. The others go. They must be of one
/// class, or taught.
void mergePrototypes(Model& model, std::span<const std::size_t> prototypes);
/// At the end, with no weight for any class.
void addPrototype(Model& model, const std::string& name, std::span<const float> direction, PrototypeNote note,
                  bool muted);

/// Whether the two would give each image the same p(x) and class, as far as their prototypes decide.
bool haveSamePrototypesInUse(const Model& first, const Model& second);

} // namespace apn
