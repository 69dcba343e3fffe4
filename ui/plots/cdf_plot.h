#pragma once

#include "core/base/heatmap.h"
#include "core/stats/threshold.h"
#include "ui/plots/themed_plot.h"

namespace apn {

struct NamedDistribution
{
    QString name;
    const ScoreDistribution* scores = nullptr;
};

/// The distributions of confidence as CDFs or histograms, with a τ line that can be dragged. A CDF's height
/// at τ is the share of its set that τ rejects. Lines are styled by imageSetStyle(), in order, and the legend
/// starts hidden.
class CdfPlot : public ThemedPlot
{
    Q_OBJECT

public:
    explicit CdfPlot(QWidget* parent = nullptr);

    enum class Form : std::uint8_t { Cdf, Histogram };

    /// The in-distribution set first, over `range`. `whenEmpty` is shown if all are empty.
    void setDistributions(const std::vector<NamedDistribution>& sets, ValueRange range, Form form,
                          const QString& whenEmpty);
    void setTau(std::optional<double> tau);
    std::optional<double> tau() const { return m_tau; }

signals:
    /// The user pressed or dragged at this confidence. The line moves when setTau() is called.
    void tauDragged(double tau);

protected:
    void styleContent() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    /// On paper, the handle gives way to τ's value above the axes.
    void labelTau();
    bool isOnTauLine(const QPointF& position) const;
    void dragTo(double x);

    Form m_form = Form::Cdf;
    std::optional<double> m_tau;
    std::optional<double> m_grabOffset; ///< in pixels, from the pointer to the line, during a drag
    QCPItemRect* m_rejectedArea;
    QCPItemStraightLine* m_tauLine;
    QCPItemText* m_tauHandle;
};

} // namespace apn
