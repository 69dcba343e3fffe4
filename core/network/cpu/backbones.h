#pragma once

#include "core/domain/array.h"
#include "core/network/cpu/cores.h"

#include <array>

namespace apn::cpu {

/// A frozen backbone on our own kernels. Several threads may use one at once.
class Backbone
{
public:
    Backbone() = default;
    virtual ~Backbone() = default;
    Backbone(const Backbone&) = delete;
    Backbone& operator=(const Backbone&) = delete;
    Backbone(Backbone&&) = delete;
    Backbone& operator=(Backbone&&) = delete;

    /// Rows, columns and feature width.
    virtual std::array<std::int64_t, 3> featureShape() const = 0;
    /// From a normalised, channels-last crop.
    virtual void apply(const Cores& cores, float* crop, float* features) const = 0;
};

/// They throw the Errors of their layouts. Nothing refers to the weights afterwards.
std::unique_ptr<Backbone> makeResNet(const Weights& weights, int cropSide, const Kernels& kernels);
std::unique_ptr<Backbone> makeDinov2(const Weights& weights, int cropSide, const Kernels& kernels);

} // namespace apn::cpu
