#include "core/network/inference/captured_graph.h"

#ifdef APN_CUDA_GRAPHS
#include <ATen/cuda/CUDAGraph.h>
#include <c10/core/StreamGuard.h>
#include <c10/cuda/CUDAStream.h>
#endif

namespace apn {

CapturedGraph captureGraph([[maybe_unused]] c10::Device device,
                           [[maybe_unused]] const std::function<void()>& step)
{
#ifdef APN_CUDA_GRAPHS
    // As plain streams, since CUDAStream's inline functions would need CUDA's runtime library to link.
    c10::cuda::getCurrentCUDAStream(device.index()).unwrap().synchronize();
    // The default stream cannot be recorded.
    const c10::Stream stream = c10::cuda::getStreamFromPool(false, device.index()).unwrap();
    const c10::StreamGuard guard(stream);
    const auto graph = std::make_shared<at::cuda::CUDAGraph>();
    // The first failure says the most: ending a recording that has failed fails too.
    std::string failure;
    const auto attempt = [&](const auto& work) {
        try {
            work();
        } catch (const c10::Error& error) {
            failure = failure.empty() ? error.msg().substr(0, error.msg().find('\n')) : failure;
        }
    };
    attempt([&] {
        step(); // cuDNN and cuBLAS choose their algorithms and take their memory here
        stream.synchronize();
        // A training may be using the GPU from another thread.
        graph->capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
    });
    if (failure.empty()) {
        attempt(step);
        attempt([&] { graph->capture_end(); });
    }
    return failure.empty() ? CapturedGraph{.launch = [graph] { graph->replay(); }}
                           : CapturedGraph{.failure = failure};
#else
    return {.failure = "CUDA's headers were not found when the program was built"};
#endif
}

} // namespace apn
