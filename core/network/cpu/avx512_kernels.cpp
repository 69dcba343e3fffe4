#include "core/network/cpu/integer_bodies.h"

namespace apn::cpu {
namespace {

struct Avx512
{
    using Floats [[gnu::vector_size(64)]] = float;
    using Integers [[gnu::vector_size(64)]] = std::uint32_t;
    static constexpr std::int64_t vectorsPerPanel = 4;
    static constexpr bool hasBytes = true;

    static Floats addBytes(Floats sums, Floats first, Floats second)
    {
        asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(first), "v"(second));
        return sums;
    }

    static Floats addShorts(Floats sums, Floats first, Floats second)
    {
        asm("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(first), "v"(second));
        return sums;
    }
};

} // namespace

const Kernels& avx512Kernels()
{
    return KernelBodies<Avx512>::table();
}

const IntegerKernels& avx512VnniKernels()
{
    return IntegerBodies<Avx512>::integerTable();
}

} // namespace apn::cpu
