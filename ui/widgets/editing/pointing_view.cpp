#include "ui/widgets/editing/pointing_view.h"

#include "ui/drawing/colours.h"
#include "ui/drawing/heatmap_painting.h"
#include "ui/widgets/common/controls.h"

#include <QMouseEvent>
#include <QPainter>

namespace apn {

PointingView::PointingView(LessonDraft& lesson, QWidget* parent)
    : QWidget(parent)
    , m_lesson(&lesson)
{
    introduce(this, "pointingView",
              tr("Click where the attribute is, or move there with the arrow keys and press Space"));
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    for (const auto signal : {&LessonDraft::shownChanged, &LessonDraft::marksChanged}) {
        connect(&lesson, signal, this, qOverload<>(&QWidget::update));
    }
}

QTransform PointingView::photoToView() const
{
    const QSizeF photo = m_lesson->shown().photo.size().expandedTo({1, 1});
    const double scale = std::min(width() / photo.width(), height() / photo.height());
    return {scale,
            0,
            0,
            scale,
            (width() - (scale * photo.width())) / 2,
            (height() - (scale * photo.height())) / 2};
}

void PointingView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), mixed(palette().color(QPalette::Window), Qt::black, 0.1F));
    const LessonDraft::Shown& shown = m_lesson->shown();
    if (shown.photo.isNull()) {
        return;
    }
    const QTransform toView = photoToView();
    shown.photo.draw(painter, toView, rect());
    if (const std::optional<Heatmap> map = m_lesson->map()) {
        // One scale for all photographs, so that one without the attribute looks cold.
        const OverlayStyle style{.opacity = 0.45, .colours = ColourMap::Viridis};
        paintHeatmap(painter, toView.mapRect(cropRect(shown.crop)),
                     makeHeatmapLayer(*map, style, {.low = 0.5, .high = 0.85}), style);
    }
    for (const auto& [pointing, sighting] : m_lesson->marks()) {
        if (pointing.path == shown.path && pointing.at) {
            paintPointerRing(painter, toView.map(QPointF(pointing.at->x, pointing.at->y)));
        }
    }
    if (m_ring && hasFocus()) {
        paintPointerRing(painter, toView.map(QPointF(m_ring->x() * shown.photo.size().width(),
                                                     m_ring->y() * shown.photo.size().height())));
    }
}

void PointingView::markAt(const QPointF& onPhoto)
{
    if (const LessonDraft::Shown& shown = m_lesson->shown();
        QRectF({0, 0}, shown.photo.size()).contains(onPhoto)) {
        m_lesson->mark({.path = shown.path, .at = Point{.x = onPhoto.x(), .y = onPhoto.y()}});
    }
}

void PointingView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton) {
        m_ring.reset();
        markAt(photoToView().inverted().map(event->position()));
    }
}

void PointingView::keyPressEvent(QKeyEvent* event)
{
    constexpr double step = 0.025;
    const QHash<int, QPointF> moves{{Qt::Key_Left, {-step, 0}},
                                    {Qt::Key_Right, {step, 0}},
                                    {Qt::Key_Up, {0, -step}},
                                    {Qt::Key_Down, {0, step}}};
    const QPointF ring = m_ring.value_or(QPointF(0.5, 0.5)) + moves.value(event->key());
    if (moves.contains(event->key())) {
        m_ring = QPointF(std::clamp(ring.x(), 0.0, 1.0), std::clamp(ring.y(), 0.0, 1.0));
        update();
    } else if (const QSize size = m_lesson->shown().photo.size(); event->key() == Qt::Key_Space) {
        markAt({ring.x() * size.width(), ring.y() * size.height()});
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace apn
