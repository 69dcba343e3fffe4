#pragma once

#include <QWidget>

namespace apn {

class HeatmapPanel;
struct Workspace;

/// The top attributes' heatmaps side by side, and the colour bar of every map that is shown.
class HeatmapStrip : public QWidget
{
    Q_OBJECT

public:
    explicit HeatmapStrip(Workspace& workspace, QWidget* parent = nullptr);

    QSize minimumSizeHint() const override { return {320, 110}; }
    QSize sizeHint() const override { return {600, 185}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Workspace* m_workspace;
    HeatmapPanel* m_lastPanel = nullptr;
};

} // namespace apn
