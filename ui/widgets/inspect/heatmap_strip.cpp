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
    layout->setContentsMargins(0, 0, static_cast<int>(colourBarDepth(font(), Qt::Vertical)) + gap, 0);
    for (std::size_t rank = 0; rank < topAttributeCount; ++rank) {
        m_lastPanel = new HeatmapPanel(parts, rank, this);
        layout->addWidget(m_lastPanel, 1);
    }
    connect(&m_parts.heatmaps, &HeatmapState::sceneChanged, this, qOverload<>(&QWidget::update));
    connect(&m_parts.inspector, &Inspector::currentChanged, this,
            [this] { setHidden(m_parts.inspector.current().told.has_value()); });
}

void HeatmapStrip::paintEvent(QPaintEvent* /*event*/)
{
    if (const std::optional<HeatmapScene>& scene = m_parts.heatmaps.scene()) {
        QPainter painter(this);
        const QRectF picture = m_lastPanel->pictureRect();
        const double barWidth = colourBarDepth(font(), Qt::Vertical);
        painter.setPen(palette().color(QPalette::WindowText));
        paintColourBar(painter, {width() - barWidth, picture.top(), barWidth, picture.height()}, Qt::Vertical,
                       scene->style, scene->sharedRange);
    }
}

} // namespace apn
