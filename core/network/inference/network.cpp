#include "core/network/inference/network.h"

#include "core/network/inference/integer_runner.h"
#include "core/network/inference/tensor_runner.h"

#include <c10/core/InferenceMode.h>

#include <utility>

namespace apn {

struct Network::Layers
{
    std::string architecture;
    HeadLayer heads;
    std::unique_ptr<Executor> onKernels;
    BatchRunner onIntegers;                  ///< for Detail::Estimates
    std::unique_ptr<TensorRunner> onTensors; ///< where our kernels do not serve
    bool ownHead = false;                    ///< whose probabilities must stay those of single precision
};

Network::Network(const Weights& backbone, const Preprocessing& preprocessing, const Heads& heads,
                 const Device& device, std::span<const RgbImage> samples)
    : m_layers(withTorchErrors([&] {
        const c10::InferenceMode inference;
        const BackboneGraph graph = graphOf(backbone, preprocessing);
        if (heads.prototypes.rows > 0 && std::cmp_not_equal(heads.prototypes.columns, graph.featureWidth)) {
            throw Error({}, c10::str("the prototypes are ", heads.prototypes.columns,
                                     " wide, but the backbone's features are ", graph.featureWidth, " wide"));
        }
        auto layers = std::make_unique<Layers>(graph.architecture, HeadLayer(heads, torchDevice(device)),
                                               makeKernelExecutor(graph, preprocessing, device));
        layers->ownHead = !heads.own.bias.empty();
        if (device.precision == NetworkPrecision::Fast) {
            layers->onIntegers = makeIntegerRunner(graph, preprocessing, layers->heads, device, samples);
        }
        if (!layers->onKernels) {
            layers->onTensors = std::make_unique<TensorRunner>(graph, preprocessing, device, layers->heads);
        }
        return layers;
    }))
{
}

Network::~Network() = default;
Network::Network(Network&&) noexcept = default;
Network& Network::operator=(Network&&) noexcept = default;

std::string Network::architecture() const
{
    return m_layers->architecture;
}

std::string Network::method() const
{
    return m_layers->onTensors ? m_layers->onTensors->method() : "own kernels";
}

std::vector<ClassifierOutput> Network::run(std::span<const RgbImage> crops, Detail detail)
{
    const bool estimates = detail == Detail::Estimates && m_layers->onIntegers;
    detail = detail == Detail::Estimates ? Detail::Peaks : detail;
    return withTorchErrors([&] {
        const c10::InferenceMode inference;
        if (estimates) {
            return m_layers->onIntegers(crops, detail);
        }
        std::vector<ClassifierOutput> outputs;
        if (const std::unique_ptr<TensorRunner>& runner = m_layers->onTensors) {
            if (detail == Detail::Maps || (detail == Detail::Peaks && !m_layers->ownHead)) {
                return runner->run(crops, detail);
            }
            constexpr std::size_t together = 32;
            for (std::size_t first = 0; first < crops.size(); first += together) {
                const std::span<const RgbImage> batch =
                    crops.subspan(first, std::min(together, crops.size() - first));
                std::ranges::move(m_layers->heads.apply(runner->backbone().features(batch), detail).outputs(),
                                  std::back_inserter(outputs));
            }
            return outputs;
        }
        // One at a time, so that an image's scores do not depend on its batch.
        const FeatureTensors all = m_layers->onKernels->features(crops);
        for (std::int64_t image = 0; image < all.cells.size(0); ++image) {
            const at::Tensor& tokens = all.classToken;
            const FeatureTensors features{.cells = all.cells.narrow(0, image, 1),
                                          .classToken =
                                              tokens.defined() ? tokens.narrow(0, image, 1) : tokens};
            outputs.push_back(std::move(m_layers->heads.apply(features, detail).outputs().front()));
        }
        return outputs;
    });
}

Array Network::features(const RgbImage& crop)
{
    return run({&crop, 1}, Detail::Features).front().features;
}

HeadFunction headFunction(Heads heads)
{
    heads.own = {};
    return [layer = HeadLayer(heads, at::kCPU)](const Array& features, Detail detail) {
        return withTorchErrors([&] {
            const c10::InferenceMode inference;
            return std::move(layer.apply({.cells = borrow(features).unsqueeze(0)}, detail).outputs().front());
        });
    };
}

} // namespace apn
