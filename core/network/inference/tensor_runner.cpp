#include "core/network/inference/tensor_runner.h"

#include "core/network/inference/captured_graph.h"
#include "core/network/inference/shrinking_batches.h"

#include <ATen/Context.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/Event.h>
#include <c10/core/StreamGuard.h>

namespace apn {
namespace {

/// Lets cuDNN and cuBLAS round to TF32 while it lives, if it is asked to.
class TensorFloatScope
{
public:
    explicit TensorFloatScope(bool allowed)
        : m_allowed(allowed)
    {
        allow(true);
    }
    ~TensorFloatScope() { allow(false); }
    TensorFloatScope(const TensorFloatScope&) = delete;
    TensorFloatScope& operator=(const TensorFloatScope&) = delete;
    TensorFloatScope(TensorFloatScope&&) = delete;
    TensorFloatScope& operator=(TensorFloatScope&&) = delete;

private:
    void allow(bool now) const
    {
        if (m_allowed) {
            at::globalContext().setAllowTF32CuDNN(now);
            at::globalContext().setAllowTF32CuBLAS(now);
        }
    }

    bool m_allowed;
};

} // namespace

TensorRunner::TensorRunner(const BackboneGraph& graph, const Preprocessing& preprocessing,
                           const Device& device, HeadLayer heads)
    : m_device(torchDevice(device))
    , m_single(std::make_unique<TensorExecutor>(graph, preprocessing, device))
    , m_heads(std::move(heads))
    , m_batchSize(m_device.is_cuda() ? 64 : 4)
{
    if (m_device.is_cuda()) {
        m_half = std::make_unique<TensorExecutor>(graph, preprocessing, device, at::kHalf);
        m_copyStream = c10::impl::VirtualGuardImpl(m_device.type()).getStreamFromGlobalPool(m_device);
    }
}

std::string TensorRunner::method() const
{
    if (!m_device.is_cuda()) {
        return "LibTorch's operators";
    }
    constexpr std::array names{"half precision", "TF32", "single precision"};
    return std::string(names.at(static_cast<std::size_t>(m_trial.candidate()))) +
           (m_graph ? ", CUDA graph" : "");
}

std::vector<ClassifierOutput> TensorRunner::run(std::span<const RgbImage> crops, Detail detail)
{
    const c10::DeviceGuard guard(m_device);
    if (m_device.is_cuda() && detail == Detail::Peaks) {
        return m_trial.run([&](Arithmetic arithmetic) { return runBatches(crops, detail, arithmetic); });
    }
    if (const std::optional<HeadTensors> one =
            m_device.is_cuda() && crops.size() == 1 ? runGraph(crops.front()) : std::nullopt) {
        awaitDevice();
        return one->outputs();
    }
    return runBatches(crops, detail, Arithmetic::Single);
}

std::vector<ClassifierOutput> TensorRunner::runBatches(std::span<const RgbImage> crops, Detail detail,
                                                       Arithmetic arithmetic)
{
    const TensorExecutor& backbone = arithmetic == Arithmetic::Half ? *m_half : *m_single;
    const TensorFloatScope rounding(arithmetic == Arithmetic::TensorFloat);
    std::vector<HeadTensors> batches;
    inShrinkingBatches<c10::OutOfMemoryError>(
        crops.size(), m_batchSize, [&](std::size_t first, std::size_t count) {
            const at::Tensor bytes = uploaded(backbone.input().stacked(crops.subspan(first, count)));
            batches.push_back(m_heads.apply(backbone.featuresOf(bytes), detail).onCpu());
        });
    awaitDevice();
    std::vector<ClassifierOutput> outputs;
    for (const HeadTensors& batch : batches) {
        std::ranges::move(batch.outputs(), std::back_inserter(outputs));
    }
    for (ClassifierOutput& output : outputs) {
        output.arithmetic = arithmetic;
    }
    return outputs;
}

std::optional<HeadTensors> TensorRunner::runGraph(const RgbImage& crop)
{
    const at::Tensor bytes = m_single->input().stacked({&crop, 1});
    if (!m_graphInput.defined()) {
        m_graphInput = bytes.to(m_device);
        m_graph = captureGraph(m_device, [this] {
            m_graphOutput = m_heads.apply(m_single->featuresOf(m_graphInput), Detail::Maps);
        });
    }
    if (!m_graph) {
        return std::nullopt;
    }
    m_graphInput.copy_(bytes, true);
    m_graph();
    return m_graphOutput.onCpu();
}

at::Tensor TensorRunner::uploaded(const at::Tensor& bytes) const
{
    if (!m_copyStream) {
        return bytes;
    }
    const c10::Stream computing = c10::impl::VirtualGuardImpl(m_device.type()).getStream(m_device);
    const c10::StreamGuard guard(*m_copyStream);
    at::Tensor onDevice = bytes.to(at::TensorOptions(m_device), true);
    c10::Event copied(m_device.type());
    copied.record(*m_copyStream);
    copied.block(computing);
    onDevice.record_stream(computing); // or the next copy might be given its memory too early
    return onDevice;
}

void TensorRunner::awaitDevice() const
{
    if (m_device.is_cuda()) {
        c10::impl::VirtualGuardImpl(m_device.type()).getStream(m_device).synchronize();
    }
}

} // namespace apn
