#pragma once

#include "core/sets/curves.h"
#include "ui/plots/themed_plot.h"

namespace apn {

/// What happens as the threshold falls: ROC or precision-recall for each OOD set, or risk against coverage. A
/// dot marks τ, and a ring the threshold that the current image would just pass. Dragging along a curve
/// chooses its confidences.
class CurvePlot : public ThemedPlot
{
    Q_OBJECT

public:
    explicit CurvePlot(QWidget* parent = nullptr);

    /// The curves are all of that kind. `whenEmpty` is shown if there is none.
    void setCurves(const std::vector<ThresholdCurve>& curves, CurveKind kind, const QString& whenEmpty);
    void setMarks(std::optional<double> tau, std::optional<double> image);

    std::size_t curveCount() const { return m_curves.size(); }
    /// The point of a curve at a threshold, in the axes' units.
    QPointF pointAt(std::size_t curve, double threshold) const;

protected:
    void styleContent() override;
    void dragged(const QPointF& from, const QPointF& to) override;

private:
    struct Curve
    {
        ThresholdCurve source;
        std::vector<double> thresholds; ///< falling
        QCPCurve* line = nullptr;
        QCPGraph* tauMark = nullptr;
        QCPGraph* imageMark = nullptr;
    };

    void addCurve(const ThresholdCurve& source);
    double thresholdNear(const QPointF& position) const;

    std::vector<Curve> m_curves;
};

} // namespace apn
