#include "ui/widgets/analysis/linked_panel.h"

#include "ui/plots/themed_plot.h"
#include "ui/widgets/common/filter_label.h"

namespace apn {

LinkedPanel::LinkedPanel(const Parts& parts, QWidget* parent)
    : ExportablePanel(parts.tasks, parts.exports, parent)
    , m_parts(parts)
{
    column().addWidget(new FilterLabel(m_parts.browse, FilterLabel::Subject::Analysis, this));
    connect(&m_parts.browse, &BrowseState::analysisChanged, this, &LinkedPanel::invalidate);
}

void LinkedPanel::addPlot(ThemedPlot* plot)
{
    column().addWidget(plot, 1);
    connect(&m_parts.openSets, &OpenSets::setsChanged, plot,
            [this, plot] { plot->setChoosing(!m_parts.openSets.sets().empty()); });
    plot->setChoosing(!m_parts.openSets.sets().empty());
    connect(plot, &ThemedPlot::rangeChosen, this, [this](double low, double high) {
        m_parts.browse.narrow(&Filter::confidence, {.low = low, .high = high});
    });
}

QString LinkedPanel::whyUnlabelled() const
{
    const RankedImages& ranking = *m_parts.browse.analysis()->ranking;
    if (ranking.sets.empty()) {
        return tr("This model has no stored scores.\nOpen a labelled dataset.");
    }
    if (m_parts.browse.analysis()->inDistribution.size() == 0) {
        if (!m_parts.openSets.isBusy() && m_parts.browse.analysis()->leftOut.all() > 0) {
            return tr("All these images trained\nor calibrated the model,\nand are left out.");
        }
        return m_parts.openSets.isBusy() ? tr("Waiting for scores…")
                                         : tr("No in-distribution image\npasses the filter.");
    }
    return tr("These images have no labels\nthat the classifier knows, so\nright and wrong cannot be told.");
}

} // namespace apn
