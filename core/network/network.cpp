#include "core/network/network.h"

#include "core/network/backbone_summary.h"
#include "core/network/detail/backbone.h"
#include "core/network/detail/head_layer.h"

#include <c10/core/InferenceMode.h>

#include <utility>

namespace apn {

struct Network::Layers
{
    BackboneSummary summary;
    std::unique_ptr<Backbone> backbone;
    HeadLayer heads;
};

Network::Network(const Weights& backbone, const Preprocessing& preprocessing, const Heads& heads,
                 const Device& device)
    : m_layers(withTorchErrors([&] {
        const c10::InferenceMode inference;
        return std::make_unique<Layers>(summaryOf(backbone, preprocessing),
                                        makeBackbone(backbone, preprocessing, device),
                                        HeadLayer(heads, torchDevice(device)));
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

std::vector<HeadOutput> Network::run(std::span<const RgbImage> crops)
{
    return withTorchErrors([&] {
        const c10::InferenceMode inference;
        return m_layers->heads.apply(m_layers->backbone->features(crops));
    });
}

Array Network::features(const RgbImage& crop)
{
    return withTorchErrors([&] {
        const c10::InferenceMode inference;
        return toArray(m_layers->backbone->features({&crop, 1})[0]);
    });
}

} // namespace apn
