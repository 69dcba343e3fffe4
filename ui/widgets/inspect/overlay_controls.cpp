#include "ui/widgets/inspect/overlay_controls.h"

#include "ui/state/inspect/heatmap_state.h"
#include "ui/widgets/common/choice_box.h"
#include "ui/widgets/common/slider.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>

namespace apn {

template <typename Value>
QComboBox* OverlayControls::addChoice(Value chosen, const QString& name, const QString& toolTip)
{
    auto* box = new QComboBox(this);
    box->setAccessibleName(name);
    box->setToolTip(toolTip);
    addChoices<Value>(*box);
    showChoice(*box, chosen);
    layout()->addWidget(box);
    return box;
}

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
    m_opacity->setToolTip(tr("How strongly the heatmaps dim or cover the image"));
    m_opacity->setRange(0, 100);
    m_opacity->setSingleStep(5);
    m_opacity->setFixedWidth(100);
    layout()->addWidget(new QLabel(tr("Opacity"), this));
    layout()->addWidget(m_opacity);

    m_colours = addChoice(heatmaps.style().colours, tr("Colour map"),
                          tr("Spotlight keeps the colours of what matches, and dims the rest. Of the others, "
                             "all but Turbo are perceptually uniform"));
    m_interpolation = addChoice(heatmaps.style().interpolation, tr("Cells"),
                                tr("Blend between the network's cells, or show each cell's own value"));
    m_scale = addChoice(
        heatmaps.style().scale, tr("Scale"),
        tr("<p>On a shared scale, a colour means the same value in every heatmap. Scaling each heatmap to "
           "its own "
           "range shows more of its shape, and makes a weak match look as strong as the best one.</p>"));
    m_colours->setObjectName("colourMap");
    m_interpolation->setObjectName("interpolation");
    m_scale->setObjectName("scale");

    m_opacity->setValue(qRound(heatmaps.style().opacity * 100));

    connect(m_opacity, &QSlider::valueChanged, this, &OverlayControls::apply);
    for (const QComboBox* box : {m_colours, m_interpolation, m_scale}) {
        connect(box, &QComboBox::currentIndexChanged, this, &OverlayControls::apply);
    }
}

void OverlayControls::apply()
{
    m_heatmaps->setStyle({.opacity = m_opacity->value() / 100.0,
                          .colours = chosenIn<ColourMap>(*m_colours),
                          .interpolation = chosenIn<Interpolation>(*m_interpolation),
                          .scale = chosenIn<HeatmapScale>(*m_scale)});
}

} // namespace apn
