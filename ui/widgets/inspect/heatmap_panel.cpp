#include "ui/widgets/inspect/heatmap_panel.h"

#include "ui/drawing/colours.h"
#include "ui/drawing/heatmap_painting.h"
#include "ui/drawing/number_text.h"
#include "ui/drawing/patches.h"
#include "ui/state/common/plain_text.h"

#include <QMouseEvent>
#include <QPainter>

#include <ranges>

namespace apn {
namespace {

constexpr int frame = 3;
constexpr int patchesBeside = 3;

} // namespace

HeatmapPanel::HeatmapPanel(const Parts& parts, std::size_t rank, QWidget* parent)
    : QAbstractButton(parent)
    , m_parts(parts)
    , m_rank(rank)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    connect(this, &QAbstractButton::clicked, this, [this] {
        if (const HeatmapLayer* shown = layer()) {
            HeatmapState& heatmaps = m_parts.heatmaps;
            const bool selected = heatmaps.selectedAttribute() == shown->attribute;
            heatmaps.selectAttribute(selected ? std::nullopt : std::optional(shown->attribute));
        }
    });
    connect(&m_parts.heatmaps, &HeatmapState::sceneChanged, this, &HeatmapPanel::refresh);
    connect(&m_parts.heatmaps, &HeatmapState::pointerMoved, this, qOverload<>(&QWidget::update));
    refresh();
}

const HeatmapLayer* HeatmapPanel::layer() const
{
    const std::optional<HeatmapScene>& scene = m_parts.heatmaps.scene();
    return scene && m_rank < scene->top.size() ? &scene->top[m_rank] : nullptr;
}

void HeatmapPanel::refresh()
{
    const HeatmapLayer* shown = layer();
    const QString name = shown != nullptr ? m_parts.runner.attributeName(shown->attribute) : QString();
    setEnabled(shown != nullptr);
    setAccessibleName(tr("Heatmap %1: %2").arg(QString::number(m_rank + 1), name));
    m_patches.clear();
    if (shown != nullptr && shown->attribute < m_parts.runner.model()->notes.size()) {
        for (const std::string& patch :
             m_parts.runner.model()->notes[shown->attribute].patches | std::views::take(patchesBeside)) {
            m_patches.push_back(toQImage(patchPixels(patch)));
        }
    }
    const QString about =
        m_patches.empty() ? name : tr("%1\nBeside it are the training patches that it looks like").arg(name);
    setToolTip(shown != nullptr ? plainToolTip(tr("%1\nClick to show it on the large image").arg(about))
                                : QString());
    update();
}

int HeatmapPanel::captionHeight() const
{
    return (2 * fontMetrics().height()) + (2 * frame) + 2;
}

QRectF HeatmapPanel::pictureRect() const
{
    const int further = m_patches.empty() ? 0 : 1;
    const int side =
        std::max(1, std::min((width() - ((2 + further) * frame)) * patchesBeside / (patchesBeside + further),
                             height() - captionHeight()));
    return QRect((width() - side - (further * ((side / patchesBeside) + frame))) / 2, frame, side, side);
}

QString HeatmapPanel::valueText() const
{
    const HeatmapLayer* shown = layer();
    if (shown == nullptr) {
        return {};
    }
    if (const std::optional<double> value = m_parts.heatmaps.valueUnderPointer(*shown)) {
        return tr("%1 at the pointer").arg(confidenceText(*value));
    }
    if (m_parts.heatmaps.style().scale == HeatmapScale::PerMap) {
        return tr("own scale %1–%2").arg(confidenceText(shown->range.low), confidenceText(shown->range.high));
    }
    return tr("peak %1").arg(confidenceText(shown->confidence));
}

void HeatmapPanel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRectF picture = pictureRect();
    const HeatmapState& heatmaps = m_parts.heatmaps;
    const std::optional<HeatmapScene>& scene = heatmaps.scene();
    const HeatmapLayer* shown = layer();
    if (!scene || shown == nullptr) {
        painter.fillRect(picture, mixed(palette().color(QPalette::Window), Qt::gray, 0.15F));
        return;
    }

    painter.fillRect(picture.adjusted(-frame, -frame, frame, frame), rankStyle(m_rank).colour);
    m_parts.inspector.current().photo.drawPart(painter, scene->crop, picture);
    paintHeatmap(painter, picture, *shown, scene->style);
    const double patchSide = picture.width() / patchesBeside;
    QRectF place(picture.right() + frame + 1, picture.top(), patchSide - 1, patchSide - 1);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    for (const QImage& patch : m_patches) {
        painter.drawImage(place, patch);
        place.translate(0, patchSide);
    }
    const double inset = (badgeSize(font()) / 2) + frame;
    paintRankBadge(painter, picture.topLeft() + QPointF(inset, inset), m_rank);
    if (const std::optional<Point> pointer = heatmaps.pointer()) {
        paintPointerRing(painter, picture.topLeft() + (QPointF(pointer->x, pointer->y) * picture.width()));
    }

    QRectF line(0, picture.bottom() + frame + 2, width(), fontMetrics().height());
    const bool selected = heatmaps.selectedAttribute() == shown->attribute;
    if (selected) {
        painter.fillRect(line, palette().highlight());
    }
    if (hasFocus()) {
        painter.setPen(QPen(palette().windowText(), 1, Qt::DotLine));
        painter.drawRect(line.adjusted(0, 0, -1, 0));
    }
    const auto write = [&](const QString& text, const QColor& colour) {
        painter.setPen(colour);
        // The end of an attribute's name is its value, which says the most.
        painter.drawText(line, Qt::AlignCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(text, Qt::ElideMiddle, width()));
        line.translate(0, line.height());
    };
    write(m_parts.runner.attributeName(shown->attribute),
          palette().color(selected ? QPalette::HighlightedText : QPalette::WindowText));
    write(valueText(), secondaryText(palette()));
}

void HeatmapPanel::mouseMoveEvent(QMouseEvent* event)
{
    const QRectF picture = pictureRect();
    const QPointF fraction = (event->position() - picture.topLeft()) / picture.width();
    m_parts.heatmaps.setPointer(Point{.x = fraction.x(), .y = fraction.y()});
    QAbstractButton::mouseMoveEvent(event);
}

void HeatmapPanel::leaveEvent(QEvent* /*event*/)
{
    m_parts.heatmaps.setPointer(std::nullopt);
}

} // namespace apn
