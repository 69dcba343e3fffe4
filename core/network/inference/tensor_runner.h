#pragma once

#include "core/network/inference/head_layer.h"
#include "core/network/inference/precision_trial.h"
#include "core/network/inference/tensor_executor.h"

namespace apn {

/// Runs a TensorExecutor and the heads. On a GPU it keeps the device busy: one image is a CUDA graph, and of
/// many, one batch is copied while the one before is computed. For one thread at a time.
class TensorRunner
{
public:
    TensorRunner(const BackboneGraph& graph, const Preprocessing& preprocessing, const Device& device,
                 HeadLayer heads);

    Executor& backbone() const { return *m_single; }
    /// Only Detail::Peaks on a GPU may be computed in less than single precision.
    std::vector<ClassifierOutput> run(std::span<const RgbImage> crops, Detail detail);
    /// How it runs, such as "half precision, CUDA graph".
    std::string method() const;

private:
    std::vector<ClassifierOutput> runBatches(std::span<const RgbImage> crops, Detail detail,
                                             Arithmetic arithmetic);
    /// Nothing if there is no graph.
    std::optional<HeadTensors> runGraph(const RgbImage& crop);
    at::Tensor uploaded(const at::Tensor& bytes) const;
    void awaitDevice() const;

    at::Device m_device;
    std::unique_ptr<TensorExecutor> m_single;
    std::unique_ptr<TensorExecutor> m_half; ///< on a GPU
    HeadLayer m_heads;
    PrecisionTrial m_trial;
    std::size_t m_batchSize;
    std::optional<c10::Stream> m_copyStream;
    at::Tensor m_graphInput;
    HeadTensors m_graphOutput;
    std::function<void()> m_graph;
};

} // namespace apn
