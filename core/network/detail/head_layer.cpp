#include "core/network/detail/head_layer.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/linalg_vector_norm.h>

#include <limits>

namespace apn {
namespace {

at::Tensor lengthsOf(const at::Tensor& vectors)
{
    return at::linalg_vector_norm(vectors, 2, -1, true).clamp_min(std::numeric_limits<float>::min());
}

} // namespace

at::Tensor unitLength(const at::Tensor& vectors)
{
    return vectors.div(lengthsOf(vectors));
}

at::Tensor attentionOf(const at::Tensor& cosines)
{
    return cosines.detach().amax(2, true).mul(attentionSharpness).softmax(1).mul(cosines.size(1));
}

HeadLayer::HeadLayer(const Heads& heads, at::Device device)
    : m_weights(
          at::cat({unitLength(toTensor(heads.prototypes, device)), toTensor(heads.classWeights, device)}))
    , m_pooling(heads.pooling)
{
}

std::vector<HeadOutput> HeadLayer::apply(const at::Tensor& features) const
{
    const at::Tensor cells = features.flatten(1, 2);
    // images x (2 · attributes) x cells, which is the layout that is handed over
    const at::Tensor products = m_weights.matmul(cells.transpose(1, 2));
    const std::vector<at::Tensor> heads = products.chunk(2, 1);
    heads[0].div_(lengthsOf(cells).transpose(1, 2));
    if (m_pooling == Pooling::Attention) {
        heads[1].mul_(attentionOf(heads[0].transpose(1, 2)).transpose(1, 2));
    }
    const at::Tensor scores = (m_pooling == Pooling::Maximum ? heads[1].amax(2) : heads[1].mean(2)).cpu();
    const std::vector<at::Tensor> maps = products.cpu().chunk(2, 1);
    const at::Tensor means = cells.mean(1).cpu();
    std::vector<HeadOutput> outputs;
    outputs.reserve(features.size(0));
    for (std::int64_t image = 0; image < features.size(0); ++image) {
        outputs.push_back({.gridRows = static_cast<std::size_t>(features.size(1)),
                           .gridColumns = static_cast<std::size_t>(features.size(2)),
                           .similarities = toMatrix(maps[0][image]),
                           .attributeScores = toValues(scores[image]),
                           .classMaps = toMatrix(maps[1][image]),
                           .feature = toValues(means[image])});
    }
    return outputs;
}

} // namespace apn
