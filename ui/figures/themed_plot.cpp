#include "ui/figures/themed_plot.h"

#include "ui/figures/colours.h"

namespace apn {

ThemedPlot::ThemedPlot(QWidget* parent)
    : QCustomPlot(parent)
    , m_markLine(addVertical(QStringLiteral("grid")))
    , m_markLabel(addText())
    , m_placeholder(addText())
{
    setLocale(QLocale::c());
    setFocusPolicy(Qt::NoFocus);
    // QCustomPlot caches labels as pixmaps, which lose subpixel smoothing.
    setPlottingHint(QCP::phCacheLabels, false);
    axisRect()->setMinimumMargins({0, fontMetrics().height() + 6, 14, 0});
    xAxis->setLabel(tr("Confidence p(x)"));
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setSubTicks(false);
        axis->setTickLength(0, 3);
        axis->setLabelPadding(2);
        axis->setTickLabelPadding(2);
        axis->ticker()->setTickStepStrategy(QCPAxisTicker::tssReadability);
    }
    m_markLabel->setClipToAxisRect(false);
    m_markLabel->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
    m_placeholder->position->setType(QCPItemPosition::ptAxisRectRatio);
    m_placeholder->position->setCoords(0.5, 0.5);
    m_markLabel->setText(tr("this image"));
    m_markLabel->setPositionAlignment(Qt::AlignHCenter | Qt::AlignBottom);
    setPlaceholder({});
    markImage(std::nullopt);
}

void ThemedPlot::markImage(std::optional<double> confidence)
{
    m_marked = confidence;
    m_markLine->setVisible(confidence.has_value());
    m_markLabel->setVisible(confidence.has_value());
    if (confidence) {
        placeVertical(m_markLine, *confidence);
        m_markLabel->position->setCoords(*confidence, 0);
    }
    replot(rpQueuedReplot);
}

void ThemedPlot::restyle()
{
    const QColor text = palette().color(QPalette::Text);
    const QColor paper = palette().color(QPalette::Base);
    setBackground(paper);
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setBasePen(secondaryText(palette()));
        axis->setTickPen(secondaryText(palette()));
        axis->setTickLabelColor(secondaryText(palette()));
        axis->setLabelColor(text);
        axis->setTickLabelFont(font());
        axis->setLabelFont(font());
        axis->grid()->setPen(mixed(paper, text, 0.08F));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    for (int index = 0; index < itemCount(); ++index) {
        if (auto* label = qobject_cast<QCPItemText*>(item(index))) {
            label->setFont(font());
            label->setColor(text);
        }
    }
    m_placeholder->setBrush(paper);
    m_markLine->setPen(QPen(text, 1));
    styleContent();
    replot(rpQueuedReplot);
}

void ThemedPlot::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        restyle();
    }
    QCustomPlot::changeEvent(event);
}

QCPItemText* ThemedPlot::addText(const QString& layerName)
{
    auto* text = new QCPItemText(this);
    text->setLayer(layerName);
    return text;
}

QCPItemStraightLine* ThemedPlot::addVertical(const QString& layerName)
{
    auto* line = new QCPItemStraightLine(this);
    line->setLayer(layerName);
    return line;
}

void ThemedPlot::placeVertical(QCPItemStraightLine* line, double x)
{
    line->point1->setCoords(x, 0);
    line->point2->setCoords(x, 1);
}

void ThemedPlot::setPlaceholder(const QString& text)
{
    m_placeholder->setText(text);
    m_placeholder->setVisible(!text.isEmpty());
}

} // namespace apn
