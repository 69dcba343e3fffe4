#pragma once

#include "core/base/job.h"
#include "core/model/model.h"

#include <QString>

namespace apn {

inline constexpr QStringView usualBackbone = u"facebook/dinov2-small";
inline constexpr QStringView usualTunedBackbone = u"timm/resnet50.a1_in1k";

/// A backbone to train on.
struct BackboneChoice
{
    std::optional<HubFile> hubFile; ///< absent if a model must hold the weights itself
    Weights weights;                ///< as graphOf() takes them, unless that refuses them
    Preprocessing preprocessing;    ///< our crop, with the mean and deviation of its config
};

/// Takes a file, a folder that timm or transformers has saved, or a name on huggingface.co. `prefix` chooses
/// among several backbones in one file, and may be empty. Throws Error.
BackboneChoice chooseBackbone(const QString& nameOrPath, const QString& prefix, const Job& job);

/// The weights of a model that names its backbone. Throws what obtainFromHub() does.
Weights obtainBackbone(const HubFile& file, const Job& job);

} // namespace apn
