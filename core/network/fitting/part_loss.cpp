#include "core/network/fitting/part_loss.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace apn {
namespace {

Matrix describedParts(const AttributeParts& parts)
{
    Matrix described = Matrix::zeros(std::ranges::max(parts | std::views::join) + 1, parts.size());
    for (std::size_t attribute = 0; attribute < parts.size(); ++attribute) {
        for (const std::size_t part : parts[attribute]) {
            described.at(part, attribute) = 1;
        }
    }
    return described;
}

bool isInCrop(Point point)
{
    return point.x >= 0 && point.x <= 1 && point.y >= 0 && point.y <= 1;
}

} // namespace

PartLoss::PartLoss(const TrainingSet& set, std::int64_t gridRows, std::int64_t gridColumns, at::Device device)
    : m_set(&set)
    , m_rows(gridRows)
    , m_columns(gridColumns)
    , m_described(toTensor(describedParts(set.attributeParts), device))
    , m_values(toTensor(set.classes.attributeValues, device).t())
{
}

at::Tensor PartLoss::cellsOfParts(const at::Tensor& batch) const
{
    const auto rows = static_cast<double>(m_rows);
    const auto columns = static_cast<double>(m_columns);
    // On a coarse grid, it is widened until it always holds the centre of the point's own cell.
    const double reach = std::max(0.08, 0.51 * std::hypot(1 / rows, 1 / columns));
    const std::int64_t parts = m_described.size(0);
    std::vector<float> near(batch.size(0) * m_rows * m_columns * parts);
    for (std::int64_t image = 0; image < batch.size(0); ++image) {
        for (const auto& [part, at] : m_set->partPoints.at(batch[image].item<std::int64_t>())) {
            if (std::cmp_greater_equal(part, parts) || !isInCrop(at)) {
                continue;
            }
            for (std::int64_t cell = 0; cell < m_rows * m_columns; ++cell) {
                const auto [row, column] = std::div(cell, m_columns);
                if (std::hypot(((static_cast<double>(column) + 0.5) / columns) - at.x,
                               ((static_cast<double>(row) + 0.5) / rows) - at.y) <= reach) {
                    near[(((image * m_rows * m_columns) + cell) * parts) + part] = 1;
                }
            }
        }
    }
    return borrow(near, {batch.size(0), m_rows * m_columns, parts}).clone().to(m_described.device());
}

at::Tensor PartLoss::operator()(const at::Tensor& cosines, const at::Tensor& batch,
                                const at::Tensor& labels) const
{
    constexpr double sharpness = 20;
    constexpr double weight = 0.05;
    constexpr double tiny = 1e-12;
    const at::Tensor onPart = cellsOfParts(batch).matmul(m_described).clamp_max_(1);
    const at::Tensor counts = onPart.amax(1).mul(m_values.index_select(0, labels));
    // Cosines are bounded, so the exponential needs no shift.
    const at::Tensor heat = cosines.mul(sharpness).exp_();
    const at::Tensor losses = heat.mul(onPart).sum(1).div(heat.sum(1)).add(tiny).log().neg();
    return losses.mul(counts).sum().div(counts.sum().add(tiny)).mul(weight);
}

} // namespace apn
