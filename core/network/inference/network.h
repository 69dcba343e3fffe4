#pragma once

#include "core/explain/explanation.h"
#include "core/network/graph/device.h"

#include <functional>
#include <memory>
#include <span>

namespace apn {

/// An Attribute Prototype Network, ready for inference. Make it and use it on one thread.
class Network
{
public:
    /// `backbone` is a ResNet or a vision transformer, as its names tell; nothing refers to the arguments
    /// afterwards. Throws Error, naming the tensor, if the weights do not fit together. `samples` are crops
    /// of any photographs, which make Detail::Estimates more exact.
    Network(const Weights& backbone, const Preprocessing& preprocessing, const Heads& heads,
            const Device& device, std::span<const RgbImage> samples = {});
    ~Network();
    Network(Network&&) noexcept;
    Network& operator=(Network&&) noexcept;
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    /// Such as "ResNet-50".
    std::string architecture() const;

    /// How it has been running, such as "half precision, CUDA graph".
    std::string method() const;

    /// One output per crop. There is at least one crop, and each has the preprocessing's size.
    std::vector<ClassifierOutput> run(std::span<const RgbImage> crops, Detail detail = Detail::Maps);

    /// The backbone's output: rows x columns x feature width.
    Array features(const RgbImage& crop);

private:
    struct Layers;
    std::unique_ptr<Layers> m_layers;
};

/// What the heads make of one image's features, which are rows x columns x feature width. It runs on the CPU,
/// and throws Error.
using HeadFunction = std::function<ClassifierOutput(const Array& features, Detail detail)>;

/// Without their own linear head.
HeadFunction headFunction(Heads heads);

} // namespace apn
