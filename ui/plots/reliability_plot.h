#pragma once

#include "core/model/score_kinds.h"
#include "core/stats/reliability.h"
#include "ui/plots/themed_plot.h"

namespace apn {

struct ReliabilitySeries
{
    QString name;
    Reliability reliability;
};

/// Accuracy against confidence: a dot per bin, whose area follows its count, beside the diagonal of perfect
/// calibration. The wheel zooms.
class ReliabilityPlot : public ThemedPlot
{
    Q_OBJECT

public:
    explicit ReliabilityPlot(QWidget* parent = nullptr);

    /// `whenEmpty` is shown in place of a diagram of no images.
    void setSeries(const std::vector<ReliabilitySeries>& series, Binning binning, const QString& whenEmpty);
    const std::vector<ReliabilitySeries>& series() const { return m_series; }
    /// The ECE and what it was computed from, as drawn.
    QString summary() const { return m_summary->text(); }

    bool isZoomed() const;
    /// Says on the axis whether the series are of the images that τ accepts.
    void setAcceptedOnly(bool acceptedOnly);
    /// Names it on the axis. Nothing stands for p(x) and the chance of being right together. Call it first.
    void setScore(std::optional<Score> score);
    /// Fits the x axis to the bins, or shows the whole diagram.
    void zoomToData(bool close);

signals:
    void binClicked(const apn::ReliabilityBin& bin, std::size_t series);

protected:
    void styleContent() override;
    void clicked(const QPointF& position) override;
    bool event(QEvent* event) override;

private:
    /// The series and its bin under this position, with the nearest dot if several are.
    std::optional<std::pair<std::size_t, ReliabilityBin>> binAt(const QPointF& position) const;
    double dotDiameter(std::size_t count) const;

    std::vector<ReliabilitySeries> m_series;
    QCPItemStraightLine* m_diagonal;
    QCPItemText* m_summary;
    bool m_beforeAndAfter = false;
};

} // namespace apn
