#pragma once

#include "core/domain/array.h"

namespace apn {

/// A DINOv2 vision transformer, for crops of one size.
struct Dinov2Layout
{
    /// The weights do not tell it. It is the same in every published size.
    static constexpr std::int64_t headWidth = 64;
    static constexpr float normEpsilon = 1e-6F;

    std::int64_t width = 0;
    std::int64_t patchSide = 0;      ///< in pixels
    std::int64_t storedGridSide = 0; ///< in cells, of the position embeddings
    std::int64_t gridSide = 0;       ///< in cells, of a crop
    std::vector<std::string> layers; ///< their prefixes, such as "encoder.layer.0."

    /// Such as "DINOv2 ViT-S/14".
    std::string architecture() const;
};

/// Whether the names are of the kind that Hugging Face gives a DINOv2's tensors. It checks nothing else.
bool hasDinov2Names(const Weights& weights);

/// The sizes follow from the shapes. Throws Error if a tensor is missing, misshapen or foreign to a DINOv2
/// without registers and SwiGLU, or if the crop does not divide into patches.
Dinov2Layout dinov2LayoutOf(const Weights& weights, int cropSide);

} // namespace apn
