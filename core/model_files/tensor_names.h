#pragma once

#include "core/base/array.h"

#include <QString>

namespace apn {

// Our names are torchvision's for a ResNet, and those of transformers' DINOv2 for a vision transformer.
inline constexpr const char* classTokenName = "embeddings.cls_token";
inline constexpr const char* positionsName = "embeddings.position_embeddings";
inline constexpr const char* patchKernelName = "embeddings.patch_embeddings.projection.weight";

/// How one library names a family's tensors.
struct Naming
{
    std::string anchor; ///< one of its names. What comes before that in a file is the prefix of all
    /// Patterns and their replacements, which are applied in turn. A name that none matches is not the
    /// backbone's.
    std::vector<std::pair<QString, QString>> renames;
    float normEpsilon = 1e-6F;
};

struct BackbonePlace
{
    const Naming* naming = nullptr;
    std::string prefix; ///< empty, or such as "module.encoder_q."
};

/// All that are named in one way, which is several where a checkpoint has a network and a copy of it.
std::vector<BackbonePlace> backbonesIn(const Weights& tensors);

/// Moves the backbone's tensors out, under our names.
Weights takeBackbone(Weights& tensors, const BackbonePlace& place);

} // namespace apn
