#pragma once

#include "core/network/fitting/training_values.h"
#include "ui/plots/themed_plot.h"

namespace apn {

/// One stage's curves: the training and validation losses, or the validation accuracy.
class TrainingPlot : public ThemedPlot
{
    Q_OBJECT

public:
    enum class Quantity : std::uint8_t { Loss, Accuracy };

    explicit TrainingPlot(Quantity quantity, QWidget* parent = nullptr);

    /// Draws those of the points that are of this stage.
    void setPoints(const std::vector<CurvePoint>& points, const std::string& stage);

protected:
    void styleContent() override;

private:
    Quantity m_quantity;
    QCPGraph* m_training;
    QCPGraph* m_validation;
};

} // namespace apn
