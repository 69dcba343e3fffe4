#pragma once

#include "core/files/json.h"
#include "core/model/model.h"

// The notes in a model file: a list in its description, and all their patches as one run of bytes.

namespace apn {

Json toJson(const std::vector<PrototypeNote>& notes);
std::string joinedPatches(const std::vector<PrototypeNote>& notes);

/// The model has its attributes and classes. Throws Error or Json::exception.
std::vector<PrototypeNote> storedNotes(const Json& json, std::string_view patches, const Model& model);

} // namespace apn
