#include "core/images/vips_library.h"

#include "core/base/error.h"

#include <mutex>

namespace apn {

void startVips()
{
    static std::once_flag once;
    std::call_once(once, [] {
        // What is wrong with a file is reported as an Error, with its name.
        g_log_set_handler(
            "VIPS", G_LOG_LEVEL_WARNING, [](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
        if (vips_init("apnscope") != 0) {
            throw Error({}, std::string("libvips cannot start: ") + vips_error_buffer());
        }
        vips_cache_set_max(0);   // it would keep pointers to bytes that are gone
        vips_concurrency_set(1); // images are worked on side by side already
        vips_operation_block_set("VipsForeignLoad", TRUE);
        for (const std::string format :
             {"Jpeg", "Png", "Webp", "Tiff", "Nsgif", "Heif", "Jxl", "Jp2k", "Ppm", "Magick", "Magick7"}) {
            vips_operation_block_set(("VipsForeignLoad" + format).c_str(), FALSE);
        }
    });
}

void forEachRow(const vips::VImage& image, const std::function<void(std::span<const std::uint8_t>)>& take)
{
    constexpr int stripHeight = 16;
    const vips::VRegion strip = image.region();
    const std::size_t rowBytes = VIPS_IMAGE_SIZEOF_LINE(image.get_image());
    for (int top = 0; top < image.height(); top += stripHeight) {
        const int end = std::min(top + stripHeight, image.height());
        strip.prepare(0, top, image.width(), end - top);
        for (int y = top; y < end; ++y) {
            take({strip.addr(0, y), rowBytes});
        }
    }
}

} // namespace apn
