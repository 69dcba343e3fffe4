#pragma once

#include "core/base/array.h"
#include "core/base/job.h"

#include <QString>

namespace apn {

/// The most values that a checkpoint or a backbone file may hold. A ResNet-152 has 60 million.
inline constexpr std::int64_t maxWeightValues = 130'000'000;

/// The state dict in either of torch.save's formats or in safetensors, whatever the file's name, without the
/// "module." that DataParallel puts before each name. Nothing in it is executed; Python objects beside the
/// state dict are a notice. Throws Error, without a file name.
Weights parseWeights(QByteArrayView bytes, const Job& job = {});

/// The same for a file. Throws Error.
Weights readWeights(const QString& path, const Job& job = {});

/// Whether the name ends as those of PyTorch's and safetensors' files do.
bool hasWeightsSuffix(const QString& path);
bool hasOnnxSuffix(const QString& path);

/// In a folder that transformers or timm has saved. Empty if it has none.
QString weightsFileIn(const QString& folder);

} // namespace apn
