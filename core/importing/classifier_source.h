#pragma once

#include "core/base/array.h"
#include "core/base/job.h"
#include "core/model_files/network_config.h"

namespace apn {

/// What was given to import. It has either weights or an ONNX file.
struct ClassifierSource
{
    Weights weights;
    std::string onnx; ///< with all its tensors inside
    ConfigFiles configs;
};

/// Takes a file, a folder that timm or transformers has saved or, if there is none at that path, a name on
/// huggingface.co. Throws Error or Cancelled.
ClassifierSource readClassifierSource(const QString& source, const Job& job);

} // namespace apn
