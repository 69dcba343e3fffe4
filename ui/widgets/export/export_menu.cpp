#include "ui/widgets/export/export_menu.h"

#include "ui/widgets/common/file_dialogs.h"
#include "ui/widgets/export/figure_list_dialog.h"

namespace apn {

ExportMenu::ExportMenu(const Parts& parts, const QList<QAction*>& plots, const QList<QAction*>& tables,
                       QWidget* parent)
    : QMenu(tr("E&xport"), parent)
    , m_parts(parts)
{
    setToolTipsVisible(true);
    Exports& exports = m_parts.exports;
    const auto addKind = [&](const QString& text, ExportKind kind, const QString& toolTip) {
        QAction* action = addAction(text, this, [&exports, kind] { exports.request(exports.specFor(kind)); });
        action->setToolTip(toolTip);
        return action;
    };
    QAction* explanation =
        addKind(tr("&Explanation…"), ExportKind::Explanation,
                tr("The image beside its heatmaps. If several images are selected, each gets a row"));
    explanation->setShortcut(Qt::CTRL | Qt::Key_P);
    QAction* gallery = addKind(
        tr("&Gallery…"), ExportKind::Gallery,
        tr("A grid of the selected images. If only one is selected, it shows the first images in the list"));
    m_pictures = {explanation, gallery};
    addActions(plots);
    const QList<QAction*> ofImages{
        addKind(tr("Confusion Matri&x…"), ExportKind::Confusion, tr("Which classes are taken for which")),
        addKind(tr("Map of the &Images…"), ExportKind::Map,
                tr("All images as dots, with look-alikes near each other"))};
    addSeparator();
    QAction* attributes = addKind(tr("Table of &Attributes…"), ExportKind::Attributes,
                                  tr("The image's best-matching attributes"));
    addActions(tables);
    addKind(tr("Table of Accurac&y…"), ExportKind::Accuracy,
            tr("The accuracy on seen and on unseen classes, and their harmonic mean H"));
    addKind(tr("Table of Cali&bration…"), ExportKind::Calibration, tr("ECE, MCE, SCE and ACE"));
    addKind(tr("Table of &OOD Detection…"), ExportKind::Ood,
            tr("AUROC and the rates at τ, for each OOD set"));
    m_kinds = actions();
    m_kinds.removeIf([](const QAction* action) { return action->isSeparator(); });
    addSeparator();
    QAction* report = addAction(tr("&Whole Report…"), this, [this, &exports] {
        chooseFolder(parentWidget(), tr("Write the Report into a Folder"),
                     [&exports](const QString& folder) { exports.writeReport(folder); });
    });
    report->setToolTip(
        tr("A whole set of tables and figures for the open sets, with a LaTeX file and a web page"));
    addAction(tr("Remembered &Figures…"), this, [this] {
        (new FigureListDialog(m_parts.exports, parentWidget()))->open();
    })->setToolTip(tr("Change the figures that you saved, or remake them all with the present model and τ"));

    const auto refresh = [=, this] {
        explanation->setEnabled(m_parts.inspector.current().explanation.has_value());
        attributes->setEnabled(explanation->isEnabled());
        gallery->setEnabled(m_parts.browse.listing().size() > 0);
        for (QAction* action : ofImages) {
            action->setEnabled(gallery->isEnabled());
        }
        report->setEnabled(gallery->isEnabled());
    };
    connect(&m_parts.inspector, &Inspector::currentChanged, this, refresh);
    connect(&m_parts.browse, &BrowseState::listingChanged, this, refresh);
    refresh();
}

} // namespace apn
