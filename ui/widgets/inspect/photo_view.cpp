#include "ui/widgets/inspect/photo_view.h"

#include "ui/drawing/colours.h"
#include "ui/drawing/heatmap_painting.h"
#include "ui/drawing/number_text.h"

#include <QAction>
#include <QApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

constexpr double zoomStep = 1.25;

/// Where the photograph's edge goes on one axis: centred if it fits, and otherwise leaving no gap.
double edgeFor(double viewLength, double shownLength, double centre)
{
    const double slack = viewLength - shownLength;
    return slack >= 0 ? slack / 2 : std::clamp((viewLength / 2) - (centre * shownLength), slack, 0.0);
}

} // namespace

PhotoView::PhotoView(Inspector& inspector, HeatmapState& heatmaps, QWidget* parent)
    : QWidget(parent)
    , m_inspector(inspector)
    , m_heatmaps(heatmaps)
{
    setAccessibleName(tr("Photograph"));
    setToolTip(tr("Drag the crop or its corners to change it. The wheel zooms, and then dragging pans. Shift "
                  "and a drag search for a part"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);

    const auto zoom = [this](double factor) {
        return [this, factor] { zoomBy(factor, QRectF(rect()).center()); };
    };
    addAction(tr("Zoom &In"), this, zoom(zoomStep))
        ->setShortcuts({QKeySequence::ZoomIn, Qt::CTRL | Qt::Key_Equal});
    addAction(tr("Zoom &Out"), QKeySequence::ZoomOut, this, zoom(1 / zoomStep));
    addAction(tr("&Fit to Window"), Qt::CTRL | Qt::Key_0, this, &PhotoView::fit);
    addAction(tr("&Actual Size"), Qt::CTRL | Qt::Key_1, this,
              [this] { zoomBy(1 / photoToView().m11(), QRectF(rect()).center()); });
    addCropActions();
    setContextMenuPolicy(Qt::ActionsContextMenu);

    connect(&m_inspector, &Inspector::photoChanged, this, &PhotoView::fit);
    connect(&m_inspector, &Inspector::photoChanged, this, [this] { m_cropDrag.reset(); });
    connect(&m_inspector, &Inspector::busyChanged, this, [this](bool busy) {
        if (!busy && !m_cropDrag) {
            m_draggedCrop.reset();
            update();
        }
    });
    connect(&m_heatmaps, &HeatmapState::sceneChanged, this, qOverload<>(&QWidget::update));
    connect(&m_heatmaps, &HeatmapState::pointerMoved, this, qOverload<>(&QWidget::update));
}

void PhotoView::addCropActions()
{
    auto* menu = new QMenu(tr("&Crop"), this);
    menu->addAction(tr("&Automatic"), this, [this] { m_inspector.setCrop({}); });
    menu->addAction(tr("C&entre"), this, [this] { m_inspector.setCrop({.choice = CropChoice::Centre}); });
    menu->addSeparator();
    const auto add = [&](const QString& text, Qt::Key key, const QPointF& shift, double factor) {
        menu->addAction(text, Qt::ALT | Qt::SHIFT | key, this, [this, shift, factor] {
            if (const std::optional<HeatmapScene>& scene = m_heatmaps.scene()) {
                QRectF crop({}, scene->crop.size() * factor);
                crop.moveCenter(scene->crop.center() + (shift * scene->crop.width()));
                setCrop(crop);
            }
        });
    };
    constexpr double step = 0.1;
    add(tr("Move &Left"), Qt::Key_Left, {-step, 0}, 1);
    add(tr("Move &Right"), Qt::Key_Right, {step, 0}, 1);
    add(tr("Move &Up"), Qt::Key_Up, {0, -step}, 1);
    add(tr("Move &Down"), Qt::Key_Down, {0, step}, 1);
    add(tr("Lar&ger"), Qt::Key_PageUp, {}, 1 + step);
    add(tr("&Smaller"), Qt::Key_PageDown, {}, 1 / (1 + step));
    addAction(menu->menuAction());
}

std::optional<CropDrag> PhotoView::cropDragAt(const QPointF& position) const
{
    constexpr double reach = 14;
    const std::optional<HeatmapScene>& scene = m_heatmaps.scene();
    const QTransform toView = photoToView();
    return scene ? CropDrag::from(toView.inverted().map(position), scene->crop, reach / toView.m11(),
                                  m_zoom <= 1)
                 : std::nullopt;
}

void PhotoView::setCrop(const QRectF& crop)
{
    // In whole pixels, so that a copied command is short.
    m_inspector.setCrop({.box = CropBox{.left = std::round(crop.left()),
                                        .top = std::round(crop.top()),
                                        .side = std::max(1.0, std::round(crop.width()))}});
}

QSizeF PhotoView::photoSize() const
{
    return m_inspector.current().photo.size().expandedTo({1, 1});
}

double PhotoView::fittingScale() const
{
    return std::min(width() / photoSize().width(), height() / photoSize().height());
}

QTransform PhotoView::photoToView() const
{
    const double scale = m_zoom * fittingScale();
    const QSizeF shown = photoSize() * scale;
    return {scale,
            0,
            0,
            scale,
            edgeFor(width(), shown.width(), m_centre.x()),
            edgeFor(height(), shown.height(), m_centre.y())};
}

void PhotoView::fit()
{
    m_zoom = 1;
    m_centre = {0.5, 0.5};
    update();
}

void PhotoView::zoomBy(double factor, const QPointF& anchor)
{
    constexpr double largestScale = 16;
    const QPointF held = photoToView().inverted().map(anchor);
    const double actualSize = 1 / fittingScale();
    m_zoom = std::clamp(m_zoom * factor, std::min(1.0, actualSize), std::max(4.0, largestScale * actualSize));
    const QPointF centre = held + ((QRectF(rect()).center() - anchor) / (m_zoom * fittingScale()));
    m_centre = {centre.x() / photoSize().width(), centre.y() / photoSize().height()};
    update();
}

void PhotoView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(),
                     mixed(palette().color(QPalette::Window), Qt::black, isDark(palette()) ? 0.35F : 0.08F));
    const Photo& photo = m_inspector.current().photo;
    if (photo.isNull()) {
        return;
    }
    const QTransform toView = photoToView();
    photo.draw(painter, toView, rect());

    if (m_region) {
        paintUnseenArea(painter, toView.mapRect(QRectF({0, 0}, photoSize())), *m_region);
        return;
    }
    const std::optional<HeatmapScene>& scene = m_heatmaps.scene();
    if (!scene) {
        return;
    }
    const QRectF crop = toView.mapRect(m_draggedCrop.value_or(scene->crop));
    paintUnseenArea(painter, toView.mapRect(QRectF({0, 0}, photoSize())), crop);
    if (m_draggedCrop) {
        paintCropCorners(painter, crop);
        return;
    }
    if (scene->selected) {
        paintHeatmap(painter, crop, *scene->selected, scene->style);
    } else {
        paintSharedLight(painter, crop, scene->top, scene->style);
        paintOutlines(painter, crop, scene->top, rect());
    }
    paintCropCorners(painter, crop);
    paintReadout(painter, *scene, crop);
}

