#include "ui/widgets/browse/label_menu.h"

#include "core/base/names.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/file_dialogs.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QListWidget>

namespace apn {

LabelMenu::LabelMenu(const SelectionParts& parts, QWidget* parent)
    : QMenu(tr("La&bels"), parent)
    , m_parts(parts)
{
    setToolTipsVisible(true);
    const auto add = [this](const QString& text, const QString& word, Qt::Key key, const QString& toolTip,
                            const auto& step) {
        QAction* action = m_edits.emplace_back(addAction(text, key, this, step));
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        action->setAutoRepeat(false);
        action->setIconText(word);
        action->setToolTip(tr("%1 (%2)").arg(toolTip, QKeySequence(key).toString(QKeySequence::NativeText)));
    };
    const auto giving = [this](Edit kind) { return [this, kind] { editLabels(m_parts, {.kind = kind}); }; };
    add(tr("&Relabel as Suggested"), tr("Relabel"), Qt::Key_R,
        tr("Give each selected image the class that is suggested or predicted for it"),
        giving(Edit::Relabelled));
    add(tr("Choose a &Label…"), tr("Label…"), Qt::Key_L,
        tr("Give the selected images a class of your choice"), &LabelMenu::askForLabel);
    add(tr("&Accept the Label"), tr("Accept"), Qt::Key_A,
        tr("The label is right, and is no longer to be suspected"), giving(Edit::Accepted));
    add(tr("E&xclude"), tr("Exclude"), Qt::Key_X,
        tr("Leave the selected images out of every figure and training"), giving(Edit::Excluded));
    add(tr("Re&store"), tr("Restore"), Qt::Key_Backspace, tr("Take back all edits of the selected images"),
        giving(Edit::None));
    addSeparator();
    QAction* save = addAction(tr("&Export the Edits…"), this, [this] {
        chooseNewFile(parentWidget(), tr("Export the Edits"), QStringLiteral("edits.csv"),
                      [this](const QString& path) { exportEdits(m_parts, path); });
    });
    save->setToolTip(
        tr("A table that train, score and evaluate take with --edits. Your own files are never changed"));

    const QUndoStack& steps = m_parts.edits.history();
    m_history = {steps.createUndoAction(this, tr("&Undo")), steps.createRedoAction(this, tr("&Redo"))};
    m_history.front()->setShortcut(Qt::CTRL | Qt::Key_Z);
    m_history.back()->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});

    const auto refresh = [this, save] {
        for (QAction* edit : std::as_const(m_edits)) {
            edit->setEnabled(m_parts.selection.count() > 0);
        }
        save->setEnabled(std::ranges::any_of(m_parts.openSets.sets(), [this](const OpenSet& set) {
            return m_parts.edits.all()->sets.contains(set.source.editedPath());
        }));
    };
    connect(&m_parts.selection, &Selection::changed, this, refresh);
    refresh();
}

void LabelMenu::askForLabel()
{
    auto* dialog = new QDialog(parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("A Label for the Selected Images (%1)").arg(m_parts.selection.count()));
    auto* search = new QLineEdit(dialog);
    introduce(search, "labelSearch", tr("Type a part of the class's name"));
    search->setPlaceholderText(search->toolTip());
    auto* list = new QListWidget(dialog);
    introduce(list, "labelChoices", tr("Classes"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel, dialog);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(search);
    layout->addWidget(list);
    layout->addWidget(buttons);
    const auto fill = [list, classes = m_parts.browse.listing().ranking->classes](const QString& typed) {
        list->clear();
        for (const std::string& name : classes) {
            if (const QString shown = QString::fromStdString(readableClass(name));
                shown.contains(typed.trimmed(), Qt::CaseInsensitive)) {
                auto* item = new QListWidgetItem(shown);
                item->setData(Qt::UserRole, QString::fromStdString(name));
                list->insertItem(shown.compare(typed.trimmed(), Qt::CaseInsensitive) == 0 ? 0 : list->count(),
                                 item);
            }
        }
        list->setCurrentRow(0);
    };
    fill({});
    connect(search, &QLineEdit::textChanged, list, fill);
    connect(list, &QListWidget::doubleClicked, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, list] {
        if (const QListWidgetItem* item = list->currentItem()) {
            editLabels(m_parts, {.kind = Edit::Relabelled,
                                 .label = item->data(Qt::UserRole).toString().toStdString()});
        }
    });
    dialog->open();
}

} // namespace apn
