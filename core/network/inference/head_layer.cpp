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
    : m_pooling(heads.pooling)
{
    const auto matrix = [&](const Matrix& values) {
        return values.values.empty() ? at::Tensor() : toTensor(values, device);
    };
    if (!heads.prototypes.values.empty()) {
        m_weights = unitLength(matrix(heads.prototypes));
        m_weights = m_pooling == Pooling::Peak ? m_weights : at::cat({m_weights, matrix(heads.classWeights)});
    }
    m_ofCells = matrix(heads.own.ofCells);
    m_ofClassToken = matrix(heads.own.ofClassToken);
    m_bias = matrix({.rows = 1, .columns = heads.own.bias.size(), .values = heads.own.bias});
}

HeadTensors HeadLayer::apply(const FeatureTensors& backbone, Detail detail) const
{
    const at::Tensor cells = backbone.cells.flatten(1, 2);
    HeadTensors result{.gridRows = backbone.cells.size(1),
                       .gridColumns = backbone.cells.size(2),
                       .embedding = cells.mean(1),
                       .features = detail == Detail::Features ? backbone.cells : at::Tensor(),
                       .classToken = backbone.classToken};
    if (m_weights.defined()) {
        applyPrototypes(
            cells, backbone.products.defined() ? backbone.products : m_weights.matmul(cells.transpose(1, 2)),
            detail, result);
    }
    if (m_bias.defined()) {
        applyOwnHead(backbone, detail, result);
    }
    return result;
}

void HeadLayer::applyPrototypes(const at::Tensor& cells, const at::Tensor& products, Detail detail,
                                HeadTensors& result) const
{
    // images x attributes x cells for each head, which is the layout that is handed over
    const std::vector<at::Tensor> heads = products.chunk(m_pooling == Pooling::Peak ? 1 : 2, 1);
    const at::Tensor& cosines = heads.front().div_(lengthsOf(cells).transpose(1, 2));
    const at::Tensor& classMaps = heads.back();
    result.hasClassHead = m_pooling != Pooling::Peak;
    if (m_pooling == Pooling::Attention) {
        classMaps.mul_(attentionOf(cosines, 2));
    }
    result.attributeScores =
        m_pooling == Pooling::Maximum || m_pooling == Pooling::Peak ? classMaps.amax(2) : classMaps.mean(2);
    if (detail == Detail::Maps) {
        result.similarities = cosines;
        // Only the peak counts, so the map fades away from it.
        result.classMaps =
            m_pooling == Pooling::Peak
                ? cosines.mul(cosines.sub(cosines.amax(2, true)).mul_(attentionSharpness).exp_())
                : classMaps;
    } else {
        std::tie(result.similarities, result.peakCells) = cosines.max(2, true);
    }
}

void HeadLayer::applyOwnHead(const FeatureTensors& backbone, Detail detail, HeadTensors& result) const
{
    result.logits = m_bias.expand({backbone.cells.size(0), -1});
    result.activations = detail == Detail::Maps ? m_bias.t() : at::Tensor();
    result.activationsAreExact = !m_ofClassToken.defined();
    // The map reads each cell in the class token's place too.
    for (const auto& [weights, read] :
         {std::pair(m_ofCells, result.embedding), std::pair(m_ofClassToken, backbone.classToken)}) {
        if (weights.defined()) {
            result.logits = result.logits.add(read.matmul(weights.t()));
            if (detail == Detail::Maps) {
                result.activations =
                    result.activations.add(weights.matmul(backbone.cells.flatten(1, 2).transpose(1, 2)));
            }
        }
    }
}

HeadTensors HeadTensors::onCpu() const
{
    HeadTensors copy = *this;
    for (at::Tensor* tensor :
         {&copy.similarities, &copy.attributeScores, &copy.classMaps, &copy.embedding, &copy.peakCells,
          &copy.logits, &copy.activations, &copy.features, &copy.classToken}) {
        if (tensor->defined()) {
            *tensor = tensor->contiguous().to(at::TensorOptions(at::kCPU), true);
        }
    }
    return copy;
}

std::vector<ClassifierOutput> HeadTensors::outputs() const
{
    std::vector<ClassifierOutput> all;
    for (std::int64_t image = 0; image < embedding.size(0); ++image) {
        const auto matrix = [&](const at::Tensor& part) {
            return part.defined() ? toMatrix(part[image]) : Matrix();
        };
        const auto values = [&](const at::Tensor& part) {
            return part.defined() ? toValues(part[image]) : std::vector<float>();
        };
        ClassifierOutput& output = all.emplace_back(
            ClassifierOutput{.gridRows = static_cast<std::size_t>(gridRows),
                             .gridColumns = static_cast<std::size_t>(gridColumns),
                             .similarities = matrix(similarities),
                             .attributeScores = values(attributeScores),
                             .classMaps = matrix(classMaps),
                             .embedding = values(embedding),
                             .activations = matrix(activations),
                             .activationsAreExact = activationsAreExact,
                             .features = features.defined() ? toArray(features[image]) : Array(),
                             .hasClassHead = hasClassHead,
                             .classToken = values(classToken)});
        std::ranges::copy(values(logits), std::back_inserter(output.logits));
        if (peakCells.defined()) {
            const at::Tensor cells = peakCells[image].cpu().contiguous();
            const std::span places(cells.const_data_ptr<std::int64_t>(), cells.numel());
            output.peakCells.assign(places.begin(), places.end());
        }
    }
    return all;
}

} // namespace apn
