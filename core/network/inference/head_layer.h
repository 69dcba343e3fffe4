#pragma once

#include "core/explain/explanation.h"
#include "core/network/inference/executor.h"

namespace apn {

/// Scales the last dimension to unit length. A zero vector stays zero, which makes its cosines 0.
at::Tensor unitLength(const at::Tensor& vectors);

/// From images x rows x columns x feature width to images x cells x attributes.
at::Tensor cosinesOf(const at::Tensor& features, const at::Tensor& prototypes);

/// How much each cell counts for each attribute in Pooling::Attention, with a mean of 1 over the cells.
at::Tensor attentionOf(const at::Tensor& cosines, std::int64_t cellDimension = 1);

/// The parts of ClassifierOutput for a batch, with the images first. Those that a Detail leaves out are
/// undefined.
struct HeadTensors
{
    std::int64_t gridRows = 0;
    std::int64_t gridColumns = 0;
    bool activationsAreExact = false;
    bool hasClassHead = false;
    at::Tensor similarities;
    at::Tensor attributeScores;
    at::Tensor classMaps;
    at::Tensor embedding;
    at::Tensor peakCells;
    at::Tensor logits;
    at::Tensor activations;
    at::Tensor features;
    at::Tensor classToken;

    /// Starts to copy them to the CPU. From a GPU, its stream must be awaited before they are read.
    HeadTensors onCpu() const;
    std::vector<ClassifierOutput> outputs() const;
};

/// A model's heads, on a device. Without prototypes it gives only what does not need them.
class HeadLayer
{
public:
    HeadLayer(const Heads& heads, at::Device device);

    /// It never waits for the device.
    HeadTensors apply(const FeatureTensors& backbone, Detail detail) const;
    /// What each cell is multiplied with. See FeatureTensors::products.
    const at::Tensor& weights() const { return m_weights; }

private:
    void applyPrototypes(const at::Tensor& cells, const at::Tensor& products, Detail detail,
                         HeadTensors& result) const;
    void applyOwnHead(const FeatureTensors& backbone, Detail detail, HeadTensors& result) const;

    Pooling m_pooling;
    // Each is undefined where the model has none.
    at::Tensor m_weights; ///< P at unit length, and then any W: one product serves both
    at::Tensor m_ofCells;
    at::Tensor m_ofClassToken;
    at::Tensor m_bias;
};

} // namespace apn
