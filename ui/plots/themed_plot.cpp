#include "ui/plots/themed_plot.h"

#include "ui/drawing/colours.h"

namespace apn {

ThemedPlot::ThemedPlot(QWidget* parent)
    : QCustomPlot(parent)
    , m_markLine(addVertical(QStringLiteral("grid")))
    , m_markLabel(addText())
    , m_placeholder(addText())
    , m_band(new QCPItemRect(this))
{
    setAutoAddPlottableToLegend(false);
    m_band->setLayer(QStringLiteral("overlay"));
    m_band->setVisible(false);
    m_band->topLeft->setType(QCPItemPosition::ptAbsolute);
    m_band->bottomRight->setType(QCPItemPosition::ptAbsolute);
    setLocale(QLocale::c());
    setFocusPolicy(Qt::NoFocus);
    // QCustomPlot caches labels as pixmaps, which lose subpixel smoothing.
    setPlottingHint(QCP::phCacheLabels, false);
    axisRect()->setMinimumMargins({0, fontMetrics().height() + 6, 14, 0});
    xAxis->setLabel(tr("Confidence p(x)"));
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setSubTicks(false);
        axis->setTicker(QSharedPointer<TicksFromZero<QCPAxisTicker>>::create());

        axis->ticker()->setTickStepStrategy(QCPAxisTicker::tssReadability);
    }
    m_markLabel->setClipToAxisRect(false);
    m_markLabel->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
    m_placeholder->position->setType(QCPItemPosition::ptAxisRectRatio);
    m_placeholder->position->setCoords(0.5, 0.5);
    m_markLabel->setText(tr("this image"));
    connect(this, &QCustomPlot::afterLayout, this, &ThemedPlot::alignMarkLabel);
    setPlaceholder({});
    markImage(std::nullopt);
}

void ThemedPlot::putOnPaper(const QFont& paperFont)
{
    constexpr double fontPixelsPerLength = 16; // at 8 pt, curves are 1 pt wide and axes 0.5 pt
    m_onPaper = true;
    m_scale = paperFont.pixelSize() / fontPixelsPerLength;
    setAntialiasedElements(QCP::aeAll);
    setPalette(paperPalette());
    setFont(paperFont);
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
    redraw();
}

void ThemedPlot::alignMarkLabel()
{
    const double room = viewport().right() - xAxis->coordToPixel(m_marked.value_or(0));
    const bool fits = 2 * room > fontMetrics().horizontalAdvance(m_markLabel->text());
    m_markLabel->setPositionAlignment((fits ? Qt::AlignHCenter : Qt::AlignRight) | Qt::AlignBottom);
}

void ThemedPlot::restyle()
{
    const QColor text = palette().color(QPalette::Text);
    const QColor paper = palette().color(QPalette::Base);
    const QColor axisColour = m_onPaper ? text : secondaryText(palette());
    setBackground(paper);
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setTickLength(0, rounded(m_onPaper ? 5 : 3));
        axis->setLabelPadding(rounded(m_onPaper ? 4 : 2));
        axis->setTickLabelPadding(rounded(m_onPaper ? 4 : 2));
        axis->setBasePen(QPen(axisColour, scaled(1)));
        axis->setTickPen(QPen(axisColour, scaled(1)));
        axis->setTickLabelColor(axisColour);
        axis->setLabelColor(text);
        axis->setTickLabelFont(font());
        axis->setLabelFont(font());
        axis->grid()->setPen(QPen(mixed(paper, text, m_onPaper ? 0.12F : 0.08F), scaled(1)));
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
    QColor band = palette().color(QPalette::Highlight);
    m_band->setPen(band);
    band.setAlphaF(0.2F);
    m_band->setBrush(band);
    legend->setFont(font());
    legend->setTextColor(text);
    legend->setBrush(paper);
    legend->setBorderPen(Qt::NoPen);
    styleContent();
    redraw();
}

void ThemedPlot::redraw()
{
    if (!m_onPaper) {
        replot(rpQueuedReplot);
    }
}

void ThemedPlot::showLegend(bool shown, Qt::Alignment place)
{
    legend->setVisible(shown);
    legend->setRowSpacing(0);
    legend->setMargins({rounded(4), rounded(2), rounded(4), rounded(2)});
    legend->setIconSize(rounded(m_onPaper ? 30 : 22), fontMetrics().height());
    legend->setIconTextPadding(rounded(7));
    legend->setColumnSpacing(rounded(16));
    axisRect()->insetLayout()->setInsetAlignment(0, place);
    axisRect()->insetLayout()->setMargins(QMargins() + rounded(4));
}

void ThemedPlot::mousePressEvent(QMouseEvent* event)
{
    if (m_choosing && event->button() == Qt::LeftButton) {
        m_pressed = event->position();
    }
}

void ThemedPlot::mouseMoveEvent(QMouseEvent* event)
{
    if (m_pressed && (m_band->visible() ||
                      QLineF(*m_pressed, event->position()).length() >= QApplication::startDragDistance())) {
        m_band->topLeft->setCoords(m_pressed->x(), axisRect()->top());
        m_band->bottomRight->setCoords(event->position().x(), axisRect()->bottom());
        m_band->setVisible(true);
        replot(rpQueuedReplot);
    }
}

void ThemedPlot::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<QPointF> from = std::exchange(m_pressed, std::nullopt);
    if (from && m_band->visible()) {
        m_band->setVisible(false);
        replot(rpQueuedReplot);
        dragged(*from, event->position());
    } else if (from) {
        clicked(*from);
    }
}

void ThemedPlot::dragged(const QPointF& from, const QPointF& to)
{
    const auto confidenceAt = [this](const QPointF& position) {
        constexpr double steps = 1000; // so that the range is exactly what is shown of it
        return std::clamp(std::round(xAxis->pixelToCoord(position.x()) * steps) / steps, 0.0, 1.0);
    };
    if (const auto [low, high] = std::minmax({confidenceAt(from), confidenceAt(to)}); high > low) {
        emit rangeChosen(low, high);
    }
}

void ThemedPlot::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::EnabledChange ||
        event->type() == QEvent::FontChange) {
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
