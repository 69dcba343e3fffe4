#include "core/network/cpu/kernel_bodies.h"

namespace apn::cpu {
namespace {

struct Avx512
{
    using Floats [[gnu::vector_size(64)]] = float;
    using Integers [[gnu::vector_size(64)]] = std::uint32_t;
    static constexpr std::int64_t vectorsPerPanel = 4;
};

} // namespace

const Kernels& avx512Kernels()
{
    return KernelBodies<Avx512>::table();
}

} // namespace apn::cpu
