#pragma once

#include "core/model/model.h"

#include <QRect>
#include <QRgb>

namespace apn::test {

/// A four-channel ResNet-18 with chosen weights: each cell's feature is the mean red, green and blue of its
/// own 32x32 pixels, and a 0. So a test knows where every peak belongs.
Weights colourBackbone();

/// A ResNet of depth 18, 34, 50 or 101 that is eight channels wide at its stem, with seeded random weights.
Weights narrowResNet(int depth);

/// The toy model's attributes. The last has a name that would be markup, a formula and a mnemonic.
enum ToyAttribute : std::uint8_t { Red, Green, Blue, Yellow, Awkward, ToyAttributeCount };

/// A model on colourBackbone() that knows red, green and (unseen) blue things. A patch of pure colour has a
/// confidence of 0.908 and grey has 0.5. Its τ is 0.7. Its 20 held-out confidences are 0.705, 0.715 … 0.895,
/// right from 0.805 up; its 10 OOD ones are 0.52, 0.54 … 0.70.
Model toyModel();

/// toyModel() with every score. Its chance of being right is p(x) − 0.5. Its class sets admit a seen class
/// from a softmax of 0.3 at 90% coverage, and an unseen one from 0.1. Its one training image is a red thing.
Model recalibratedToyModel();

/// The state dict of a checkpoint for writeToyDataset() and writeOwnDataset(), under the published names: an
/// attribute for each primary, on colourBackbone(). serializeSafetensors() makes a file of it.
Weights toyCheckpoint();

/// colourBackbone() with a linear head, under torchvision's names. Its outputs are blue, green and red, which
/// is the sorted order.
Weights toyClassifier();

/// A grey image with one patch of colour.
RgbImage patchImage(Size size, const QRect& patch, QRgb colour, std::uint8_t grey = 128);

inline constexpr QRgb red = 0xFFFF0000;
inline constexpr QRgb green = 0xFF00FF00;
inline constexpr QRgb blue = 0xFF0000FF;

/// It looks different in each of the eight orientations.
inline RgbImage lopsided()
{
    return patchImage({.width = 96, .height = 64}, {0, 0, 48, 16}, red);
}

} // namespace apn::test
