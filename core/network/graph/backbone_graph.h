#pragma once

#include "core/base/array.h"
#include "core/base/crop.h"
#include "core/network/graph/activation.h"

#include <functional>
#include <optional>

// A frozen backbone as a list of layers, which any executor can run.

namespace apn {

/// A layer's tensors, with all that is constant multiplied in. A convolution's weight is outputs x rows x
/// columns x inputs, and a linear layer's is outputs x inputs.
struct Affine
{
    Array weight;
    Array bias;
    Array firstTokens; ///< for Layer::Kind::Tokens: tokens x width
};

/// Where layers leave their results. Each holds a square grid of vectors, or a list of tokens that ends with
/// one.
enum class Slot : std::uint8_t {
    Input, ///< the normalised crop
    Trunk,
    OtherTrunk,
    Branch,
    OtherBranch,
    Count
};

struct Layer
{
    enum class Kind : std::uint8_t {
        Convolution,
        MaxPool,   ///< 3x3 with a stride of 2, of a rectified grid
        Tokens,    ///< a convolution of the crop, whose cells are added to the last of the first tokens
        Norm,      ///< a layer norm of each token
        Linear,    ///< of each token
        Attention, ///< from each token's scaled queries, keys and values
    };

    static constexpr std::int64_t headWidth = 64;

    Kind kind = Kind::Convolution;
    Slot input = Slot::Input;
    Slot output = Slot::Trunk; ///< never the input
    /// Computes them when asked, so that only one layer's copy is in memory at a time.
    std::function<Affine()> weights;
    std::int64_t stride = 1;
    std::int64_t padding = 0;
    bool addToOutput = false; ///< before the activation: a residual connection
    Activation activation = Activation::None;
    float normEpsilon = 1e-6F;
};

struct BackboneGraph
{
    std::string architecture; ///< such as "ResNet-50" or "DINOv2 ViT-S/14"
    std::int64_t featureWidth = 0;
    bool canBeFineTuned = false;
    std::vector<Layer> layers; ///< the last one's grid is the features
};

/// The name of a tensor that an imported vision transformer has: the width of an attention head, and the
/// layer norms' epsilon.
inline constexpr const char* vitSettings = "settings";

// Each family of backbones has a file, and a row in graphOf(). It gives nothing for another family's names.
std::optional<BackboneGraph> vitGraph(const Weights& weights, int cropSide);
std::optional<BackboneGraph> resNetGraph(const Weights& weights, int cropSide);

/// The weights must outlive its layers' use. Throws Error if a tensor is missing, misshapen or foreign.
BackboneGraph graphOf(const Weights& weights, const Preprocessing& preprocessing);

} // namespace apn
