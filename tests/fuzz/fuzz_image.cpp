// Needs: core/images/decode.cpp core/files/file_io.cpp core/files/image_files.cpp core/images/jxl_header.cpp
// Needs: core/files/mapped_file.cpp core/images/sample_depth.cpp core/images/srgb.cpp
// Needs: core/images/stored_image.cpp core/images/tiff_tags.cpp core/images/vips_library.cpp
// Needs: -lvips-cpp -lvips -lgobject-2.0 -lglib-2.0 -ltiff -lturbojpeg -ljxl -lopencv_core -lopencv_imgproc

#include "core/images/decode.h"
#include "tests/fuzz/fuzz_target.h"

using namespace apn;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    fuzz::isAccepted([&] {
        const RgbImage image =
            decodeImage(QByteArrayView(data, static_cast<qsizetype>(size)).toByteArray(), {});
        fuzz::require(!image.pixels.empty() && image.pixels.size() == image.offset(0, image.size.height));
    });
    return 0;
}
