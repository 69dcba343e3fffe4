#include "ui/widgets/heatmap_strip.h"

#include "ui/figures/colour_bar.h"
#include "ui/state/workspace.h"
#include "ui/widgets/heatmap_panel.h"

#include <QHBoxLayout>
#include <QPainter>

namespace apn {
namespace {

constexpr int gap = 6;

} // namespace

HeatmapStrip::HeatmapStrip(Workspace& workspace, QWidget* parent)
    : QWidget(parent)
    , m_workspace(&workspace)
{
    setToolTip(
        tr("The colours' meaning: how well a place matches the attribute's prototype, as (cosine + 1) / 2"));
    auto* layout = new QHBoxLayout(this);
    layout->setSpacing(gap);
    layout->setContentsMargins(0, 0, static_cast<int>(colourBarDepth(font(), Qt::Vertical)) + gap, 0);
    for (std::size_t rank = 0; rank < topAttributeCount; ++rank) {
        m_lastPanel = new HeatmapPanel(workspace, rank, this);
        layout->addWidget(m_lastPanel, 1);
    }
    connect(&workspace.heatmaps, &HeatmapState::sceneChanged, this, qOverload<>(&QWidget::update));
}

void HeatmapStrip::paintEvent(QPaintEvent* /*event*/)
{
    if (const std::optional<HeatmapScene>& scene = m_workspace->heatmaps.scene()) {
        QPainter painter(this);
        const QRectF picture = m_lastPanel->pictureRect();
        const double barWidth = colourBarDepth(font(), Qt::Vertical);
        painter.setPen(palette().color(QPalette::WindowText));
        paintColourBar(painter, {width() - barWidth, picture.top(), barWidth, picture.height()}, Qt::Vertical,
                       scene->style, scene->sharedRange);
    }
}

} // namespace apn
