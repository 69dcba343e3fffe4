#include "core/network/inference/head_layer.h"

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

at::Tensor cosinesOf(const at::Tensor& features, const at::Tensor& prototypes)
{
    return unitLength(features).flatten(1, 2).matmul(unitLength(prototypes).t());
}

at::Tensor attentionOf(const at::Tensor& cosines, std::int64_t cellDimension)
{
    return cosines.detach().mul(attentionSharpness).softmax(cellDimension).mul_(cosines.size(cellDimension));
}

HeadLayer::HeadLayer(const Heads& heads, at::Device device)
    : m_weights(
          at::cat({unitLength(toTensor(heads.prototypes, device)), toTensor(heads.classWeights, device)}))
    , m_pooling(heads.pooling)
{
}

HeadTensors HeadLayer::apply(const FeatureTensors& backbone, Detail detail) const
{
    const at::Tensor& features = backbone.cells;
    const at::Tensor cells = features.flatten(1, 2);
    // images x (2 · attributes) x cells, which is the layout that is handed over
    const at::Tensor products = m_weights.matmul(cells.transpose(1, 2));
    const std::vector<at::Tensor> heads = products.chunk(2, 1);
    heads[0].div_(lengthsOf(cells).transpose(1, 2));
    if (m_pooling == Pooling::Attention) {
        heads[1].mul_(attentionOf(heads[0], 2));
    }
    HeadTensors result{.gridRows = features.size(1),
                       .gridColumns = features.size(2),
                       .attributeScores = m_pooling == Pooling::Maximum ? heads[1].amax(2) : heads[1].mean(2),
                       .embedding = cells.mean(1)};
    if (detail == Detail::Peaks) {
        std::tie(result.similarities, result.peakCells) = heads[0].max(2, true);
    } else {
        result.similarities = heads[0];
        result.classMaps = heads[1];
    }
    return result;
}

HeadTensors HeadTensors::onCpu() const
{
    HeadTensors copy = *this;
    for (at::Tensor* tensor :
         {&copy.similarities, &copy.attributeScores, &copy.classMaps, &copy.embedding, &copy.peakCells}) {
        if (tensor->defined()) {
            *tensor = tensor->contiguous().to(at::TensorOptions(at::kCPU), true);
        }
    }
    return copy;
}

std::vector<ClassifierOutput> HeadTensors::outputs() const
{
    std::vector<ClassifierOutput> all;
    for (std::int64_t image = 0; image < similarities.size(0); ++image) {
        ClassifierOutput& output =
            all.emplace_back(ClassifierOutput{.gridRows = static_cast<std::size_t>(gridRows),
                                              .gridColumns = static_cast<std::size_t>(gridColumns),
                                              .similarities = toMatrix(similarities[image]),
                                              .attributeScores = toValues(attributeScores[image]),
                                              .embedding = toValues(embedding[image])});
        if (peakCells.defined()) {
            const at::Tensor cells = peakCells[image].cpu().contiguous();
            const std::span values(cells.const_data_ptr<std::int64_t>(), cells.numel());
            output.peakCells.assign(values.begin(), values.end());
        } else {
            output.classMaps = toMatrix(classMaps[image]);
        }
    }
    return all;
}

} // namespace apn
