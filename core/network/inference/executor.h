#pragma once

#include "core/explain/explanation.h"
#include "core/network/cpu/kernels.h"
#include "core/network/graph/backbone_graph.h"
#include "core/network/inference/input_layer.h"

namespace apn {

/// A backbone's output, in single precision on the device.
struct FeatureTensors
{
    at::Tensor cells;      ///< images x rows x columns x feature width
    at::Tensor classToken; ///< images x feature width. Undefined for a backbone that has none
    at::Tensor products;   ///< images x the heads' weights x cells, if that is known already
};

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

    /// The crops have the preprocessing's size.
    virtual FeatureTensors features(std::span<const RgbImage> crops) = 0;
};

/// Our own kernels for the device, or null.
const cpu::Kernels* kernelsFor(const Device& device);

// Nothing refers to the arguments afterwards.

/// Null unless our own kernels serve the device.
std::unique_ptr<Executor> makeKernelExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing,
                                             const Device& device);
/// makeKernelExecutor()'s where there is one, and else a TensorExecutor.
std::unique_ptr<Executor> makeExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing,
                                       const Device& device);

} // namespace apn
