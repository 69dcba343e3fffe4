#pragma once

#include "core/domain/analysis.h"
#include "ui/figures/themed_plot.h"

namespace apn {

/// What happens as the threshold falls: ROC or precision-recall for each OOD set, or risk against coverage. A
/// dot marks τ, and a ring the threshold that the current image would just pass. Dragging along a curve
/// chooses its confidences.
class CurvePlot : public ThemedPlot
{
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { Roc, PrecisionRecall, RiskCoverage };

    explicit CurvePlot(QWidget* parent = nullptr);

    /// `whenEmpty` is shown if the analysis lacks what this kind needs.
    void setCurves(const std::shared_ptr<const Analysis>& analysis, Kind kind, const QString& whenEmpty);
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
        std::size_t oodSet = 0;
        std::vector<double> thresholds; ///< falling
        QCPCurve* line = nullptr;
        QCPGraph* tauMark = nullptr;
        QCPGraph* imageMark = nullptr;
    };

    void addCurve(std::size_t oodSet, const QString& name,
                  std::initializer_list<std::span<const double>> scores);
    double thresholdNear(const QPointF& position) const;

    std::shared_ptr<const Analysis> m_analysis;
    Kind m_kind = Kind::Roc;
    std::vector<Curve> m_curves;
};

} // namespace apn
