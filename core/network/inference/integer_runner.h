#pragma once

#include "core/explain/classifier.h"
#include "core/network/inference/head_layer.h"

namespace apn {

/// Runs a backbone and its heads with integers, which are balanced on the sample crops. Empty where they gain
/// nothing on this device. Nothing refers to the arguments afterwards.
BatchRunner makeIntegerRunner(const BackboneGraph& graph, const Preprocessing& preprocessing,
                              const HeadLayer& heads, const Device& device,
                              std::span<const RgbImage> samples);

} // namespace apn
