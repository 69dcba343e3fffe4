#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace apn {

/// The most that the CPU path may use. A processor gets the best of these that it has.
enum class CpuPath : std::uint8_t {
    Plain, ///< LibTorch's own operators
    Avx2,
    AvxVnni, ///< AVX2, and products of bytes
    Avx512,
};

/// How exactly datasets are scored. See docs/precision.md.
enum class NetworkPrecision : std::uint8_t {
    Auto, ///< float32, and on a GPU half precision as far as it agrees
    Float32,
    Fast, ///< as Auto, and on the CPU integers
};

/// Where the network runs.
struct Device
{
    std::optional<int> cudaIndex; ///< absent for the CPU
    int threads = 0;              ///< CPU threads; 0 leaves it to LibTorch, which takes one per core
    CpuPath cpuPath = CpuPath::Avx512;
    NetworkPrecision precision = NetworkPrecision::Auto;
    std::string gpuFailure; ///< why a GPU was passed over
    /// How many GPUs after its own help to score datasets. They have not been tried, since that takes time
    /// and some of their memory.
    int spareGpus = 0;
};

/// Whether the text has the form auto, cpu, cuda or cuda:N.
bool isDeviceRequest(std::string_view request);

/// "cuda" is the first GPU that can run, with the later ones as spares. So is "auto", and else it is the CPU.
/// Throws Error if a requested GPU is not there or cannot run.
Device selectDevice(std::string_view request, int threads = 0,
                    NetworkPrecision precision = NetworkPrecision::Auto);

/// Its spare GPUs, each as a device of its own.
std::vector<Device> sparesOf(const Device& device);

/// Its own number, or else one per core.
int threadsOf(const Device& device);

/// Makes its own number, if it has one, that of LibTorch and of threadsOf({}).
void adoptThreads(const Device& device);

/// "CPU, 2 threads" or "CUDA GPU 0", with any spares, and the reason if a GPU was passed over.
std::string describe(const Device& device);

/// Tunes malloc and OpenMP for the network, and keeps its threads within a cgroup's quota. It affects the
/// whole process, so main() calls it first of all.
void tuneProcess();

} // namespace apn
