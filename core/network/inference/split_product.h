#pragma once

#include <ATen/core/Tensor.h>

// A linear layer that is nearly as exact as in single precision, but runs on a GPU's half-precision units.
// Each number is split into its nearest half and what is left. One product of three times the width then adds
// up all pairs of those parts but the smallest.

namespace apn {

/// From outputs x inputs, and a bias for each output.
at::Tensor splitWeights(const at::Tensor& weight, const at::Tensor& bias);

/// The input and the result are in single precision, on a GPU.
at::Tensor splitLinear(const at::Tensor& input, const at::Tensor& weights);

} // namespace apn
