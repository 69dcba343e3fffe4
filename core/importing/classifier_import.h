#pragma once

#include "core/importing/classifier_source.h"
#include "core/importing/model_import.h"

namespace apn {

/// Keeps a user's classifier as it is, and discovers prototypes in its last feature map. Throws Error or
/// Cancelled.
ImportResult importClassifier(ClassifierSource source, const ImportOptions& options, const Job& job);

} // namespace apn
