#include "ui/widgets/linked_panel.h"

#include "ui/figures/themed_plot.h"
#include "ui/state/workspace.h"
#include "ui/widgets/filter_label.h"

namespace apn {

LinkedPanel::LinkedPanel(Workspace& workspace, QWidget* parent)
    : ExportablePanel(workspace, parent)
{
    column().addWidget(new FilterLabel(workspace.browse, FilterLabel::Subject::Analysis, this));
    connect(&workspace.browse, &BrowseState::analysisChanged, this, &LinkedPanel::invalidate);
}

void LinkedPanel::addPlot(ThemedPlot* plot)
{
    column().addWidget(plot, 1);
    connect(&workspace().library, &Library::setsChanged, plot,
            [this, plot] { plot->setChoosing(!workspace().library.sets().empty()); });
    plot->setChoosing(!workspace().library.sets().empty());
    connect(plot, &ThemedPlot::rangeChosen, this, [this](double low, double high) {
        workspace().browse.narrow(&Filter::confidence, {.low = low, .high = high});
    });
}

QString LinkedPanel::whyUnlabelled() const
{
    const Catalogue& catalogue = *workspace().browse.analysis()->catalogue;
    if (catalogue.sets.empty()) {
        return tr("This model has no stored scores.\nOpen a labelled dataset.");
    }
    if (workspace().browse.analysis()->inDistribution.size() == 0) {
        if (!workspace().library.isBusy() && workspace().browse.analysis()->leftOut.all() > 0) {
            return tr("All these images trained\nor calibrated the model,\nand are left out.");
        }
        return workspace().library.isBusy() ? tr("Waiting for scores…")
                                            : tr("No in-distribution image\npasses the filter.");
    }
    return tr("These images have no labels\nthat the classifier knows, so\nright and wrong cannot be told.");
}

} // namespace apn
