#pragma once

#include "core/model/model.h"

namespace apn {

/// A SHA-256, in hex, of all that decides the model's scores. Its name, its τ and its record of images are
/// left out, so runs stay valid when τ is saved. Saved runs hold it: what goes into it must never change for
/// an existing kind of model.
std::string modelHash(const Model& model);

/// The same of what decides its features and its own logits, whatever its prototypes are.
std::string networkHash(const Model& model);

/// A short hash of which images trained and calibrated the model. Empty for an empty record.
std::string recordHash(const ImageRecord& record);

} // namespace apn
