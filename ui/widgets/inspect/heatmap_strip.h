#pragma once

#include "ui/widgets/inspect/heatmap_panel.h"

#include <QWidget>

namespace apn {

/// The top attributes' heatmaps side by side, and the colour bar of every map that is shown.
class HeatmapStrip : public QWidget
{
    Q_OBJECT

public:
    using Parts = HeatmapPanel::Parts;

    explicit HeatmapStrip(const Parts& parts, QWidget* parent = nullptr);

    QSize minimumSizeHint() const override { return {320, 110}; }
    QSize sizeHint() const override { return {600, 185}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Parts m_parts;
    HeatmapPanel* m_lastPanel = nullptr;
};

} // namespace apn
