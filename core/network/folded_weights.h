#pragma once

#include "core/network/dinov2_layout.h"
#include "core/network/resnet_layout.h"

// Weights as inference uses them, on any device: with what is constant multiplied in.

namespace apn {

/// The two tensors of a linear layer, a convolution or a layer norm. A convolution's weight is outputs x rows
/// x columns x inputs.
struct Affine
{
    Array weight;
    Array bias;
};

/// With its batch norm.
Affine foldedConvolution(const Weights& weights, const ConvolutionLayout& layout);

struct Dinov2Layer
{
    Affine attentionNorm;
    Affine queryKeyValue;   ///< the queries are divided by the root of the head's width
    Affine attentionOutput; ///< with its layer scale
    Affine mlpNorm;
    Affine mlpInput;
    Affine mlpOutput; ///< likewise
};

Dinov2Layer foldedLayer(const Weights& weights, const std::string& prefix);

struct Dinov2Ends
{
    Affine projection;
    Array firstTokens; ///< (1 + cells) x width: the class token and the positions, which the patches are
                       ///< added to
    Affine finalNorm;
};

Dinov2Ends foldedEnds(const Weights& weights, const Dinov2Layout& layout);

} // namespace apn
