#pragma once

#include "core/domain/crop.h"
#include "core/network/detail/tensors.h"

#include <memory>

namespace apn {

/// A frozen network that gives a feature vector for each cell of a crop. For one thread at a time.
class Backbone
{
public:
    Backbone() = default;
    virtual ~Backbone() = default;
    Backbone(const Backbone&) = delete;
    Backbone& operator=(const Backbone&) = delete;
    Backbone(Backbone&&) = delete;
    Backbone& operator=(Backbone&&) = delete;

    /// images x rows x columns x feature width, on the device. The crops have the preprocessing's size.
    virtual at::Tensor features(std::span<const RgbImage> crops) = 0;
};

/// Of the kind that summaryOf() finds, and with its Errors. Nothing refers to the arguments afterwards.
std::unique_ptr<Backbone> makeBackbone(const Weights& weights, const Preprocessing& preprocessing,
                                       const Device& device);

} // namespace apn
