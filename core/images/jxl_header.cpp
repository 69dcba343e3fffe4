#include "core/images/jxl_header.h"

#include <jxl/decode_cxx.h>

namespace apn {

bool hasDefaultLinearMark(QByteArrayView jxl)
{
    const JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
    JxlDecoderSubscribeEvents(decoder.get(), JXL_DEC_COLOR_ENCODING);
    JxlDecoderSetInput(decoder.get(), reinterpret_cast<const std::uint8_t*>(jxl.data()), jxl.size());
    JxlBasicInfo info{.orientation = JXL_ORIENT_IDENTITY};
    JxlColorEncoding mark{.white_point = JXL_WHITE_POINT_D65,
                          .primaries = JXL_PRIMARIES_SRGB,
                          .transfer_function = JXL_TRANSFER_FUNCTION_SRGB};
    return JxlDecoderProcessInput(decoder.get()) == JXL_DEC_COLOR_ENCODING &&
           JxlDecoderGetBasicInfo(decoder.get(), &info) == JXL_DEC_SUCCESS && info.bits_per_sample > 8 &&
           info.exponent_bits_per_sample == 0 &&
           JxlDecoderGetColorAsEncodedProfile(decoder.get(), JXL_COLOR_PROFILE_TARGET_ORIGINAL, &mark) ==
               JXL_DEC_SUCCESS &&
           mark.transfer_function == JXL_TRANSFER_FUNCTION_LINEAR &&
           (mark.color_space == JXL_COLOR_SPACE_GRAY || mark.primaries == JXL_PRIMARIES_SRGB);
}

} // namespace apn
