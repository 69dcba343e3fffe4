#include "ui/widgets/inspect/photo_caption.h"

#include "ui/drawing/number_text.h"
#include "ui/widgets/common/elided_label.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace apn {

PhotoCaption::PhotoCaption(ModelRunner& runner, Inspector& inspector, HeatmapState& heatmaps, QWidget* parent)
    : QWidget(parent)
    , m_runner(runner)
    , m_inspector(inspector)
    , m_heatmaps(heatmaps)
    , m_text(new ElidedLabel(this))
    , m_back(new QPushButton(tr("Show top three"), this))
    , m_resetCrop(new QPushButton(tr("Reset crop"), this))
{
    m_text->setObjectName("photoCaption");
    m_back->setToolTip(tr("Go back to the three best-matching attributes together (Esc)"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_text, 1);
    layout->addWidget(m_resetCrop);
    layout->addWidget(m_back);
    m_resetCrop->setObjectName("resetCrop");
    m_resetCrop->setToolTip(tr("You chose this crop. τ and the chances were fitted for the model's own"));
    connect(m_resetCrop, &QPushButton::clicked, this, [this] { m_inspector.setCrop({}); });
    setFixedHeight(m_back->sizeHint().height());

    connect(m_back, &QPushButton::clicked, this, [this] { m_heatmaps.selectAttribute(std::nullopt); });
    connect(&m_heatmaps, &HeatmapState::sceneChanged, this, &PhotoCaption::refresh);
    refresh();
}

void PhotoCaption::refresh()
{
    const std::optional<HeatmapScene>& scene = m_heatmaps.scene();
    const HeatmapLayer* selected = scene && scene->selected ? &*scene->selected : nullptr;
    m_resetCrop->setVisible(m_inspector.current().crop.box.has_value());
    m_back->setVisible(selected != nullptr);
    m_text->setSecondary(selected == nullptr);
    if (selected == nullptr) {
        m_text->setText(scene ? tr("Outlined: where the top attributes match best. The network saw only the "
                                   "square, which you can drag.")
                              : QString());
        m_text->setToolTip(tr("Each outline encloses the top quarter of its heatmap's range, and its number "
                              "stands near the peak. "
                              "These attributes explain the confidence, not the class."));
        return;
    }
    m_text->setText(tr("%1 · rank %2 · from %3 to a peak of %4")
                        .arg(m_runner.attributeName(selected->attribute), QString::number(selected->rank + 1),
                             confidenceText(selected->map.range().low),
                             confidenceText(selected->confidence)));
    m_text->setToolTip(tr("The cross marks the peak. The dark border was not seen by the network."));
}

} // namespace apn
