#include "core/network/inference/integer_runner.h"

#include "core/network/cpu/kernel_executor.h"

#include <ATen/ops/empty.h>
#include <c10/core/InferenceMode.h>

namespace apn {
namespace {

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

class IntegerRunner
{
public:
    IntegerRunner(const BackboneGraph& graph, const Preprocessing& preprocessing, HeadLayer heads,
                  const Device& device, std::span<const RgbImage> samples,
                  const cpu::IntegerKernels& integers)
        : m_input(preprocessing, device)
        , m_cores{.kernels = kernelsFor(device), .threads = threadsOf(device)}
        , m_backbone(graph, preprocessing.cropSide, *m_cores.kernels, &integers,
                     normalised(samples.first(integers.linear.areBytes() ? samples.size() : 0)))
        , m_heads(std::move(heads))
        , m_hasClassToken(graph.layers.front().kind == Layer::Kind::Tokens)
        , m_arithmetic(integers.linear.areBytes() ? Arithmetic::Int8 : Arithmetic::Int16)
    {
    }

    std::vector<ClassifierOutput> run(std::span<const RgbImage> crops, Detail detail) const
    {
        std::vector<ClassifierOutput> outputs(crops.size());
        m_cores.forEachImage(std::ssize(crops), [&](const cpu::Cores& cores, std::int64_t image) {
            const c10::InferenceMode inference;
            outputs[image] =
                std::move(m_heads.apply(features(cores, crops[image]), detail).outputs().front());
            outputs[image].arithmetic = m_arithmetic;
        });
        return outputs;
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

    FeatureTensors features(const cpu::Cores& cores, const RgbImage& crop) const
    {
        const auto [rows, columns, width] = m_backbone.featureShape();
        const at::Tensor cells = at::empty({1, rows, columns, width}, at::kFloat);
        const at::Tensor classToken = at::empty({1, width}, at::kFloat);
        float* input = cpu::scratch(cpu::Use::Input, std::ssize(crop.pixels));
        m_input.normalise(crop, {input, crop.pixels.size()});
        m_backbone.apply(cores, input, cells.data_ptr<float>(), classToken.data_ptr<float>());
        return {.cells = cells,
                .classToken = m_hasClassToken ? classToken : at::Tensor(),
                .products = products(cores, cells)};
    }

    /// On an AMD processor, LibTorch would take a twentieth of an image's time for this.
    at::Tensor products(const cpu::Cores& cores, const at::Tensor& features) const
    {
        const at::Tensor& weights = m_heads.weights();
        if (!weights.defined()) {
            return {};
        }
        cpu::PackedMatrix cells{.depth = features.size(3),
                                .columns = features.size(1) * features.size(2),
                                .panelWidth = cores.kernels->panelWidth};
        cells.panels = cpu::scratch(cpu::Use::Products, cells.depth * cells.paddedColumns());
        cells.fill(features.const_data_ptr<float>(), 1, cells.depth);
        const auto rowsOf = [](const at::Tensor& matrix) {
            return cpu::Rows{
                .values = matrix.data_ptr<float>(), .count = matrix.size(-2), .stride = matrix.size(-1)};
        };
        at::Tensor result = at::empty({1, weights.size(0), cells.columns}, at::kFloat);
        cells.multiply(cores, rowsOf(weights), rowsOf(result));
        return result;
    }

    InputLayer m_input;
    cpu::Cores m_cores;
    cpu::KernelExecutor m_backbone;
    HeadLayer m_heads;
    bool m_hasClassToken;
    Arithmetic m_arithmetic;
};

} // namespace

BatchRunner makeIntegerRunner(const BackboneGraph& graph, const Preprocessing& preprocessing,
                              const HeadLayer& heads, const Device& device, std::span<const RgbImage> samples)
{
    const cpu::IntegerKernels* integers = integersFor(device);
    if (integers == nullptr) {
        return {};
    }
    return std::bind_front(&IntegerRunner::run, std::make_shared<const IntegerRunner>(
                                                    graph, preprocessing, heads, device, samples, *integers));
}

} // namespace apn
