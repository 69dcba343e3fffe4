#pragma once

#include "core/model/score_kinds.h"
#include "ui/plots/plot_page.h"
#include "ui/plots/reliability_bars.h"

namespace apn {

/// Accuracy against confidence, beside the diagonal of perfect calibration: a bar for each bin, or a dot
/// whose area follows its count. The wheel zooms.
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

    void setDiagramStyle(DiagramStyle style);
    /// By the user's wheel.
    bool isZoomed() const;
    /// Says on the axis whether the series are of the images that τ accepts.
    void setAcceptedOnly(bool acceptedOnly);
    /// Names it on the axis. Nothing stands for p(x) and the chance of being right together. Call it first.
    void setScore(std::optional<Score> score);
    /// Shows all the bins, and with Binning::wholeRange all confidences.
    void resetZoom();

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
    QCPRange usualRange(Qt::Orientation orientation) const;
    void showCountLabel();
    void addDots();
    void addKeysOfBars();

    std::vector<ReliabilitySeries> m_series;
    DiagramStyle m_style = DiagramStyle::Bars;
    bool m_wholeRange = false;
    ReliabilityBars* m_bars;
    QCPItemStraightLine* m_diagonal;
    QCPItemText* m_summary;
    QCPItemText* m_countLabel;
    bool m_beforeAndAfter = false;
};

} // namespace apn
