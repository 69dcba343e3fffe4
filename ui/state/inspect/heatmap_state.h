#pragma once

#include "ui/drawing/heatmap_scene.h"

#include <QObject>

class QSettings;

namespace apn {

class Inspector;

/// How the current explanation's heatmaps are being looked at: the style, the selected attribute and the
/// pointer.
class HeatmapState : public QObject
{
    Q_OBJECT

public:
    /// The style comes from `settings`, and each change goes back there.
    HeatmapState(const Inspector& inspector, QSettings& settings, QObject* parent = nullptr);

    /// Absent while there is no explanation.
    const std::optional<HeatmapScene>& scene() const { return m_scene; }

    const OverlayStyle& style() const { return m_style; }
    void setStyle(const OverlayStyle& style);

    /// The attribute whose map is on the photograph; with none, the top ones are there together. It stays
    /// from image to image, so that one attribute can be followed through a folder.
    std::optional<std::size_t> selectedAttribute() const { return m_selected; }
    void selectAttribute(std::optional<std::size_t> attribute);

    /// Where the pointer is, in fractions of the crop. Points outside the crop count as none.
    std::optional<Point> pointer() const { return m_pointer; }
    void setPointer(std::optional<Point> pointer);
    /// The value that the layer shows under the pointer.
    std::optional<double> valueUnderPointer(const HeatmapLayer& layer) const;

signals:
    void sceneChanged();
    void selectionChanged();
    void pointerMoved();

private:
    void rebuildScene();

    const Inspector* m_inspector;
    QSettings* m_settings;
    OverlayStyle m_style;
    std::optional<std::size_t> m_selected;
    std::optional<Point> m_pointer;
    std::optional<HeatmapScene> m_scene;
};

} // namespace apn
