#pragma once

#include "core/explain/classifier.h"

// Cropping around the subject of a photograph. docs/method.md gives the rule.

namespace apn {

enum class CropChoice : std::uint8_t {
    Auto, ///< around the subject, if the model allows it
    Centre,
};

/// Where a user wants one photograph cropped.
struct CropWish
{
    CropChoice choice = CropChoice::Auto;
    std::optional<CropBox> box; ///< in place of the choice

    bool operator==(const CropWish&) const = default;
};

/// The model, or for CropChoice::Centre a copy that never leaves the centre crop. Both have one hash.
std::shared_ptr<const Model> withCrop(std::shared_ptr<const Model> model, CropChoice choice);

/// What the network made of one crop of a photograph.
struct Look
{
    CropGeometry crop;
    ClassifierOutput output;
};

/// Gives another crop of the photograph of one of the looks, or nothing if that can no longer be read.
using Recrop = std::function<std::optional<RgbImage>(std::size_t look, const CropGeometry& crop)>;

/// Gives each look, which has the centre crop whose pixels are in `centres`, its output. Where that crop
/// misses the subject, the look moves there, which takes up to two more batches. `threads` threads call
/// `recrop` at once. Throws what `network` does.
void runLooks(std::span<Look> looks, std::span<const RgbImage> centres, const Model& model,
              const Recrop& recrop, const BatchRunner& network, Detail detail, std::size_t threads = 1);

/// With Detail::Maps. `photo` is upright and of any size.
Explanation explainPhoto(const RgbImage& photo, const Model& model, const BatchRunner& network,
                         const CropWish& wish = {}, const ClassChoice& choice = {});

} // namespace apn
