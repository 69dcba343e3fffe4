#pragma once

#include "core/network/inference/executor.h"

namespace apn {

/// Runs a graph with LibTorch's operators, for a GPU and for processors that our kernels do not serve. Grids
/// are channels-last.
class TensorExecutor final : public Executor
{
public:
    TensorExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing, const Device& device);

    const InputLayer& input() const { return m_input; }
    /// From InputLayer::stacked(), once that is on the device. It never waits for the device. On a GPU, a
    /// share below 1 lets the layers after that share multiply in half precision, and those before it use
    /// splitLinear().
    FeatureTensors featuresOf(const at::Tensor& bytes, double singleShare = 1) const;

    FeatureTensors features(std::span<const RgbImage> crops) override
    {
        return featuresOf(m_input.stacked(crops).to(m_device));
    }

private:
    /// A layer, with its tensors on the device.
    struct Step
    {
        Layer layer;
        at::Tensor weight;
        at::Tensor bias;
        at::Tensor firstTokens;
        at::Tensor splitWeights; ///< if defined, it stands for the weight and the bias

        /// `residual` is defined if the layer adds to its output.
        at::Tensor apply(const at::Tensor& given, const at::Tensor& residual) const;
    };

    void makeQuickSteps();

    InputLayer m_input;
    at::Device m_device;
    std::vector<Step> m_steps;
    // The same layers again, on a GPU.
    std::vector<Step> m_splitSteps;
    std::vector<Step> m_halfSteps;
};

} // namespace apn
