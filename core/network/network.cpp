#include "core/network/network.h"

#include "core/network/backbone_summary.h"
#include "core/network/detail/tensor_runner.h"

#include <c10/core/InferenceMode.h>

#include <utility>

namespace apn {

struct Network::Layers
{
    BackboneSummary summary;
    HeadLayer heads;
    std::unique_ptr<Backbone> onKernels;
    std::unique_ptr<TensorRunner> onTensors; ///< where our kernels do not serve
};

Network::Network(const Weights& backbone, const Preprocessing& preprocessing, const Heads& heads,
                 const Device& device)
    : m_layers(withTorchErrors([&] {
        const c10::InferenceMode inference;
        const BackboneSummary summary = summaryOf(backbone, preprocessing);
        auto layers = std::make_unique<Layers>(summary, HeadLayer(heads, torchDevice(device)),
                                               makeKernelBackbone(backbone, preprocessing, device));
        if (!layers->onKernels) {
            layers->onTensors =
                std::make_unique<TensorRunner>(backbone, preprocessing, device, layers->heads);
        }
        return layers;
    }))
{
    const std::int64_t width = m_layers->summary.featureWidth;
    if (std::cmp_not_equal(heads.prototypes.columns, width)) {
        throw Error({}, c10::str("the prototypes are ", heads.prototypes.columns,
                                 " wide, but the backbone's features are ", width, " wide"));
    }
}

Network::~Network() = default;
Network::Network(Network&&) noexcept = default;
Network& Network::operator=(Network&&) noexcept = default;

std::string Network::architecture() const
{
    return m_layers->summary.architecture;
}

std::string Network::method() const
{
    return m_layers->onTensors ? m_layers->onTensors->method() : "own kernels";
}

std::vector<HeadOutput> Network::run(std::span<const RgbImage> crops, Detail detail)
{
    return withTorchErrors([&] {
        const c10::InferenceMode inference;
        if (m_layers->onTensors) {
            return m_layers->onTensors->run(crops, detail);
        }
        // One at a time, so that an image's scores do not depend on its batch.
        std::vector<HeadOutput> outputs;
        for (const at::Tensor& features : m_layers->onKernels->features(crops).split(1)) {
            outputs.push_back(std::move(m_layers->heads.apply(features, detail).outputs().front()));
        }
        return outputs;
    });
}

Array Network::features(const RgbImage& crop)
{
    return withTorchErrors([&] {
        const c10::InferenceMode inference;
        Backbone& backbone = m_layers->onTensors ? m_layers->onTensors->backbone() : *m_layers->onKernels;
        return toArray(backbone.features({&crop, 1})[0]);
    });
}

} // namespace apn
