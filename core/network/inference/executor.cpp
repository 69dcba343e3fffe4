#include "core/network/inference/executor.h"

#include "core/network/cpu/kernel_executor.h"
#include "core/network/inference/tensor_executor.h"

#include <ATen/ops/empty.h>

namespace apn {
namespace {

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

/// Those that go with kernelsFor(), and are faster.
const cpu::IntegerKernels* integersFor([[maybe_unused]] const Device& device)
{
#ifdef __x86_64__
    const cpu::Kernels* kernels = kernelsFor(device);
    if (kernels == nullptr) {
        return nullptr;
    }
    if (kernels != &cpu::avx2Kernels()) {
        return __builtin_cpu_supports("avx512vnni") ? &cpu::avx512VnniKernels() : nullptr;
    }
    if (device.cpuPath != CpuPath::Avx2 && __builtin_cpu_supports("avxvnni")) {
        return &cpu::avxVnniKernels();
    }
    // These have half as many multipliers for integers as for floats.
    if (!__builtin_cpu_is("haswell") && !__builtin_cpu_is("broadwell") && !__builtin_cpu_is("amdfam15h") &&
        !__builtin_cpu_is("amdfam17h")) {
        return &cpu::avx2IntegerKernels();
    }
#endif
    return nullptr;
}

/// Shares the images of a batch among the cores.
class BatchExecutor final : public Executor
{
public:
    BatchExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing, const Device& device,
                  const cpu::Kernels& kernels, const cpu::IntegerKernels* integers = nullptr,
                  std::span<const RgbImage> samples = {}, at::Tensor headWeights = {})
        : m_input(preprocessing, device)
        , m_cores{.kernels = &kernels, .threads = threadsOf(device)}
        , m_backbone(graph, preprocessing.cropSide, kernels, integers, normalised(samples))
        , m_headWeights(std::move(headWeights))
        , m_hasClassToken(graph.layers.front().kind == Layer::Kind::Tokens)
    {
        if (integers != nullptr) {
            m_arithmetic = integers->linear.areBytes() ? Arithmetic::Int8 : Arithmetic::Int16;
        }
    }

    Arithmetic arithmetic() const override { return m_arithmetic; }

    FeatureTensors features(std::span<const RgbImage> crops) override
    {
        const auto [rows, columns, width] = m_backbone.featureShape();
        const std::int64_t size = rows * columns * width;
        const at::Tensor features = at::empty({std::ssize(crops), rows, columns, width}, at::kFloat);
        const at::Tensor classTokens = at::empty({std::ssize(crops), width}, at::kFloat);
        const at::Tensor products =
            m_headWeights.defined()
                ? at::empty({std::ssize(crops), m_headWeights.size(0), rows * columns}, at::kFloat)
                : at::Tensor();
        const auto compute = [&, all = features.data_ptr<float>(), tokens = classTokens.data_ptr<float>()](
                                 const cpu::Cores& cores, std::int64_t image) {
            float* crop = cpu::scratch(cpu::Use::Input, std::ssize(crops[image].pixels));
            m_input.normalise(crops[image], {crop, crops[image].pixels.size()});
            m_backbone.apply(cores, crop, all + (image * size), tokens + (image * classTokens.size(1)));
            if (products.defined()) {
                multiplyHeads(cores, all + (image * size), products, image);
            }
        };
        // With an image to each core, its activations stay in that core's cache and no thread waits for
        // another.
        const std::int64_t over = std::ssize(crops) % m_cores.threads;
        const std::int64_t apart = std::ssize(crops) - (2 * over <= m_cores.threads ? over : 0);
        m_cores.forEachLong(apart, [&](std::int64_t image) { compute({.kernels = m_cores.kernels}, image); });
        for (std::int64_t image = apart; image < std::ssize(crops); ++image) {
            compute(m_cores, image);
        }
        return {.cells = features,
                .classToken = m_hasClassToken ? classTokens : at::Tensor(),
                .products = products};
    }

private:
    std::vector<std::vector<float>> normalised(std::span<const RgbImage> crops) const
    {
        std::vector<std::vector<float>> all;
        for (const RgbImage& crop : crops) {
            m_input.normalise(crop, all.emplace_back(crop.pixels.size()));
        }
        return all;
    }

    /// On an AMD processor, LibTorch would take a twentieth of an image's time in int8 for this.
    void multiplyHeads(const cpu::Cores& cores, const float* features, const at::Tensor& products,
                       std::int64_t image) const
    {
        cpu::PackedMatrix cells{.depth = m_headWeights.size(1),
                                .columns = products.size(2),
                                .panelWidth = cores.kernels->panelWidth};
        cells.panels = cpu::scratch(cpu::Use::Products, cells.depth * cells.paddedColumns());
        cells.fill(features, 1, cells.depth);
        cells.multiply(
            cores,
            {.values = m_headWeights.data_ptr<float>(), .count = products.size(1), .stride = cells.depth},
            {.values = products.data_ptr<float>() + (image * products.stride(0)),
             .count = products.size(1),
             .stride = cells.columns});
    }

    InputLayer m_input;
    cpu::Cores m_cores;
    cpu::KernelExecutor m_backbone;
    at::Tensor m_headWeights;
    bool m_hasClassToken;
    Arithmetic m_arithmetic = Arithmetic::Single;
};

} // namespace

std::unique_ptr<Executor> makeKernelExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing,
                                             const Device& device)
{
    const cpu::Kernels* kernels = kernelsFor(device);
    return kernels != nullptr ? std::make_unique<BatchExecutor>(graph, preprocessing, device, *kernels)
                              : nullptr;
}

std::unique_ptr<Executor> makeIntegerExecutor(const BackboneGraph& graph, const Preprocessing& preprocessing,
                                              const Device& device, std::span<const RgbImage> samples,
                                              const at::Tensor& headWeights)
{
    const cpu::IntegerKernels* integers = integersFor(device);
    if (integers == nullptr || std::ranges::count(graph.layers, Layer::Kind::Linear, &Layer::kind) == 0) {
        return nullptr;
    }
    return std::make_unique<BatchExecutor>(graph, preprocessing, device, *kernelsFor(device), integers,
                                           samples.first(integers->linear.areBytes() ? samples.size() : 0),
                                           headWeights);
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
