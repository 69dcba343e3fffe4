#pragma once

#include "core/explain/explanation.h"

#include <map>

// Changes to an image or to what the heads saw in it, to find out what the verdict rests on.

namespace apn {

/// By attribute: a level from 0 to 1, or nothing to mute it.
using AttributeEdits = std::map<std::size_t, std::optional<double>>;

/// The explanation with both heads' values for these attributes replaced. A muted attribute has a score and a
/// confidence of 0. A level runs from the least to the most that the attribute reached in the model's
/// training images or, if the model keeps none, that any attribute reaches in this image.
Explanation withEdits(const Explanation& explanation, const Model& model, const AttributeEdits& edits,
                      const ClassChoice& choice = {});

/// Where the attribute's class score lies on that scale.
double levelOf(const Explanation& explanation, const Model& model, std::size_t attribute);

/// A rectangle in fractions of the crop.
struct Region
{
    Point topLeft;
    Point bottomRight;

    bool operator==(const Region&) const = default;
};

/// The crop with the regions in the colour that the network reads as zero.
RgbImage masked(RgbImage crop, std::span<const Region> regions, const Preprocessing& preprocessing);

} // namespace apn
