#include "ui/figures/reliability_plot.h"

#include "ui/figures/colours.h"
#include "ui/figures/number_text.h"

namespace apn {
namespace {

double dotDiameter(std::size_t count, std::size_t total)
{
    constexpr double smallest = 4; // a bin of one image still shows
    constexpr double whole = 26;
    return std::max(smallest, whole * std::sqrt(static_cast<double>(count) / static_cast<double>(total)));
}

} // namespace

ReliabilityPlot::ReliabilityPlot(QWidget* parent)
    : ThemedPlot(parent)
    , m_diagonal(new QCPItemStraightLine(this))
    , m_summary(addText())
{
    setAccessibleName(tr("Reliability diagram"));
    xAxis->setRange(0, 1);
    yAxis->setRange(0, 1.04);
    yAxis->setLabel(tr("Accuracy"));
    m_diagonal->point1->setCoords(0, 0);
    m_diagonal->point2->setCoords(1, 1);
    m_summary->position->setType(QCPItemPosition::ptAxisRectRatio);
    m_summary->position->setCoords(0.03, 0.03);
    m_summary->setPositionAlignment(Qt::AlignLeft | Qt::AlignTop);
    m_summary->setTextAlignment(Qt::AlignLeft);
    restyle();
}

void ReliabilityPlot::setReliability(const Reliability& reliability, const QString& whenEmpty)
{
    m_reliability = reliability;
    setPlaceholder(reliability.count == 0 ? whenEmpty : QString());
    m_summary->setText(reliability.count == 0 ? QString()
                                              : tr("ECE %1\n%2 bins, n = %3\naccuracy %4")
                                                    .arg(confidenceText(reliability.ece))
                                                    .arg(reliability.bins.size())
                                                    .arg(reliability.count)
                                                    .arg(percentText(reliability.accuracy)));
    restyle();
}

void ReliabilityPlot::styleContent()
{
    m_diagonal->setPen(QPen(secondaryText(palette()), 1, Qt::DashLine));
    const QColor colour = imageSetStyle(0, palette()).colour;
    clearGraphs();
    QCPGraph* line = addGraph();
    line->setPen(QPen(colour, 1.5));
    for (const ReliabilityBin& bin : m_reliability.bins) {
        if (bin.count == 0) {
            continue;
        }
        line->addData(bin.meanConfidence, bin.accuracy);
        // A graph has one dot size, so each bin gets its own.
        QCPGraph* dot = addGraph();
        dot->addData(bin.meanConfidence, bin.accuracy);
        dot->setScatterStyle({QCPScatterStyle::ssCircle, palette().color(QPalette::Base), colour,
                              dotDiameter(bin.count, m_reliability.count)});
    }
}

bool ReliabilityPlot::event(QEvent* event)
{
    const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr;
    if (help != nullptr && m_reliability.count > 0 && axisRect()->rect().contains(help->pos())) {
        const ReliabilityBin& bin =
            m_reliability.bins[binOf(xAxis->pixelToCoord(help->pos().x()), m_reliability.bins.size())];
        if (bin.count > 0) {
            QToolTip::showText(
                help->globalPos(),
                tr("Confidence above %1, up to %2\nImages: %3\nMean confidence: %4\nAccuracy: %5")
                    .arg(confidenceText(bin.low, 2), confidenceText(bin.high, 2), QString::number(bin.count),
                         confidenceText(bin.meanConfidence), percentText(bin.accuracy)),
                this);
            return true;
        }
    }
    return ThemedPlot::event(event);
}

} // namespace apn
