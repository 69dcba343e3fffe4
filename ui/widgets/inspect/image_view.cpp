#include "ui/widgets/inspect/image_view.h"

#include "ui/widgets/inspect/heatmap_strip.h"
#include "ui/widgets/inspect/photo_caption.h"
#include "ui/widgets/inspect/photo_view.h"

#include <QSplitter>
#include <QVBoxLayout>

namespace apn {

ImageView::ImageView(const VerdictPanel::Parts& parts, HeatmapState& heatmaps, QWidget* parent)
    : QWidget(parent)
    , m_verdict(new VerdictPanel(parts, this))
    , m_splitter(new QSplitter(Qt::Vertical, this))
    , m_photo(new PhotoView(parts.inspector, heatmaps))
    , m_strip(new HeatmapStrip({.runner = parts.runner, .inspector = parts.inspector, .heatmaps = heatmaps}))
{
    auto* picture = new QWidget;
    auto* pictureLayout = new QVBoxLayout(picture);
    pictureLayout->setContentsMargins({});
    pictureLayout->setSpacing(2);
    pictureLayout->addWidget(m_photo, 1);
    pictureLayout->addWidget(new PhotoCaption(parts.runner, parts.inspector, heatmaps));
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(picture);
    m_splitter->addWidget(m_strip);
    connect(m_splitter, &QSplitter::splitterMoved, this, [this] { m_splitByUser = true; });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_verdict);
    layout->addWidget(m_splitter, 1);
}

void ImageView::resizeEvent(QResizeEvent* /*event*/)
{
    const bool wide = 10 * width() > 11 * height();
    const Qt::Orientation orientation = wide ? Qt::Horizontal : Qt::Vertical;
    if (m_splitByUser && orientation == m_splitter->orientation()) {
        return;
    }
    m_splitByUser = false;
    m_splitter->setOrientation(orientation);
    m_splitter->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_strip->setOrientation(wide ? Qt::Vertical : Qt::Horizontal);
    const int whole = wide ? width() : m_splitter->height();
    const int strip = wide ? m_splitter->height() * 3 / 10 : (width() / 4) + (3 * fontMetrics().height());
    m_splitter->setSizes({whole - strip, strip});
}

} // namespace apn
