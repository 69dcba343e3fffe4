#include "core/network/detail/head_layer.h"

#include <ATen/ops/linalg_vector_norm.h>

#include <limits>

namespace apn {

at::Tensor unitLength(const at::Tensor& vectors)
{
    return vectors.div(
        at::linalg_vector_norm(vectors, 2, -1, true).clamp_min(std::numeric_limits<float>::min()));
}

HeadLayer::HeadLayer(const Heads& heads, at::Device device)
    : m_unitPrototypes(unitLength(toTensor(heads.prototypes, device)))
    , m_classWeights(toTensor(heads.classWeights, device))
    , m_pooling(heads.pooling)
{
}

std::vector<HeadOutput> HeadLayer::apply(const at::Tensor& features) const
{
    const at::Tensor cells = features.flatten(1, 2);
    const at::Tensor similarities = unitLength(cells).matmul(m_unitPrototypes.t()).cpu();
    // The mean commutes with the product, so average pooling needs one row per image.
    const at::Tensor scores = m_pooling == Pooling::Average ? cells.mean(1).matmul(m_classWeights.t()).cpu()
                                                            : cells.matmul(m_classWeights.t()).amax(1).cpu();
    std::vector<HeadOutput> outputs;
    outputs.reserve(features.size(0));
    for (std::int64_t image = 0; image < features.size(0); ++image) {
        outputs.push_back({.gridRows = static_cast<std::size_t>(features.size(1)),
                           .gridColumns = static_cast<std::size_t>(features.size(2)),
                           .similarities = toMatrix(similarities[image].t()),
                           .attributeScores = toValues(scores[image])});
    }
    return outputs;
}

} // namespace apn
