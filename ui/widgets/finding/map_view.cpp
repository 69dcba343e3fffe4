#include "ui/widgets/finding/map_view.h"

#include "core/base/names.h"
#include "ui/drawing/number_text.h"

#include <QMouseEvent>
#include <QPainter>

namespace apn {

MapView::MapView(Parts parts, QWidget* parent)
    : QWidget(parent)
    , m_parts(std::move(parts))
{
    setObjectName("mapView");
    setAccessibleName(tr("Map of the images"));
    setToolTip(tr("Plus and minus zoom, Shift and an arrow key pan, and Enter lists what is in view"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumHeight(160);
    connect(&m_parts.selection, &Selection::changed, this, [this] {
        m_selected.reset();
        m_plotted = {};
        update();
    });
    connect(&m_parts.thumbnails, &Thumbnails::ready, this, qOverload<>(&QWidget::update));
}

void MapView::setScene(const std::shared_ptr<const MapScene>& scene)
{
    if (scene != m_scene) {
        m_zoom = scene && m_scene && scene->bounds == m_scene->bounds ? m_zoom : QTransform();
        m_scene = scene;
        m_hovered = nullptr;
        m_selected.reset();
        m_plotted = {};
        update();
    }
}

QRectF MapView::area() const
{
    return QRectF(rect()).adjusted(0, 0, 0, -paintMapLegend(nullptr, font(), *m_scene, rect()));
}

QTransform MapView::mapToView() const
{
    return m_scene ? fittedMap(*m_scene, area()) * m_zoom : QTransform();
}

void MapView::plot()
{
    if (!m_selected) {
        m_selected.emplace();
        for (MapDot dot :
             m_parts.selection.count() > 0 ? std::span(m_scene->dots) : std::span<const MapDot>()) {
            if (m_parts.selection.contains(m_scene->ranking->keyOf(*dot.entry))) {
                dot.colour = palette().color(QPalette::Text).rgb();
                m_selected->push_back(dot);
            }
        }
    }
    const double ratio = devicePixelRatioF();
    m_plotted = QImage(size() * ratio, QImage::Format_RGB32);
    m_plotted.fill(palette().color(QPalette::Base));
    const QTransform toPixels = mapToView() * QTransform::fromScale(ratio, ratio);
    const double size = dotSize(m_scene->dots.size(), toPixels.m11(), 7 * ratio);
    plotDots(m_plotted, m_scene->dots, toPixels, size);
    plotDots(m_plotted, *m_selected, toPixels, m_selected->size() == 1 ? 10 * ratio : size + ratio);
    m_plotted.setDevicePixelRatio(ratio);
    QPainter painter(&m_plotted);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font());
    paintMapNames(painter, *m_scene, mapToView(), area(), palette());
    const QRectF below(area().bottomLeft(), QRectF(rect()).bottomRight());
    painter.fillRect(below, palette().window());
    painter.setPen(palette().color(QPalette::WindowText));
    paintMapLegend(&painter, font(), *m_scene, below);
}

void MapView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (!m_scene) {
        painter.fillRect(rect(), palette().window());
        return;
    }
    if (m_plotted.size() != size() * devicePixelRatioF()) {
        plot();
    }
    painter.drawImage(0, 0, m_plotted);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().color(QPalette::Text), 1.5));
    painter.drawPolygon(m_lasso);
    if (m_hovered != nullptr) {
        paintHovered(painter);
    }
}

void MapView::paintHovered(QPainter& painter) const
{
    constexpr double side = 150;
    constexpr double gap = 12;
    const RankedRow& entry = *m_hovered->entry;
    const QPointF at = mapToView().map(QPointF(m_hovered->x, m_hovered->y));
    painter.drawEllipse(at, 6, 6);
    const double line = fontMetrics().height();
    QRectF card(at + QPointF(gap, gap), QSizeF(side, (0.75 * side) + (2 * line)));
    card.moveLeft(card.right() > width() ? std::max(0.0, at.x() - gap - side) : card.left());
    card.moveTop(card.bottom() > height() ? std::max(0.0, at.y() - gap - card.height()) : card.top());
    painter.fillRect(card, QColor(0, 0, 0, 220));
    const std::vector<ScoreSource>& sources = m_parts.browse.input().sources;
    const auto source = std::ranges::find(sources, m_scene->ranking->sets[entry.set].id,
                                          [](const ScoreSource& one) { return one.set.id; });
    if (const QImage* image =
            source == sources.end() ? nullptr : m_parts.thumbnails.find(source->pathOf(*entry.image))) {
        QRectF place({}, QSizeF(image->size()).scaled(side, 0.75 * side, Qt::KeepAspectRatio));
        place.moveCenter(card.topLeft() + QPointF(side / 2, 0.375 * side));
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(place, *image);
    }
    const auto nameOf = [&](std::int32_t index) {
        return QString::fromStdString(readableClass(m_scene->ranking->className(index)));
    };
    painter.setPen(Qt::white);
    QRectF row(card.left() + 4, card.bottom() - (2 * line), side - 8, line);
    for (const QString& text :
         {confidenceText(entry.unitScore) + u' ' + nameOf(entry.predictedClass),
          entry.trueClass == noIndex ? QString() : tr("true: %1").arg(nameOf(entry.trueClass))}) {
        painter.drawText(row, Qt::TextSingleLine,
                         fontMetrics().elidedText(text, Qt::ElideRight, qRound(row.width())));
        row.translate(0, line);
    }
}

