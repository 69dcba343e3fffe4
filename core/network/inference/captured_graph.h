#pragma once

#include <c10/core/Device.h>

#include <functional>
#include <string>

namespace apn {

struct CapturedGraph
{
    std::function<void()> launch; ///< all of the work at once
    std::string failure;          ///< why `launch` is empty
};

/// Records the GPU's work for `step` as a CUDA graph. `step` must use the same tensors each time and never
/// wait for the GPU.
CapturedGraph captureGraph(c10::Device device, const std::function<void()>& step);

} // namespace apn
