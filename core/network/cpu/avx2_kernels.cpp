#include "core/network/cpu/integer_bodies.h"

namespace apn::cpu {
namespace {

struct Avx2
{
    using Floats [[gnu::vector_size(32)]] = float;
    using Integers [[gnu::vector_size(32)]] = std::uint32_t;
    static constexpr std::int64_t vectorsPerPanel = 2;
    static constexpr bool hasBytes = false;

    static Floats addShorts(Floats sums, Floats first, Floats second)
    {
        Floats products;
        asm("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0" : "+x"(sums), "=&x"(products) : "x"(first), "x"(second));
        return sums;
    }
};

struct AvxVnni : Avx2
{
    static constexpr bool hasBytes = true;

    static Floats addBytes(Floats sums, Floats first, Floats second)
    {
        asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(first), "x"(second));
        return sums;
    }

    static Floats addShorts(Floats sums, Floats first, Floats second)
    {
        asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sums) : "x"(first), "x"(second));
        return sums;
    }
};

} // namespace

const Kernels& avx2Kernels()
{
    return KernelBodies<Avx2>::table();
}

const IntegerKernels& avx2IntegerKernels()
{
    return IntegerBodies<Avx2>::integerTable();
}

const IntegerKernels& avxVnniKernels()
{
    return IntegerBodies<AvxVnni>::integerTable();
}

} // namespace apn::cpu