const MapDot* MapView::dotNear(const QPointF& position) const
{
    constexpr double reach = 10;
    const QTransform toView = mapToView();
    const QPointF place = toView.inverted().map(position);
    double least = std::pow(reach / toView.m11(), 2);
    const MapDot* nearest = nullptr;
    for (const MapDot& dot : m_scene ? std::span(m_scene->dots) : std::span<const MapDot>()) {
        const QPointF away = QPointF(dot.x, dot.y) - place;
        if (const double squared = QPointF::dotProduct(away, away); squared <= least) {
            least = squared;
            nearest = &dot;
        }
    }
    return nearest;
}

void MapView::chooseInside(const QPolygonF& outline)
{
    // A mask costs the same for each dot, however long the outline is.
    QImage mask(size(), QImage::Format_Grayscale8);
    mask.fill(0);
    QPainter painter(&mask);
    painter.setPen(Qt::NoPen);
    painter.setBrush(Qt::white);
    painter.drawPolygon(outline, Qt::WindingFill);
    painter.end();
    const QTransform toView = mapToView();
    std::vector<ImageKey> keys;
    for (const MapDot& dot : m_scene->wanted()) {
        if (const QPoint at = toView.map(QPointF(dot.x, dot.y)).toPoint();
            mask.valid(at) && mask.constScanLine(at.y())[at.x()] > 0) {
            keys.push_back(m_scene->ranking->keyOf(*dot.entry));
        }
    }
    if (!keys.empty()) {
        m_parts.find.chooseImages(tr("Chosen on the map"), std::move(keys));
    }
}

void MapView::zoomBy(double factor, const QPointF& anchor)
{
    constexpr double closest = 2000;
    factor = std::min(factor, closest / m_zoom.m11());
    m_zoom *= QTransform(factor, 0, 0, factor, anchor.x() * (1 - factor), anchor.y() * (1 - factor));
    m_zoom = m_zoom.m11() <= 1 ? QTransform() : m_zoom;
    m_plotted = {};
    update();
}

void MapView::wheelEvent(QWheelEvent* event)
{
    zoomBy(std::pow(1.25, event->angleDelta().y() / 120.0), event->position());
}

void MapView::keyPressEvent(QKeyEvent* event)
{
    constexpr double step = 40;
    const std::map<int, QPointF> moves{{Qt::Key_Left, {step, 0}},
                                       {Qt::Key_Right, {-step, 0}},
                                       {Qt::Key_Up, {0, step}},
                                       {Qt::Key_Down, {0, -step}}};
    const int key = event->key();
    if (const auto move = moves.find(key); move != moves.end()) {
        m_zoom *= QTransform::fromTranslate(move->second.x(), move->second.y());
        zoomBy(1, {});
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomBy(key == Qt::Key_Minus ? 0.8 : 1.25, QRectF(rect()).center());
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && m_scene) {
        chooseInside(area());
    } else {
        event->ignore();
    }
}

void MapView::mousePressEvent(QMouseEvent* event)
{
    m_pointer = event->position();
    m_lasso = event->button() == Qt::LeftButton ? QPolygonF{m_pointer} : QPolygonF();
}

void MapView::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF moved = event->position() - std::exchange(m_pointer, event->position());
    m_hovered = event->buttons() == Qt::NoButton ? dotNear(m_pointer) : nullptr;
    if (!m_lasso.isEmpty()) {
        m_lasso.append(m_pointer);
    } else if (event->buttons() != Qt::NoButton) {
        m_zoom *= QTransform::fromTranslate(moved.x(), moved.y());
        zoomBy(1, {});
    }
    update();
}

void MapView::mouseReleaseEvent(QMouseEvent* event)
{
    constexpr double slip = 6;
    const QPolygonF outline = std::exchange(m_lasso, {});
    if (m_scene && outline.boundingRect().width() + outline.boundingRect().height() > slip) {
        chooseInside(outline);
    } else if (const MapDot* dot = outline.isEmpty() ? nullptr : dotNear(event->position())) {
        m_parts.inspect(*m_scene->ranking, *dot->entry);
    }
    update();
}

void MapView::mouseDoubleClickEvent(QMouseEvent* event)
{
    zoomBy(m_zoom.isIdentity() ? 3 : 0, event->position());
}

bool MapView::event(QEvent* event)
{
    // The tooltip would cover the thumbnail.
    return (event->type() == QEvent::ToolTip && m_hovered != nullptr) || QWidget::event(event);
}

void MapView::leaveEvent(QEvent* /*event*/)
{
    m_hovered = nullptr;
    update();
}

} // namespace apn
