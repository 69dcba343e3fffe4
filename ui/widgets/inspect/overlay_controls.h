#pragma once

#include <QWidget>

class QComboBox;

namespace apn {

class HeatmapState;
class Slider;

/// How heatmaps are drawn: opacity, colour map, smooth or raw cells, and the scale.
class OverlayControls : public QWidget
{
    Q_OBJECT

public:
    explicit OverlayControls(HeatmapState& heatmaps, QWidget* parent = nullptr);

private:
    template <typename Value>
    QComboBox* addChoice(Value chosen, const QString& name, const QString& toolTip);
    void apply();

    HeatmapState* m_heatmaps;
    Slider* m_opacity;
    QComboBox* m_colours = nullptr;
    QComboBox* m_interpolation = nullptr;
    QComboBox* m_scale = nullptr;
};

} // namespace apn
