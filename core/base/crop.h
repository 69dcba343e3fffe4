#pragma once

#include "core/base/image.h"

#include <array>
#include <cstdint>

namespace apn {

enum class Framing : std::uint8_t {
    Centre,            ///< as in torchvision and timm, where the crop's offset rounds half to even
    CentreRoundedDown, ///< as in transformers
    Whole,             ///< both sides are resized to the shorter side's length before the crop
};

/// How a photograph becomes the network's input.
struct Preprocessing
{
    int shorterSide = 256;
    int cropSide = 224;
    std::array<float, 3> mean = {0.485F, 0.456F, 0.406F};
    std::array<float, 3> deviation = {0.229F, 0.224F, 0.225F};
    Framing framing = Framing::Centre;
    bool bicubic = false; ///< otherwise the resize is bilinear

    bool operator==(const Preprocessing&) const = default;
};

/// A square of the upright photograph, in its pixels.
struct CropBox
{
    double left = 0;
    double top = 0;
    double side = 0;

    bool operator==(const CropBox&) const = default;
};

/// Where the crop lies along one side of the photograph.
struct CropAxis
{
    int photoLength = 0;
    std::int64_t resizedLength = 0;
    std::int64_t offset = 0; ///< of the crop, in resized pixels
    int cropLength = 0;

    /// Photograph pixels per resized pixel.
    double scale() const { return photoLength / static_cast<double>(resizedLength); }
    /// From a fraction of the crop (0 to 1) to photograph pixels, and back.
    double toPhoto(double fraction) const;
    double toCrop(double position) const;

    bool operator==(const CropAxis&) const = default;
};

/// Ties the square that the network saw to the upright photograph.
struct CropGeometry
{
    CropAxis x;
    CropAxis y;

    Point toPhoto(Point fraction) const { return {.x = x.toPhoto(fraction.x), .y = y.toPhoto(fraction.y)}; }
    Point toCrop(Point position) const { return {.x = x.toCrop(position.x), .y = y.toCrop(position.y)}; }
    Size photoSize() const { return {.width = x.photoLength, .height = y.photoLength}; }

    bool operator==(const CropGeometry&) const = default;
};

/// torchvision's Resize and CenterCrop: the long side is truncated, and the offset rounds half to even.
CropGeometry cropGeometry(Size photo, const Preprocessing& preprocessing);

/// The box is first made to fit into the photograph, and moved there.
CropGeometry cropGeometry(Size photo, const CropBox& box, int cropSide);

/// The whole photograph, squeezed into a square.
CropGeometry wholeGeometry(Size photo, int cropSide);

/// The crop's pixels, equal byte for byte to those of Pillow's antialiased resize. Only the crop is
/// computed, so a thin strip of a photograph costs no more than a square one.
RgbImage cropImage(const RgbImage& photo, const Preprocessing& preprocessing, const CropGeometry& geometry);

/// The centre crop.
inline RgbImage cropImage(const RgbImage& photo, const Preprocessing& preprocessing)
{
    return cropImage(photo, preprocessing, cropGeometry(photo.size, preprocessing));
}

} // namespace apn
