#include "ui/widgets/inspect/heatmap_strip.h"

#include "ui/drawing/colour_bar.h"

#include <QHBoxLayout>
#include <QPainter>

namespace apn {
namespace {

constexpr int gap = 6;

} // namespace

HeatmapStrip::HeatmapStrip(const Parts& parts, QWidget* parent)
    : QWidget(parent)
    , m_parts(parts)
{
    setToolTip(
        tr("The colour shows how well a place matches the attribute's prototype, as (cosine + 1) / 2"));
    auto* layout = new QHBoxLayout(this);
    layout->setSpacing(gap);
    setOrientation(Qt::Horizontal);
    for (std::size_t rank = 0; rank < topAttributeCount; ++rank) {
        m_lastPanel = new HeatmapPanel(parts, rank, this);
        layout->addWidget(m_lastPanel, 1);
    }
    connect(&m_parts.heatmaps, &HeatmapState::sceneChanged, this, qOverload<>(&QWidget::update));
    connect(&m_parts.inspector, &Inspector::currentChanged, this,
            [this] { setHidden(m_parts.inspector.current().told.has_value()); });
}

void HeatmapStrip::setOrientation(Qt::Orientation orientation)
{
    m_orientation = orientation;
    const bool row = orientation == Qt::Horizontal;
    const int bar = static_cast<int>(colourBarDepth(font(), row ? Qt::Vertical : Qt::Horizontal)) + gap;
    qobject_cast<QBoxLayout*>(layout())->setDirection(row ? QBoxLayout::LeftToRight
                                                          : QBoxLayout::TopToBottom);
    layout()->setContentsMargins(0, 0, row ? bar : 0, row ? 0 : bar);
}

void HeatmapStrip::paintEvent(QPaintEvent* /*event*/)
{
    if (const std::optional<HeatmapScene>& scene = m_parts.heatmaps.scene()) {
        QPainter painter(this);
        const QRectF picture = m_lastPanel->pictureRect();
        const bool row = m_orientation == Qt::Horizontal;
        const Qt::Orientation along = row ? Qt::Vertical : Qt::Horizontal;
        const double depth = colourBarDepth(font(), along);
        painter.setPen(palette().color(QPalette::WindowText));
        paintColourBar(painter,
                       row ? QRectF(width() - depth, picture.top(), depth, picture.height())
                           : QRectF(picture.left(), height() - depth, picture.width(), depth),
                       along, scene->style, scene->sharedRange);
    }
}

} // namespace apn
