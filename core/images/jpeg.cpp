#include "core/images/jpeg.h"

#include "core/images/vips_library.h"

#include <memory>

namespace apn {

std::string jpegOf(const RgbImage& image)
{
    constexpr int quality = 88;
    startVips();
    const std::unique_ptr<VipsArea, decltype(&vips_area_unref)> jpeg(
        VIPS_AREA(vips::VImage::new_from_memory(image.pixels.data(), image.pixels.size(), image.size.width,
                                                image.size.height, RgbImage::channels, VIPS_FORMAT_UCHAR)
                      .jpegsave_buffer(vips::VImage::option()
                                           ->set("Q", quality)
                                           ->set("optimize_coding", true)
                                           ->set("keep", VIPS_FOREIGN_KEEP_NONE))),
        vips_area_unref);
    return {static_cast<const char*>(jpeg->data), jpeg->length};
}

} // namespace apn
