#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace apn {

namespace fields {
class File;
}

/// An ONNX file as one run of bytes, with the tensors that it keeps in other files put inside. Throws Error
/// if one of those is not within `folder`, or as parseOnnx() does.
std::string selfContainedOnnx(std::string_view bytes, const std::filesystem::path& folder);

/// Throws Error unless it is an ONNX file that has standard operators alone and names no other file.
fields::File parseOnnx(std::string_view bytes);

} // namespace apn
