#include "core/network/graph/device.h"

#include "core/base/error.h"
#include "core/network/graph/cpu_quota.h"

#include <ATen/Parallel.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/ones.h>
#include <torch/cuda.h>

#include <charconv>
#include <cstdlib>
#include <malloc.h>

namespace apn {
namespace {

std::optional<int> requestedGpu(std::string_view request)
{
    constexpr std::string_view prefix = "cuda:";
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

/// Empty if it works. The driver lists a card even if LibTorch or cuDNN has no kernels for it.
std::string failureOf(int gpu)
{
    try {
        const at::Tensor ones =
            at::ones({1, 1, 2, 2}, at::Device(at::kCUDA, static_cast<at::DeviceIndex>(gpu)));
        at::conv2d(ones, ones).item();
        return {};
    } catch (const c10::Error& error) {
        return c10::str("GPU ", gpu, " cannot be used (", error.msg().substr(0, error.msg().find('\n')), ")");
    }
}

/// Among the GPUs from `first` to before `end`.
Device firstThatWorks(int first, int end, Device device)
{
    for (int gpu = first; gpu < end && !device.cudaIndex; ++gpu) {
        if (std::string failure = failureOf(gpu); failure.empty()) {
            device.cudaIndex = gpu;
            device.spareGpus = end - gpu - 1;
        } else {
            device.gpuFailure = std::move(failure);
        }
    }
    return device;
}

} // namespace

bool isDeviceRequest(std::string_view request)
{
    return request == "auto" || request == "cpu" || request == "cuda" || requestedGpu(request);
}

Device selectDevice(std::string_view request, int threads, NetworkPrecision precision)
{
    if (!isDeviceRequest(request)) {
        throw Error({}, "there is no device called " + std::string(request),
                    "Use auto, cpu, cuda or cuda:N.");
    }
    Device device{.threads = threads, .precision = precision};
    if (request == "cpu") {
        return device;
    }
    const int gpus = gpuCount();
    if (request == "auto") {
        return firstThatWorks(0, gpus, device);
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
    device = index ? firstThatWorks(*index, *index + 1, device) : firstThatWorks(0, gpus, device);
    if (!device.cudaIndex) {
        throw Error({}, device.gpuFailure,
                    "A card as old as the V100 needs a CUDA 12 build of LibTorch. Or use --device cpu.");
    }
    return device;
}

std::vector<Device> sparesOf(const Device& device)
{
    std::vector<Device> spares(device.spareGpus, device);
    for (int index = device.cudaIndex.value_or(0); Device& spare : spares) {
        spare.cudaIndex = ++index;
        spare.spareGpus = 0;
        spare.gpuFailure.clear();
    }
    return spares;
}

int threadsOf(const Device& device)
{
    return device.threads > 0 ? device.threads : at::get_num_threads();
}

void adoptThreads(const Device& device)
{
    if (device.threads > 0) {
        at::set_num_threads(device.threads);
    }
}

std::string describe(const Device& device)
{
    const std::string reason = device.gpuFailure.empty() ? "" : ", because " + device.gpuFailure;
    if (device.cudaIndex) {
        return c10::str(
            "CUDA GPU ", *device.cudaIndex,
            device.spareGpus > 0 ? c10::str(" (and ", device.spareGpus, " more to score datasets)") : "",
            reason);
    }
    const int threads = threadsOf(device);
    return "CPU, " + std::to_string(threads) + (threads == 1 ? " thread" : " threads") + reason;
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
    // Threads beyond the quota would use it up early in each period, and then all be stopped.
    if (const std::optional<int> cores = coresOfQuota(); cores && *cores < at::get_num_threads()) {
        at::set_num_threads(*cores);
    }
}

} // namespace apn
