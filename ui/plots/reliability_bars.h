#pragma once

#include "core/model/score_kinds.h"
#include "core/stats/reliability.h"
#include "ui/plots/themed_plot.h"

namespace apn {

struct ReliabilitySeries
{
    QString name;
    Reliability reliability;
    std::optional<Score> score; ///< whose colour its dots have, in place of their turn's
};

/// The bars of a reliability diagram. Each reaches its bin's accuracy, with that share's 95% interval, and
/// the gap to the bin's mean confidence. Several series divide a bin's width. The counts stand below 0.
class ReliabilityBars : public QCPLayerable
{
public:
    /// The series must outlive it.
    ReliabilityBars(ThemedPlot* plot, const std::vector<ReliabilitySeries>& series);

    /// Where the y axis must start for the counts to show.
    static constexpr double floor = -0.26;

    static QColor barColour(std::size_t series, const QPalette& palette);
    static QColor gapColour(const QPalette& palette);

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(true); }
    QRect clipRect() const override { return m_plot->axisRect()->rect(); }
    void draw(QCPPainter* painter) override;

private:
    /// In pixels, from one height to another in the series' part of the bin.
    QRectF areaOf(const ReliabilityBin& bin, std::size_t series, double from, double to) const;
    void drawBar(QPainter& painter, const ReliabilityBin& bin, std::size_t series) const;
    void drawCounts(QPainter& painter) const;

    ThemedPlot* m_plot;
    const std::vector<ReliabilitySeries>* m_series;
};

} // namespace apn
