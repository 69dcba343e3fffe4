#include "core/network/inference/captured_graph.h"

#ifdef APN_CUDA_GRAPHS
#include <ATen/cuda/CUDAGraph.h>
#include <c10/core/StreamGuard.h>
#include <c10/cuda/CUDAStream.h>
#endif

namespace apn {

std::function<void()> captureGraph([[maybe_unused]] c10::Device device,
                                   [[maybe_unused]] const std::function<void()>& step)
{
#ifdef APN_CUDA_GRAPHS
    // As plain streams, since CUDAStream's inline functions would need CUDA's runtime library to link.
    c10::cuda::getCurrentCUDAStream(device.index()).unwrap().synchronize();
    // The default stream cannot be recorded.
    const c10::Stream stream = c10::cuda::getStreamFromPool(false, device.index()).unwrap();
    const c10::StreamGuard guard(stream);
    const auto graph = std::make_shared<at::cuda::CUDAGraph>();
    try {
        step(); // cuDNN and cuBLAS choose their algorithms and take their memory here
        stream.synchronize();
        // A training may be using the GPU from another thread.
        graph->capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
        try {
            step();
        } catch (const c10::Error&) {
            graph->capture_end();
            throw;
        }
        graph->capture_end();
        return [graph] { graph->replay(); };
    } catch (const c10::Error&) {
        return {};
    }
#else
    return {};
#endif
}

} // namespace apn
