#include "ui/widgets/export_menu.h"

#include "ui/state/workspace.h"
#include "ui/widgets/export_dialog.h"
#include "ui/widgets/figure_list_dialog.h"
#include "ui/widgets/file_dialogs.h"

namespace apn {

ExportMenu::ExportMenu(Workspace& workspace, const QList<QAction*>& plots, const QList<QAction*>& tables,
                       QWidget* parent)
    : QMenu(tr("E&xport"), parent)
{
    setToolTipsVisible(true);
    Exports& exports = workspace.exports;
    const auto addKind = [&](const QString& text, ExportKind kind, const QString& toolTip) {
        QAction* action = addAction(text, this, [&exports, kind] { exports.request(exports.specFor(kind)); });
        action->setToolTip(toolTip);
        return action;
    };
    QAction* explanation =
        addKind(tr("&Explanation…"), ExportKind::Explanation,
                tr("The photograph beside its heatmaps; with several selected, a row for each"));
    explanation->setShortcut(Qt::CTRL | Qt::Key_P);
    QAction* gallery =
        addKind(tr("&Gallery…"), ExportKind::Gallery,
                tr("The selected images or, with only one selected, the first that are listed"));
    m_pictures = {explanation, gallery};
    addActions(plots);
    addSeparator();
    QAction* attributes = addKind(tr("Table of &Attributes…"), ExportKind::Attributes,
                                  tr("The image's best-matching attributes"));
    addActions(tables);
    addKind(tr("Table of Accurac&y…"), ExportKind::Accuracy, tr("Seen, unseen and H"));
    addKind(tr("Table of Cali&bration…"), ExportKind::Calibration, tr("ECE, MCE, SCE and ACE"));
    addKind(tr("Table of &OOD Detection…"), ExportKind::Ood,
            tr("AUROC and the rates at τ, for each OOD set"));
    addSeparator();
    QAction* report = addAction(tr("&Whole Report…"), this, [this, &exports] {
        chooseFolder(parentWidget(), tr("Write the Report into a Folder"),
                     [&exports](const QString& folder) { exports.writeReport(folder); });
    });
    report->setToolTip(
        tr("The paper's tables and figures for the open sets, with a LaTeX file and a web page"));
    addAction(tr("Remembered &Figures…"), this, [this, &workspace] {
        (new FigureListDialog(workspace, parentWidget()))->open();
    })->setToolTip(tr("Change the figures that you saved, or remake them all with the present model and τ"));

    connect(&exports, &Exports::requested, this,
            [this, &workspace](const ExportSpec& spec, const QString& output) {
                (new ExportDialog(workspace, spec, output, parentWidget()))->open();
            });
    const auto refresh = [=, &workspace] {
        explanation->setEnabled(workspace.inspector.current().explanation.has_value());
        attributes->setEnabled(explanation->isEnabled());
        gallery->setEnabled(workspace.browse.listing().size() > 0);
        report->setEnabled(gallery->isEnabled());
    };
    connect(&workspace.inspector, &Inspector::currentChanged, this, refresh);
    connect(&workspace.browse, &BrowseState::listingChanged, this, refresh);
    refresh();
}

} // namespace apn
