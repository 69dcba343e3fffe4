#pragma once

#include "core/base/array.h"
#include "core/base/job.h"
#include "core/importing/classifier_config.h"

namespace apn {

/// What was given to import. It has either weights or an ONNX file.
struct ClassifierSource
{
    Weights weights;
    std::string onnx;        ///< with all its tensors inside
    QByteArray config;       ///< config.json; empty if there is none
    QByteArray preprocessor; ///< preprocessor_config.json; likewise
};

/// Takes a file, a folder that timm or transformers has saved or, if there is none at that path, a name on
/// huggingface.co. Throws Error or Cancelled.
ClassifierSource readClassifierSource(const QString& source, const Job& job);

} // namespace apn
