#include "core/network/inference/tensor_runner.h"

#include "core/network/inference/shrinking_batches.h"

#include <c10/core/DeviceGuard.h>
#include <c10/core/Event.h>
#include <c10/core/StreamGuard.h>

#include <cmath>

namespace apn {

TensorRunner::TensorRunner(const BackboneGraph& graph, const Preprocessing& preprocessing,
                           const Device& device, HeadLayer heads)
    : m_device(torchDevice(device))
    , m_backbone(std::make_unique<TensorExecutor>(graph, preprocessing, device))
    , m_heads(std::move(heads))
    , m_mayUseHalf(m_device.is_cuda() && device.precision != NetworkPrecision::Float32)
    , m_batchSize(m_device.is_cuda() ? 128 : 4)
{
    if (m_device.is_cuda()) {
        m_copyStream = c10::impl::VirtualGuardImpl(m_device.type()).getStreamFromGlobalPool(m_device);
    }
}

std::string TensorRunner::method() const
{
    if (!m_device.is_cuda()) {
        return "LibTorch's operators";
    }
    const long halfPercent = m_mayUseHalf ? std::lround(100 * (1 - m_trial.singleShare())) : 0;
    return (halfPercent == 0 ? "single precision"
                             : c10::str("half precision in ", halfPercent, "% of the layers")) +
           (m_graph.launch ? ", CUDA graph" : "") + (m_graph.failure.empty() ? "" : ", no CUDA graph");
}

std::vector<ClassifierOutput> TensorRunner::run(std::span<const RgbImage> crops, Detail detail)
{
    const c10::DeviceGuard guard(m_device);
    if (m_mayUseHalf && detail == Detail::Peaks) {
        return m_trial.run([&](double singleShare) { return runBatches(crops, detail, singleShare); });
    }
    if (const std::optional<HeadTensors> one =
            m_device.is_cuda() && crops.size() == 1 && detail == Detail::Maps ? runGraph(crops.front())
                                                                              : std::nullopt) {
        computingStream().synchronize();
        return one->outputs();
    }
    return runBatches(crops, detail, 1);
}

std::vector<ClassifierOutput> TensorRunner::runBatches(std::span<const RgbImage> crops, Detail detail,
                                                       double singleShare)
{
    std::vector<std::pair<HeadTensors, c10::Event>> batches;
    inShrinkingBatches<c10::OutOfMemoryError>(
        crops.size(), m_batchSize, [&](std::size_t first, std::size_t count) {
            const at::Tensor bytes = uploaded(m_backbone->input().stacked(crops.subspan(first, count)));
            batches.emplace_back(m_heads.apply(m_backbone->featuresOf(bytes, singleShare), detail).onCpu(),
                                 c10::Event(m_device.type()));
            if (m_device.is_cuda()) {
                batches.back().second.record(computingStream());
            }
        });
    std::vector<ClassifierOutput> outputs;
    for (const auto& [tensors, copied] : batches) {
        if (m_device.is_cuda()) {
            copied.synchronize();
        }
        std::ranges::move(tensors.outputs(), std::back_inserter(outputs));
    }
    for (ClassifierOutput& output : outputs) {
        output.arithmetic = singleShare < 1 ? Arithmetic::Half : Arithmetic::Single;
    }
    return outputs;
}

std::optional<HeadTensors> TensorRunner::runGraph(const RgbImage& crop)
{
    const at::Tensor bytes = m_backbone->input().stacked({&crop, 1});
    if (!m_graphInput.defined()) {
        m_graphInput = bytes.to(m_device);
        m_graph = captureGraph(m_device, [this] {
            m_graphOutput = m_heads.apply(m_backbone->featuresOf(m_graphInput), Detail::Maps);
        });
        if (!m_graph.launch) {
            TORCH_WARN("Single images run more slowly, without a CUDA graph: ", m_graph.failure);
        }
    }
    if (!m_graph.launch) {
        return std::nullopt;
    }
    m_graphInput.copy_(bytes, true);
    m_graph.launch();
    return m_graphOutput.onCpu();
}

at::Tensor TensorRunner::uploaded(const at::Tensor& bytes) const
{
    if (!m_copyStream) {
        return bytes;
    }
    const c10::Stream computing = computingStream();
    const c10::StreamGuard guard(*m_copyStream);
    at::Tensor onDevice = bytes.to(at::TensorOptions(m_device), true);
    c10::Event copied(m_device.type());
    copied.record(*m_copyStream);
    copied.block(computing);
    onDevice.record_stream(computing); // or the next copy might be given its memory too early
    return onDevice;
}

c10::Stream TensorRunner::computingStream() const
{
    return c10::impl::VirtualGuardImpl(m_device.type()).getStream(m_device);
}

} // namespace apn
