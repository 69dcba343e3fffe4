#pragma once

#include "core/network/fitting/head_trainer.h"
#include "core/network/graph/tensors.h"

namespace apn {

/// Draws each attribute's peak to its part, in the images that show the part and as far as their class has
/// the attribute. docs/training.md gives the formula.
class PartLoss
{
public:
    /// `set` has part points, and must outlive it.
    PartLoss(const TrainingSet& set, std::int64_t gridRows, std::int64_t gridColumns, at::Device device);

    /// `cosines` is images x cells x attributes, and `batch` has their places among the training images.
    at::Tensor operator()(const at::Tensor& cosines, const at::Tensor& batch, const at::Tensor& labels) const;

private:
    /// images x cells x parts: 1 where the cell is at a visible point of the part.
    at::Tensor cellsOfParts(const at::Tensor& batch) const;

    const TrainingSet* m_set;
    std::int64_t m_rows;
    std::int64_t m_columns;
    at::Tensor m_described; ///< parts x attributes, 1 or 0
    at::Tensor m_values;    ///< classes x attributes
};

} // namespace apn
