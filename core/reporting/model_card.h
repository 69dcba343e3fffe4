#pragma once

#include "core/model/model.h"
#include "core/reporting/table.h"

namespace apn {

/// What a model's file says of it, as a property and a value a row.
Table modelCard(const Model& model);

} // namespace apn