void PhotoView::paintReadout(QPainter& painter, const HeatmapScene& scene, const QRectF& crop) const
{
    const std::optional<Point> pointer = m_heatmaps.pointer();
    if (!pointer || m_dragFrom) {
        return;
    }
    const QPointF at = crop.topLeft() + QPointF(pointer->x * crop.width(), pointer->y * crop.height());
    if (!m_hovered) {
        paintPointerRing(painter, at);
    }
    const auto layers =
        scene.selected ? std::span(&*scene.selected, 1) : std::span<const HeatmapLayer>(scene.top);
    constexpr double padding = 4;
    constexpr double distance = 16;
    const double rowHeight = badgeSize(font()) + 2;
    const double badgeWidth = layers.back().rank < 9 ? rowHeight : 2 * rowHeight;
    const double valueWidth = fontMetrics().horizontalAdvance(confidenceText(0)) + padding;
    QRectF box(at + QPointF(distance, distance),
               QSizeF(badgeWidth + valueWidth + (2 * padding),
                      (rowHeight * static_cast<double>(layers.size())) + (2 * padding)));
    if (box.right() > width()) {
        box.moveRight(at.x() - distance);
    }
    if (box.bottom() > height()) {
        box.moveBottom(at.y() - distance);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 200));
    painter.drawRoundedRect(box, padding, padding);
    painter.setPen(Qt::white);
    QRectF row(box.left() + padding, box.top() + padding, badgeWidth + valueWidth, rowHeight);
    for (const HeatmapLayer& layer : layers) {
        paintRankBadge(painter, {row.left() + (badgeWidth / 2), row.center().y()}, layer.rank);
        painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter,
                         confidenceText(layer.map.valueAt(*pointer, scene.style.interpolation)));
        row.translate(0, rowHeight);
    }
}

