#pragma once

#include "core/network/graph/backbone_graph.h"
#include "core/network/inference/input_layer.h"

namespace apn {

/// Runs a backbone's graph on one device, in one precision. For one thread at a time.
class Executor
{
public:
    Executor() = default;
    virtual ~Executor() = default;
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    Executor(Executor&&) = delete;
    Executor& operator=(Executor&&) = delete;

    /// images x rows x columns x feature width, in single precision on the device. The crops have the
    /// preprocessing's size.
    virtual at::Tensor features(std::span<const RgbImage> crops) = 0;
};

// Nothing refers to the arguments afterwards.

/// Null unless our own kernels serve the device.
std::unique_ptr<Executor> makeKernelExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing,
                                             const Device& device);
/// That one where there is one, and else a TensorExecutor.
std::unique_ptr<Executor> makeExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing,
                                       const Device& device);

} // namespace apn
