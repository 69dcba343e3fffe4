#pragma once

// GLib has a field of this name.
#pragma push_macro("signals")
#undef signals
#include <vips/vips8>
#pragma pop_macro("signals")

#include <cstdint>
#include <functional>
#include <span>

namespace apn {

/// Call it before any other use of libvips. It switches off the readers of what is no photograph, such as SVG
/// and PDF. Any thread.
void startVips();

/// Computes the image on the caller's thread, and hands over its rows from the top. Throws vips::VError.
void forEachRow(const vips::VImage& image, const std::function<void(std::span<const std::uint8_t>)>& take);

} // namespace apn
