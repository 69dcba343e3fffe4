#include "core/network/cpu/backbones.h"
#include "core/network/cpu/convolution.h"
#include "core/network/folded_weights.h"

#include <algorithm>
#include <limits>

namespace apn::cpu {
namespace {

constexpr std::int64_t headWidth = Dinov2Layout::headWidth;

void normalise(const Cores& cores, const Affine& norm, Rows input, Rows output)
{
    cores.forEach(input.count, [&](std::int64_t row) {
        cores.kernels->layerNorm(input.row(row), std::ssize(norm.bias.values), norm.weight.values.data(),
                                 norm.bias.values.data(), output.row(row));
    });
}

/// One head, on one thread. `queries` starts at its columns, and its keys and values are `width` further
/// each.
void attend(const Kernels& kernels, Rows queries, std::int64_t width, Rows output)
{
    constexpr std::int64_t together = 48; // so that their scores stay in the cache
    const Cores alone{.kernels = &kernels};
    PackedMatrix keys{.depth = headWidth, .columns = queries.count, .panelWidth = kernels.panelWidth};
    const std::int64_t padded = keys.paddedColumns();
    const std::int64_t whole = (queries.count + widestVector - 1) / widestVector * widestVector;
    keys.panels = scratch(Use::Attention, ((2 * headWidth) + together) * padded);
    const PackedMatrix values{.panels = keys.panels + (headWidth * padded),
                              .depth = queries.count,
                              .columns = headWidth,
                              .panelWidth = kernels.panelWidth};
    std::fill_n(keys.column(padded - kernels.panelWidth), headWidth * kernels.panelWidth, 0.0F);
    keys.fill(queries.values + width, 1, queries.stride);
    keys.columns = padded;
    values.fill(queries.values + (2 * width), queries.stride, 1);
    for (std::int64_t first = 0; first < queries.count; first += together) {
        const std::int64_t count = std::min(together, queries.count - first);
        const Rows scores{.values = values.panels + (headWidth * padded), .count = count, .stride = padded};
        keys.multiply(alone, {.values = queries.row(first), .count = count, .stride = queries.stride},
                      scores);
        for (std::int64_t row = 0; row < count; ++row) {
            std::fill(scores.row(row) + queries.count, scores.row(row) + whole,
                      -std::numeric_limits<float>::infinity());
            kernels.softmax(scores.row(row), whole);
        }
        values.multiply(alone, scores,
                        {.values = output.row(first), .count = count, .stride = output.stride});
    }
}

class Dinov2 final : public Backbone
{
public:
    Dinov2(const Weights& weights, int cropSide, const Kernels& kernels)
        : m_layout(dinov2LayoutOf(weights, cropSide))
        , m_ends(foldedEnds(weights, m_layout))
        , m_projection({.inputSide = cropSide,
                        .inputs = 3,
                        .outputs = m_layout.width,
                        .kernelSide = m_layout.patchSide,
                        .stride = m_layout.patchSide},
                       m_ends.projection.weight.values.data(), m_ends.projection.bias.values.data(),
                       {.addToOutput = true}, kernels, m_arena)
    {
        const auto packed = [&](const Affine& layer) {
            m_widest = std::max(m_widest, layer.weight.shape[0]);
            return packedLayer(layer.weight.values.data(), layer.bias.values.data(), layer.weight.shape[1],
                               layer.weight.shape[0], kernels, m_arena);
        };
        for (const std::string& prefix : m_layout.layers) {
            const Dinov2Layer layer = foldedLayer(weights, prefix);
            m_layers.push_back({.attentionNorm = layer.attentionNorm,
                                .queryKeyValue = packed(layer.queryKeyValue),
                                .attentionOutput = packed(layer.attentionOutput),
                                .mlpNorm = layer.mlpNorm,
                                .mlpInput = packed(layer.mlpInput),
                                .mlpOutput = packed(layer.mlpOutput)});
        }
    }

    std::array<std::int64_t, 3> featureShape() const override
    {
        return {m_layout.gridSide, m_layout.gridSide, m_layout.width};
    }

    void apply(const Cores& cores, float* crop, float* features) const override
    {
        const std::int64_t width = m_layout.width;
        const std::int64_t count = m_ends.firstTokens.shape.front();
        const auto rowsFor = [count](Use use, std::int64_t stride) {
            return Rows{.values = scratch(use, count * stride), .count = count, .stride = stride};
        };
        const Rows tokens = rowsFor(Use::Trunk, width);
        const Rows narrow = rowsFor(Use::Branch, width);
        // The extra vector keeps neighbouring rows out of each other's cache sets.
        const Rows wide = rowsFor(Use::OtherBranch, m_widest + widestVector);
        std::ranges::copy(m_ends.firstTokens.values, tokens.values);
        m_projection.apply(cores, crop, tokens.row(1));
        for (const Layer& layer : m_layers) {
            normalise(cores, layer.attentionNorm, tokens, narrow);
            layer.queryKeyValue.multiply(cores, narrow, wide);
            cores.forEach(width / headWidth, [&](std::int64_t head) {
                attend(*cores.kernels,
                       {.values = wide.values + (head * headWidth), .count = count, .stride = wide.stride},
                       width,
                       {.values = narrow.values + (head * headWidth), .count = count, .stride = width});
            });
            layer.attentionOutput.multiply(cores, narrow, tokens, {.addToOutput = true});
            normalise(cores, layer.mlpNorm, tokens, narrow);
            layer.mlpInput.multiply(cores, narrow, wide, {.activation = Activation::Gelu});
            layer.mlpOutput.multiply(cores, wide, tokens, {.addToOutput = true});
        }
        normalise(cores, m_ends.finalNorm, {.values = tokens.row(1), .count = count - 1, .stride = width},
                  {.values = features, .count = count - 1, .stride = width});
    }

private:
    struct Layer
    {
        Affine attentionNorm;
        PackedMatrix queryKeyValue;
        PackedMatrix attentionOutput;
        Affine mlpNorm;
        PackedMatrix mlpInput;
        PackedMatrix mlpOutput;
    };

    Arena m_arena;
    Dinov2Layout m_layout;
    Dinov2Ends m_ends;
    Convolution m_projection;
    std::vector<Layer> m_layers;
    std::int64_t m_widest = 0;
};

} // namespace

std::unique_ptr<Backbone> makeDinov2(const Weights& weights, int cropSide, const Kernels& kernels)
{
    return std::make_unique<Dinov2>(weights, cropSide, kernels);
}

} // namespace apn::cpu