void PhotoView::wheelEvent(QWheelEvent* event)
{
    constexpr double deltaPerNotch = 120;
    zoomBy(std::pow(zoomStep, event->angleDelta().y() / deltaPerNotch), event->position());
    trackPointer(event->position());
}

void PhotoView::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = event->position();
    if (event->button() == Qt::LeftButton && event->modifiers().testFlag(Qt::ShiftModifier)) {
        m_region = QRectF(m_pressedAt, m_pressedAt);
        return;
    }
    m_cropDrag = event->button() == Qt::LeftButton ? cropDragAt(event->position()) : std::nullopt;
    if (!m_cropDrag && event->button() != Qt::RightButton) {
        m_dragFrom = event->position();
        setCursor(Qt::ClosedHandCursor);
    }
}

void PhotoView::mouseMoveEvent(QMouseEvent* event)
{
    if (m_region) {
        m_region = QRectF(m_pressedAt, event->position()).normalized();
        update();
    } else if (m_cropDrag) {
        // A click that slips a little is no wish for another crop.
        if (m_draggedCrop ||
            QLineF(m_pressedAt, event->position()).length() >= QApplication::startDragDistance()) {
            m_cropDrag->moveTo(photoToView().inverted().map(event->position()), photoSize());
            m_draggedCrop = m_cropDrag->crop();
            update();
        }
    } else if (m_dragFrom) {
        // From what is in the middle now, which differs from m_centre once the photograph has met an edge.
        const QPointF moved = event->position() - *m_dragFrom;
        const QPointF centre = photoToView().inverted().map(QRectF(rect()).center() - moved);
        m_centre = {centre.x() / photoSize().width(), centre.y() / photoSize().height()};
        m_dragFrom = event->position();
        update();
    } else {
        const std::optional<CropDrag> drag = cropDragAt(event->position());
        setCursor(drag ? drag->cursor() : Qt::ArrowCursor);
    }
    trackPointer(event->position());
}

void PhotoView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    if (std::exchange(m_cropDrag, std::nullopt) && m_draggedCrop) {
        setCrop(*m_draggedCrop);
    }
    if (const std::optional<QRectF> region = std::exchange(m_region, std::nullopt);
        region && std::min(region->width(), region->height()) >= QApplication::startDragDistance()) {
        m_inspector.markRegion(photoToView().inverted().mapRect(*region).toAlignedRect());
    }
    m_dragFrom.reset();
    unsetCursor();
    update();
}

void PhotoView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (m_zoom == 1) {
        zoomBy(3, event->position());
    } else {
        fit();
    }
    trackPointer(event->position());
}

void PhotoView::leaveEvent(QEvent* /*event*/)
{
    m_hovered = false;
    m_heatmaps.setPointer(std::nullopt);
}

void PhotoView::trackPointer(const QPointF& position)
{
    m_hovered = true;
    if (const std::optional<Explanation>& explanation = m_inspector.current().explanation) {
        const QPointF onPhoto = photoToView().inverted().map(position);
        m_heatmaps.setPointer(explanation->crop.toCrop({.x = onPhoto.x(), .y = onPhoto.y()}));
    }
}

} // namespace apn
