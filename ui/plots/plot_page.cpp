#include "ui/plots/plot_page.h"

#include "ui/plots/themed_plot.h"

#include <QPicture>

#include <cmath>

namespace apn {
namespace {

/// The closest round ticks whose labels keep apart on an axis of this length. Returns a label's width.
double chooseTicks(QCPAxis& axis, double length, const Page& page)
{
    constexpr double mostSteps = 7;
    constexpr std::array mantissas{1, 2, 5};
    const QCPRange range = axis.range();
    for (int count = 0;; ++count) {
        const int exponent = qFloor(std::log10(range.size() / mostSteps)) + (count / 3);
        const double step = mantissas.at(count % 3) * std::pow(10, exponent);
        const int decimals = std::max(0, -exponent);
        const double width = std::max(page.advance(QString::number(range.lower, 'f', decimals)),
                                      page.advance(QString::number(range.upper, 'f', decimals)));
        const double needed =
            axis.orientation() == Qt::Horizontal ? width + (0.8 * page.em()) : 1.6 * page.lineHeight();
        if (range.size() / step <= mostSteps && step / range.size() * std::max(length, page.em()) >= needed) {
            const auto ticker = QSharedPointer<TicksFromZero<QCPAxisTickerFixed>>::create();
            ticker->setTickStep(step);
            axis.setTicker(ticker);
            axis.setNumberFormat(QStringLiteral("f"));
            axis.setNumberPrecision(decimals);
            return width;
        }
    }
}

/// Whether a line or a dot passes through the area.
bool isCrossed(const ThemedPlot& plot, const QRectF& area)
{
    const auto crosses = [&](const QLineF& line, double reach) {
        constexpr int samples = 200;
        const QRectF near = area.marginsAdded(QMarginsF() + reach);
        const int count = line.length() > reach ? samples : 1;
        for (int sample = 0; sample <= count; ++sample) {
            if (near.contains(line.pointAt(static_cast<double>(sample) / count))) {
                return true;
            }
        }
        return false;
    };
    for (QCPAbstractPlottable* plottable : plot.axisRect()->plottables()) {
        const QCPPlottableInterface1D* points = plottable->interface1D();
        const auto* graph = qobject_cast<QCPGraph*>(plottable);
        const bool stepped = graph != nullptr && graph->lineStyle() == QCPGraph::lsStepLeft;
        const double reach =
            plot.scaled(2) +
            (graph != nullptr && !graph->scatterStyle().isNone() ? graph->scatterStyle().size() / 2 : 0);
        for (int index = 0; index < points->dataCount(); ++index) {
            const QPointF from = points->dataPixelPosition(std::max(0, index - 1));
            const QPointF to = points->dataPixelPosition(index);
            const QPointF corner = stepped ? QPointF(to.x(), from.y()) : to;
            if (crosses({from, corner}, reach) || crosses({corner, to}, reach)) {
                return true;
            }
        }
    }
    return std::ranges::any_of(
        plot.findChildren<QCPItemStraightLine*>(), [&](const QCPItemStraightLine* line) {
            return line->visible() &&
                   crosses({line->point1->pixelPosition(), line->point2->pixelPosition()}, plot.scaled(2));
        });
}

class PlotLayout
{
public:
    PlotLayout(ThemedPlot& plot, Page& page)
        : m_plot(&plot)
        , m_page(&page)
        , m_topMargin(std::max(plot.axisRect()->minimumMargins().top(), qRound(page.lineHeight() / 2)))
        , m_labels{plot.xAxis->label(), plot.yAxis->label()}
    {
        for (int index = 0; index < plot.legend->itemCount(); ++index) {
            QCPAbstractPlottable* series =
                qobject_cast<QCPPlottableLegendItem*>(plot.legend->item(index))->plottable();
            m_series.append({series, series->name()});
        }
        plot.plotLayout()->setAutoMargins(QCP::msNone);
    }

    double height() const { return m_height; }

    void arrange(LegendPlace place)
    {
        const bool shown = place != LegendPlace::None && !m_series.isEmpty();
        m_plot->showLegend(shown, {});
        fitAxes(0, 0);
        if (!shown) {
            return;
        }
        if (place == LegendPlace::Auto) {
            for (const LegendPlace corner : {LegendPlace::TopLeft, LegendPlace::BottomRight,
                                             LegendPlace::TopRight, LegendPlace::BottomLeft}) {
                if (putInside(corner) && !isCrossed(*m_plot, m_plot->legend->outerRect())) {
                    return;
                }
            }
        }
        if (place == LegendPlace::Auto || place == LegendPlace::Above || place == LegendPlace::Below) {
            putOutside(place == LegendPlace::Above);
        } else if (!putInside(place)) {
            m_page->throwTooSmall();
        }
    }

private:
    QRect axes() const { return m_plot->axisRect()->rect(); }

    void update()
    {
        m_plot->setViewport({0, 0, qFloor(m_page->width()), qFloor(m_height)});
        for (const auto phase :
             {QCPLayoutElement::upPreparation, QCPLayoutElement::upMargins, QCPLayoutElement::upLayout}) {
            m_plot->plotLayout()->update(phase);
        }
    }

