#pragma once

#include "ui/widgets/inspect/heatmap_panel.h"

#include <QWidget>

namespace apn {

/// The top attributes' heatmaps in a row or a column, and the colour bar of every map that is shown.
class HeatmapStrip : public QWidget
{
    Q_OBJECT

public:
    using Parts = HeatmapPanel::Parts;

    explicit HeatmapStrip(const Parts& parts, QWidget* parent = nullptr);

    void setOrientation(Qt::Orientation orientation);

    QSize minimumSizeHint() const override { return {110, 110}; }
    QSize sizeHint() const override { return {600, 185}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Parts m_parts;
    Qt::Orientation m_orientation = Qt::Horizontal;
    HeatmapPanel* m_lastPanel = nullptr;
};

} // namespace apn
