#include "ui/plots/deletion_plot.h"

#include "ui/drawing/colours.h"

namespace apn {

DeletionPlot::DeletionPlot(QWidget* parent)
    : ThemedPlot(parent)
    , m_hottest(addGraph())
    , m_random(addGraph())
{
    setAccessibleName(tr("Deletion check"));
    axisRect()->setMinimumMargins({0, 8, 14, 0});
    xAxis->setLabel(tr("Cells masked (%)"));
    yAxis->setLabel(tr("p(x)"));
    yAxis->ticker()->setTickCount(3);
    xAxis->setRange(0, 52);
    m_hottest->setName(tr("hottest"));
    m_random->setName(tr("random"));
    m_hottest->addToLegend();
    m_random->addToLegend();
    restyle();
}

void DeletionPlot::setCheck(const DeletionCheck& check, const QString& whenEmpty)
{
    m_hottest->data()->clear();
    m_random->data()->clear();
    ValueRange range{.low = check.steps.empty() ? 0.5 : 1, .high = check.steps.empty() ? 1.0 : 0};
    for (const auto& [share, hottest, random] : check.steps) {
        m_hottest->addData(100 * share, hottest);
        m_random->addData(100 * share, random);
        range = range.united({.low = std::min(hottest, random), .high = std::max(hottest, random)});
    }
    yAxis->setRange(range.low - 0.02, range.high + 0.02);
    showLegend(!check.steps.empty(), Qt::AlignBottom | Qt::AlignLeft);
    setPlaceholder(check.steps.empty() ? whenEmpty : QString());
    redraw();
}

void DeletionPlot::styleContent()
{
    for (std::size_t series = 0; QCPGraph* curve : {m_random, m_hottest}) {
        const QColor colour = runStyle(series++, palette()).colour;
        curve->setPen(QPen(colour, 1.5, curve == m_random ? Qt::DashLine : Qt::SolidLine));
        curve->setScatterStyle({QCPScatterStyle::ssCircle, colour, colour, 4});
    }
}

} // namespace apn