    /// Leaves this much room above and below the axes and their labels.
    void fitAxes(int above, int below)
    {
        const double plain = std::max(std::min(0.72 * m_page->width(), 24 * m_page->em()), 13 * m_page->em());
        const double top = m_page->titleHeight() + above;
        m_height =
            m_page->fixedHeight().value_or(unitsPerPoint * std::ceil((top + plain + below) / unitsPerPoint));
        m_plot->plotLayout()->setMargins({0, qRound(top), 0, below});
        m_plot->axisRect()->setMinimumMargins({0, m_topMargin, 0, 0});
        m_plot->xAxis->setLabel({});
        m_plot->yAxis->setLabel({});
        // Each axis's labels shorten the other, so they are fitted in turn until they rest.
        constexpr int mostRounds = 12;
        QRect before;
        update();
        for (int round = 0; std::exchange(before, axes()) != axes(); ++round) {
            if (round == mostRounds || std::min(axes().width(), axes().height()) < 4 * m_page->em()) {
                m_page->throwTooSmall();
            }
            const double lastLabel = chooseTicks(*m_plot->xAxis, axes().width(), *m_page);
            chooseTicks(*m_plot->yAxis, axes().height(), *m_page);
            m_plot->xAxis->setLabel(m_page->wrap(m_labels[0], axes().width()).join(u'\n'));
            m_plot->yAxis->setLabel(
                m_page->wrap(m_labels[1], axes().height() + (0.9 * m_page->lineHeight())).join(u'\n'));
            // Margins only grow, or two choices of ticks could take turns for ever.
            m_plot->axisRect()->setMinimumMargins(
                m_plot->axisRect()->margins() | QMargins(0, 0, qCeil(lastLabel / 2) + m_plot->rounded(1), 0));
            update();
        }
    }

    /// The legend's size with its names wrapped to this width.
    QSize shapeLegend(double width, int columns)
    {
        QCPLegend& legend = *m_plot->legend;
        const double frame = legend.iconSize().width() + legend.iconTextPadding() + legend.margins().left() +
                             legend.margins().right() + m_plot->scaled(2);
        for (const auto& [series, name] : std::as_const(m_series)) {
            series->setName(m_page->wrap(name, std::max(width - frame, m_page->em())).join(u'\n'));
        }
        legend.setWrap(columns);
        legend.setFillOrder(QCPLayoutGrid::foColumnsFirst);
        return legend.minimumOuterSizeHint();
    }

    void moveLegend(const QRect& place)
    {
        QCPLayoutInset& inset = *m_plot->axisRect()->insetLayout();
        inset.setMargins({});
        inset.setInsetPlacement(0, QCPLayoutInset::ipFree);
        const QRectF whole = axes();
        // It grows from this corner to its own size.
        inset.setInsetRect(0, {(place.left() - whole.left()) / whole.width(),
                               (place.top() - whole.top()) / whole.height(), 0, 0});
        update();
    }

    bool putInside(LegendPlace corner)
    {
        const QRect room = axes().marginsRemoved(QMargins() + m_plot->rounded(5));
        const QSize size = shapeLegend(room.width(), 1);
        const bool top = corner == LegendPlace::TopLeft || corner == LegendPlace::TopRight;
        const bool left = corner == LegendPlace::TopLeft || corner == LegendPlace::BottomLeft;
        moveLegend(QStyle::alignedRect(
            Qt::LeftToRight, (top ? Qt::AlignTop : Qt::AlignBottom) | (left ? Qt::AlignLeft : Qt::AlignRight),
            size, room));
        return size.width() <= room.width() && size.height() <= room.height();
    }

    void putOutside(bool above)
    {
        auto columns = static_cast<int>(m_series.size());
        QSize size = shapeLegend(m_page->width(), columns);
        while (columns > 1 && size.width() > m_page->width()) {
            size = shapeLegend(m_page->width(), --columns);
        }
        if (size.width() > m_page->width()) {
            m_page->throwTooSmall();
        }
        fitAxes(above ? size.height() : 0, above ? 0 : size.height());
        const int left =
            std::clamp(axes().center().x() - (size.width() / 2), 0, qFloor(m_page->width()) - size.width());
        moveLegend({QPoint(left, qFloor(above ? m_page->titleHeight() : m_height - size.height())), size});
    }

    ThemedPlot* m_plot;
    Page* m_page;
    int m_topMargin;
    std::array<QString, 2> m_labels;
    QList<std::pair<QCPAbstractPlottable*, QString>> m_series;
    double m_height = 0;
};

} // namespace

Drawing drawPlot(ThemedPlot& plot, Page page, const PlotStyle& style)
{
    for (const auto& [axis, label, range] :
         {std::tuple{plot.xAxis, style.xLabel, style.xRange}, {plot.yAxis, style.yLabel, style.yRange}}) {
        axis->setLabel(label.value_or(axis->label()));
        if (range) {
            axis->setRange(range->low, range->high);
        }
        // Rounding would otherwise drop a tick that lies on an end.
        axis->scaleRange(1 + 1e-9);
    }
    plot.axisRect()->setMinimumMargins({});
    plot.restyle();
    plot.setBackground(Qt::NoBrush);
    PlotLayout layout(plot, page);
    layout.arrange(style.legend);

    // A plot is a widget, so other threads get a recording of it.
    QPicture recording;
    {
        QCPPainter painter(&recording);
        painter.setMode(QCPPainter::pmVectorized);
        painter.setLayoutDirection(Qt::LeftToRight);
        plot.toPainter(&painter, qFloor(page.width()), qFloor(layout.height()));
    }
    return page.finish(layout.height(),
                       [page, bytes = QByteArray(recording.data(), recording.size()),
                        height = layout.height()](QPaintDevice& device, const QTransform& toDevice) {
                           QPicture picture; // of its own, since playing one changes it
                           picture.setData(bytes.constData(), static_cast<uint>(bytes.size()));
                           QPainter painter(&device);
                           page.begin(painter, toDevice, height);
                           // Playing scales by the ratio of the resolutions.
                           painter.scale(static_cast<double>(picture.logicalDpiX()) / device.logicalDpiX(),
                                         static_cast<double>(picture.logicalDpiY()) / device.logicalDpiY());
                           picture.play(&painter);
                       });
}

} // namespace apn
