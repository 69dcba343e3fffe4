#include "ui/widgets/overlay_controls.h"

#include "ui/state/heatmap_state.h"
#include "ui/widgets/slider.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>

namespace apn {

OverlayControls::OverlayControls(HeatmapState& heatmaps, QWidget* parent)
    : QWidget(parent)
    , m_heatmaps(&heatmaps)
    , m_opacity(new Slider(this))
{
    setLayout(new QHBoxLayout);
    layout()->setContentsMargins({});
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);

    m_opacity->setObjectName("opacity");
    m_opacity->setAccessibleName(tr("Opacity"));
    m_opacity->setToolTip(tr("How much the heatmaps cover the photograph"));
    m_opacity->setRange(0, 100);
    m_opacity->setSingleStep(5);
    m_opacity->setFixedWidth(100);
    layout()->addWidget(new QLabel(tr("Opacity"), this));
    layout()->addWidget(m_opacity);

    // Each list is in the order of its enumeration.
    m_colours =
        addChoice(tr("Colour map"), tr("The heatmaps' colours. All but Turbo are perceptually uniform"),
                  {tr("Viridis"), tr("Inferno"), tr("Magma"), tr("Cividis"), tr("Turbo")});
    m_interpolation =
        addChoice(tr("Cells"), tr("Blend between the network's cells, or show each cell's own value"),
                  {tr("Smooth"), tr("Raw cells")});
    m_scale = addChoice(
        tr("Scale"),
        tr("<p>On a shared scale, one colour is one value in every map. Scaling each map to its own "
           "range shows more of its shape, and makes a weak map look as strong as the best.</p>"),
        {tr("Shared scale"), tr("Per-map scale")});
    m_colours->setObjectName("colourMap");
    m_interpolation->setObjectName("interpolation");
    m_scale->setObjectName("scale");

    const OverlayStyle& style = heatmaps.style();
    m_opacity->setValue(qRound(style.opacity * 100));
    m_colours->setCurrentIndex(static_cast<int>(style.colours));
    m_interpolation->setCurrentIndex(static_cast<int>(style.interpolation));
    m_scale->setCurrentIndex(static_cast<int>(style.scale));
    connect(m_opacity, &QSlider::valueChanged, this, &OverlayControls::apply);
    for (const QComboBox* box : {m_colours, m_interpolation, m_scale}) {
        connect(box, &QComboBox::currentIndexChanged, this, &OverlayControls::apply);
    }
}

QComboBox* OverlayControls::addChoice(const QString& name, const QString& toolTip, const QStringList& choices)
{
    auto* box = new QComboBox(this);
    box->setAccessibleName(name);
    box->setToolTip(toolTip);
    box->addItems(choices);
    layout()->addWidget(box);
    return box;
}

void OverlayControls::apply()
{
    m_heatmaps->setStyle({.opacity = m_opacity->value() / 100.0,
                          .colours = static_cast<ColourMap>(m_colours->currentIndex()),
                          .interpolation = static_cast<Interpolation>(m_interpolation->currentIndex()),
                          .scale = static_cast<HeatmapScale>(m_scale->currentIndex())});
}

} // namespace apn
