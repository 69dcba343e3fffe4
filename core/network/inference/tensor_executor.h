#pragma once

#include "core/network/inference/executor.h"

namespace apn {

/// Runs a graph with LibTorch's operators, for a GPU and for processors that our kernels do not serve. Grids
/// are channels-last.
class TensorExecutor final : public Executor
{
public:
    TensorExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing, const Device& device,
                   at::ScalarType type = at::kFloat);

    const InputLayer& input() const { return m_input; }
    /// From InputLayer::stacked(), once that is on the device. It never waits for the device.
    FeatureTensors featuresOf(const at::Tensor& bytes) const;

    FeatureTensors features(std::span<const RgbImage> crops) override
    {
        return featuresOf(m_input.stacked(crops).to(m_options.device()));
    }

private:
    /// A layer, with its tensors on the device.
    struct Step
    {
        Layer layer;
        at::Tensor weight;
        at::Tensor bias;
        at::Tensor firstTokens;

        /// `residual` is defined if the layer adds to its output.
        at::Tensor apply(const at::Tensor& input, const at::Tensor& residual) const;
    };

    InputLayer m_input;
    at::TensorOptions m_options;
    std::vector<Step> m_steps;
};

} // namespace apn
