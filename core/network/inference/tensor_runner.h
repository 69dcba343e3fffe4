#pragma once

#include "core/network/inference/captured_graph.h"
#include "core/network/inference/head_layer.h"
#include "core/network/inference/precision_trial.h"
#include "core/network/inference/tensor_executor.h"

namespace apn {

/// Runs a TensorExecutor and the heads. On a GPU it keeps the device busy: one image is a CUDA graph, and of
/// many, the batches before and after the one that is computed are copied and unpacked. For one thread at a
/// time.
class TensorRunner
{
public:
    TensorRunner(const BackboneGraph& graph, const Preprocessing& preprocessing, const Device& device,
                 HeadLayer heads);

    Executor& backbone() const { return *m_backbone; }
    /// Only Detail::Peaks on a GPU may be computed in less than single precision, unless the device forbids
    /// it.
    std::vector<ClassifierOutput> run(std::span<const RgbImage> crops, Detail detail);
    /// How it runs, such as "half precision in 67% of the layers, CUDA graph".
    std::string method() const;

private:
    std::vector<ClassifierOutput> runBatches(std::span<const RgbImage> crops, Detail detail,
                                             double singleShare);
    /// Nothing if there is no graph.
    std::optional<HeadTensors> runGraph(const RgbImage& crop);
    at::Tensor uploaded(const at::Tensor& bytes) const;
    c10::Stream computingStream() const;

    at::Device m_device;
    std::unique_ptr<TensorExecutor> m_backbone;
    HeadLayer m_heads;
    bool m_mayUseHalf;
    PrecisionTrial m_trial;
    std::size_t m_batchSize;
    std::optional<c10::Stream> m_copyStream;
    at::Tensor m_graphInput;
    HeadTensors m_graphOutput;
    CapturedGraph m_graph;
};

} // namespace apn
