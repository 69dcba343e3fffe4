#include "core/network/cpu/kernel_bodies.h"

namespace apn::cpu {
namespace {

struct Avx2
{
    using Floats [[gnu::vector_size(32)]] = float;
    using Integers [[gnu::vector_size(32)]] = std::uint32_t;
    static constexpr std::int64_t vectorsPerPanel = 2;
};

} // namespace

const Kernels& avx2Kernels()
{
    return KernelBodies<Avx2>::table();
}

} // namespace apn::cpu
