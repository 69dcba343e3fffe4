#pragma once

#include "core/domain/calibration.h"
#include "ui/figures/themed_plot.h"

namespace apn {

/// Accuracy against confidence: a dot per bin, whose area follows its count, beside the diagonal of perfect
/// calibration.
class ReliabilityPlot : public ThemedPlot
{
    Q_OBJECT

public:
    explicit ReliabilityPlot(QWidget* parent = nullptr);

    /// `whenEmpty` is shown in place of a diagram of no images.
    void setReliability(const Reliability& reliability, const QString& whenEmpty);
    const Reliability& reliability() const { return m_reliability; }
    /// The ECE and what it was computed from, as drawn.
    QString summary() const { return m_summary->text(); }

protected:
    void styleContent() override;
    bool event(QEvent* event) override;

private:
    Reliability m_reliability;
    QCPItemStraightLine* m_diagonal;
    QCPItemText* m_summary;
};

} // namespace apn
