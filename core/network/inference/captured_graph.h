#pragma once

#include <c10/core/Device.h>

#include <functional>

namespace apn {

/// Records the GPU's work for `step` as a CUDA graph, and gives what launches all of it at once. `step` must
/// use the same tensors each time and never wait for the GPU. It gives nothing where this build has no CUDA
/// headers, or the work cannot be recorded.
std::function<void()> captureGraph(c10::Device device, const std::function<void()>& step);

} // namespace apn
