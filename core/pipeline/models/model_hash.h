#pragma once

#include "core/domain/model.h"

namespace apn {

/// A SHA-256, in hex, of all that decides the model's scores. Its name and its τ are left out, so
/// runs stay valid when τ is saved. Saved runs hold it: what goes into it must never change for an existing
/// kind of model.
std::string modelHash(const Model& model);

} // namespace apn
