#include "ui/widgets/inspect/mask_view.h"

#include "ui/drawing/heatmap_painting.h"

#include <QMouseEvent>
#include <QPainter>

namespace apn {

MaskView::MaskView(Inspector& inspector, WhatIfState& whatIf, QWidget* parent)
    : QWidget(parent)
    , m_inspector(inspector)
    , m_whatIf(whatIf)
{
    setAccessibleName(tr("The crop, with its masks"));
    setToolTip(tr("Drag to mask a region. The cross marks the best match that remains"));
    setCursor(Qt::CrossCursor);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&m_whatIf, &WhatIfState::changed, this, qOverload<>(&QWidget::update));
}

QRectF MaskView::pictureRect() const
{
    const int side = std::min(width(), height());
    return QRect((width() - side) / 2, 0, side, side);
}

void MaskView::paintEvent(QPaintEvent* /*event*/)
{
    const std::optional<Explanation>& result = m_whatIf.result();
    if (!result) {
        return;
    }
    QPainter painter(this);
    const QRectF picture = pictureRect();
    const auto place = [&](Point point) {
        return picture.topLeft() + (QPointF(point.x, point.y) * picture.width());
    };
    painter.setClipRect(picture);
    m_inspector.current().photo.drawPart(painter, cropRect(result->crop), picture);
    for (const auto& [from, to] : m_whatIf.masks()) {
        painter.fillRect(QRectF(place(from), place(to)), Qt::darkGray);
    }
    const AttributeMatch& top = result->attributes[result->attributeRanking.front()];
    paintPeakCross(painter, place(top.map.centreOf(top.peak)));
    if (m_dragged) {
        painter.setPen(Qt::white);
        painter.setBrush(QColor(128, 128, 128, 160));
        painter.drawRect(m_dragged->normalized());
    }
}

void MaskView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton) {
        m_dragged = QRectF(event->position(), event->position());
    }
}

void MaskView::mouseMoveEvent(QMouseEvent* event)
{
    if (m_dragged) {
        m_dragged->setBottomRight(event->position());
        update();
    }
}

void MaskView::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<QRectF> dragged = std::exchange(m_dragged, std::nullopt);
    const QRectF picture = pictureRect();
    const QRectF chosen =
        dragged ? QRectF(dragged->topLeft(), event->position()).normalized() & picture : QRectF();
    if (chosen.width() > 2 && chosen.height() > 2) {
        const auto fraction = [&](const QPointF& position) {
            const QPointF offset = (position - picture.topLeft()) / picture.width();
            return Point{.x = offset.x(), .y = offset.y()};
        };
        m_whatIf.mask({.topLeft = fraction(chosen.topLeft()), .bottomRight = fraction(chosen.bottomRight())});
    }
    update();
}

} // namespace apn
