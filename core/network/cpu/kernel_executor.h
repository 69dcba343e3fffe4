#pragma once

#include "core/network/cpu/convolution.h"
#include "core/network/cpu/integer_matrix.h"
#include "core/network/graph/backbone_graph.h"

namespace apn::cpu {

/// Runs a backbone's graph on our own kernels. Several threads may use one at once.
class KernelExecutor
{
public:
    /// Nothing refers to the graph or its weights afterwards. With `integers`, they compute the products.
    /// `samples` are normalised crops, which show the integers what to expect.
    KernelExecutor(const BackboneGraph& graph, int cropSide, const Kernels& kernels,
                   const IntegerKernels* integers = nullptr,
                   std::span<const std::vector<float>> samples = {});

    /// Rows, columns and feature width.
    std::array<std::int64_t, 3> featureShape() const { return {m_last.side, m_last.side, m_last.width}; }
    /// From a normalised, channels-last crop, to the grid and to a copy of the last layer's first vector.
    void apply(const Cores& cores, float* crop, float* features, float* firstToken) const;

private:
    /// What a slot holds.
    struct Shape
    {
        std::int64_t side = 0;  ///< of the grid
        std::int64_t count = 0; ///< its cells, and any tokens before them
        std::int64_t width = 0;
        std::int64_t stride = 0;

        Rows at(float* values) const { return {.values = values, .count = count, .stride = stride}; }
    };

    struct Step
    {
        Slot input = Slot::Input;
        Slot output = Slot::Trunk;
        Shape from;
        Shape to;
        std::function<void(const Cores& cores, Rows input, Rows output)> run;
    };

    void prepare(Step& step, const Layer& layer, const Kernels& kernels, std::span<const Rows> samples);

    const IntegerKernels* m_integers;
    Arena m_arena;
    std::vector<Step> m_steps;
    std::int64_t m_largest = 0; ///< of any step's output
    Shape m_last;
};

} // namespace apn::cpu
