#include "core/network/inference/executor.h"

#include "core/network/cpu/kernel_executor.h"
#include "core/network/inference/tensor_executor.h"

#include <ATen/ops/empty.h>

namespace apn {
namespace {

/// Shares the images of a batch among the cores.
class BatchExecutor final : public Executor
{
public:
    BatchExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing, const Device& device,
                  const cpu::Kernels& kernels)
        : m_input(preprocessing, device)
        , m_cores{.kernels = &kernels, .threads = threadsOf(device)}
        , m_backbone(graph, preprocessing.cropSide, kernels)
        , m_hasClassToken(graph.layers.front().kind == Layer::Kind::Tokens)
    {
    }

    FeatureTensors features(std::span<const RgbImage> crops) override
    {
        const auto [rows, columns, width] = m_backbone.featureShape();
        const std::int64_t size = rows * columns * width;
        const at::Tensor features = at::empty({std::ssize(crops), rows, columns, width}, at::kFloat);
        const at::Tensor classTokens = at::empty({std::ssize(crops), width}, at::kFloat);
        const auto compute = [&, all = features.data_ptr<float>(), tokens = classTokens.data_ptr<float>()](
                                 const cpu::Cores& cores, std::int64_t image) {
            float* crop = cpu::scratch(cpu::Use::Input, std::ssize(crops[image].pixels));
            m_input.normalise(crops[image], {crop, crops[image].pixels.size()});
            m_backbone.apply(cores, crop, all + (image * size), tokens + (image * classTokens.size(1)));
        };
        m_cores.forEachImage(std::ssize(crops), compute);
        return {.cells = features, .classToken = m_hasClassToken ? classTokens : at::Tensor()};
    }

private:
    InputLayer m_input;
    cpu::Cores m_cores;
    cpu::KernelExecutor m_backbone;
    bool m_hasClassToken;
};

} // namespace

const cpu::Kernels* kernelsFor([[maybe_unused]] const Device& device)
{
#ifdef __x86_64__
    if (!device.cudaIndex && device.cpuPath == CpuPath::Avx512 && __builtin_cpu_supports("avx512f")) {
        return &cpu::avx512Kernels();
    }
    if (!device.cudaIndex && device.cpuPath != CpuPath::Plain && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("fma")) {
        return &cpu::avx2Kernels();
    }
#endif
    return nullptr;
}

std::unique_ptr<Executor> makeKernelExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing,
                                             const Device& device)
{
    const cpu::Kernels* kernels = kernelsFor(device);
    return kernels != nullptr ? std::make_unique<BatchExecutor>(graph, preprocessing, device, *kernels)
                              : nullptr;
}

std::unique_ptr<Executor> makeExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing,
                                       const Device& device)
{
    if (std::unique_ptr<Executor> backbone = makeKernelExecutor(graph, preprocessing, device)) {
        return backbone;
    }
    return std::make_unique<TensorExecutor>(graph, preprocessing, device);
}

} // namespace apn
