#include "ui/state/inspect/heatmap_state.h"

#include "ui/exporting/choices.h"
#include "ui/state/inspect/inspector.h"

#include <QSettings>

#include <algorithm>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

constexpr const char* opacityKey = "overlay/opacity";
constexpr const char* coloursKey = "overlay/colours";
constexpr const char* smoothKey = "overlay/smooth";

// Per-map scaling is left out on purpose: it makes weak maps look strong, so each start has the shared scale.
OverlayStyle loadStyle(const QSettings& settings)
{
    const OverlayStyle defaults;
    // Earlier settings have the map's place in this list.
    const QStringList numbered{u"viridis"_s, u"inferno"_s, u"magma"_s, u"cividis"_s, u"turbo"_s};
    const QString stored = settings.value(coloursKey).toString();
    const QString word = stored.size() == 1 ? numbered.value(stored.toInt()) : stored;
    return {.opacity = std::clamp(settings.value(opacityKey, defaults.opacity).toDouble(), 0.0, 1.0),
            .colours = wordsOf<ColourMap>().contains(word) ? valueOf<ColourMap>(word) : defaults.colours,
            .interpolation =
                settings.value(smoothKey, true).toBool() ? Interpolation::Smooth : Interpolation::Cells};
}

void saveStyle(QSettings& settings, const OverlayStyle& style)
{
    settings.setValue(opacityKey, style.opacity);
    settings.setValue(coloursKey, wordFor(style.colours));
    settings.setValue(smoothKey, style.interpolation == Interpolation::Smooth);
}

} // namespace

HeatmapState::HeatmapState(const Inspector& inspector, QSettings& settings, QObject* parent)
    : QObject(parent)
    , m_inspector(&inspector)
    , m_settings(&settings)
    , m_style(loadStyle(settings))
{
    connect(m_inspector, &Inspector::photoChanged, this, [this] { m_pointer.reset(); });
    connect(m_inspector, &Inspector::currentChanged, this, &HeatmapState::rebuildScene);
}

void HeatmapState::setStyle(const OverlayStyle& style)
{
    if (style == m_style) {
        return;
    }
    m_style.opacity = style.opacity;
    if (m_scene && style == m_style) {
        // Opacity is applied in painting, so dragging its slider recolours nothing.
        m_scene->style = style;
        emit sceneChanged();
    } else {
        m_style = style;
        rebuildScene();
    }
    saveStyle(*m_settings, m_style);
}

void HeatmapState::selectAttribute(std::optional<std::size_t> attribute)
{
    if (std::exchange(m_selected, attribute) != attribute) {
        rebuildScene();
        emit selectionChanged();
    }
}

void HeatmapState::setPointer(std::optional<Point> pointer)
{
    if (pointer && !QRectF(0, 0, 1, 1).contains(pointer->x, pointer->y)) {
        pointer.reset();
    }
    if (std::exchange(m_pointer, pointer) != pointer) {
        emit pointerMoved();
    }
}

std::optional<double> HeatmapState::valueUnderPointer(const HeatmapLayer& layer) const
{
    return m_pointer ? std::optional(layer.map.valueAt(*m_pointer, m_style.interpolation)) : std::nullopt;
}

void HeatmapState::rebuildScene()
{
    const std::optional<Explanation>& explanation = m_inspector->current().explanation;
    m_scene = explanation ? std::optional(makeHeatmapScene(*explanation, m_selected, m_style)) : std::nullopt;
    emit sceneChanged();
}

} // namespace apn
