#include "core/network/graph/device.h"

#include "core/base/error.h"

#include <ATen/Parallel.h>
#include <torch/cuda.h>

#include <charconv>
#include <cstdlib>
#include <malloc.h>

namespace apn {
namespace {

std::optional<int> requestedGpu(std::string_view request)
{
    constexpr std::string_view prefix = "cuda:";
    if (request == "cuda") {
        return 0;
    }
    if (!request.starts_with(prefix)) {
        return std::nullopt;
    }
    const char* last = std::to_address(request.end());
    int index = 0;
    const auto [end, error] = std::from_chars(std::to_address(request.begin() + prefix.size()), last, index);
    return error == std::errc() && end == last && index >= 0 ? std::optional(index) : std::nullopt;
}

int gpuCount()
{
    return torch::cuda::is_available() ? static_cast<int>(torch::cuda::device_count()) : 0;
}

} // namespace

bool isDeviceRequest(std::string_view request)
{
    return request == "auto" || request == "cpu" || requestedGpu(request);
}

Device selectDevice(std::string_view request, int threads)
{
    if (!isDeviceRequest(request)) {
        throw Error({}, "there is no device called " + std::string(request),
                    "Use auto, cpu, cuda or cuda:N.");
    }
    if (request == "cpu") {
        return {.cudaIndex = std::nullopt, .threads = threads};
    }
    const int gpus = gpuCount();
    if (request == "auto") {
        return {.cudaIndex = gpus > 0 ? std::optional(0) : std::nullopt, .threads = threads};
    }
    if (gpus == 0) {
        throw Error({}, "CUDA was asked for, but no CUDA GPU is available",
                    "It needs an NVIDIA GPU, its driver and a CUDA build of LibTorch. Use --device cpu "
                    "without them.");
    }
    const std::optional<int> index = requestedGpu(request);
    if (index >= gpus) {
        throw Error({}, "there is no GPU " + std::string(request),
                    "The last is cuda:" + std::to_string(gpus - 1) + ".");
    }
    return {.cudaIndex = index, .threads = threads};
}

int threadsOf(const Device& device)
{
    return device.threads > 0 ? device.threads : at::get_num_threads();
}

std::string describe(const Device& device)
{
    if (device.cudaIndex) {
        return "CUDA GPU " + std::to_string(*device.cudaIndex);
    }
    const int threads = threadsOf(device);
    return "CPU, " + std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

void tuneProcess()
{
    // After each image, OpenMP's idle threads would spin for 200 ms on cores that decoding and painting need.
    setenv("KMP_BLOCKTIME", "2", 0);
    // Huge pages for the large tensors of a training, which malloc maps afresh each time.
    setenv("THP_MEM_ALLOC_ENABLE", "1", 0);
    // Keeping freed activations for the next image saves a page fault per 4 KB of them.
    constexpr int megabyte = 1 << 20;
    mallopt(M_MMAP_THRESHOLD, 32 * megabyte); // the most that glibc allows
    mallopt(M_TRIM_THRESHOLD, 256 * megabyte);
    mallopt(M_TOP_PAD, 64 * megabyte);
}

} // namespace apn
