#include "ui/widgets/editing/prototype_dialog.h"

#include "ui/drawing/patches.h"
#include "ui/state/wiring/model_shelf.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/path_field.h"
#include "ui/widgets/common/plain_table.h"
#include "ui/widgets/editing/teach_dialog.h"

#include <QAction>
#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QSortFilterProxyModel>
#include <QToolButton>

namespace apn {

PrototypeDialog::PrototypeDialog(const Parts& parts, QWidget* parent)
    : QDialog(parent)
    , m_parts(parts)
    , m_draft(parts.runner, parts.models.openDatasets())
    , m_found(new QSortFilterProxyModel(this))
    , m_table(new QTableView(this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Edit Prototypes"));
    auto* search = new QLineEdit(this);
    introduce(search, "prototypeSearch", tr("Search by name or class"));
    search->setPlaceholderText(search->toolTip());
    search->setClearButtonEnabled(true);
    m_found->setSourceModel(&m_draft);
    m_found->setFilterKeyColumn(-1);
    m_found->setFilterCaseSensitivity(Qt::CaseInsensitive);
    introduce(m_table, "editedPrototypes", tr("The prototypes. Double-click a name to change it"));
    m_table->setModel(m_found);
    makePlain(*m_table);
    m_table->setEditTriggers(QAbstractItemView::DoubleClicked);
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->verticalHeader()->setDefaultSectionSize(patchRowHeight + 4);
    m_table->setColumnWidth(PrototypeDraft::PatchColumn, (3 * patchRowHeight) + 16);
    m_table->setColumnWidth(PrototypeDraft::ClassColumn, 200);
    m_table->horizontalHeader()->setSectionResizeMode(PrototypeDraft::NameColumn, QHeaderView::Stretch);

    auto* status = new QLabel(this);
    status->setObjectName("editStatus");
    status->setTextFormat(Qt::PlainText);
    status->setWordWrap(true);
    status->setMinimumHeight(2 * fontMetrics().lineSpacing());
    auto* column = new QVBoxLayout(this);
    column->addWidget(search);
    column->addWidget(m_table, 1);
    column->addLayout(makeCommands());
    column->addWidget(status);

    m_output = new PathField(PathField::Kind::NewModel, "editOutput", tr("Save as"),
                             tr("The model file to write. The present model stays as it is"), this);
    m_output->edit().setText(parts.models.pathForEdited());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel, this);
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(new QLabel(tr("Save as"), this));
    bottom->addWidget(m_output, 1);
    bottom->addWidget(buttons);
    column->addLayout(bottom);
    resize(QSize(820, 700).boundedTo(parent->window()->size()));

    const auto refresh = [this, status, save = buttons->button(QDialogButtonBox::Save)] {
        status->setText(m_draft.status());
        save->setText(QFileInfo::exists(m_output->path()) ? tr("Replace and Use") : tr("Save and Use"));
        save->setEnabled(m_draft.canSave() && !m_output->path().isEmpty());
    };
    connect(&m_draft, &PrototypeDraft::statusChanged, this, refresh);
    connect(m_output, &PathField::changed, this, refresh);
    connect(search, &QLineEdit::textChanged, m_found, &QSortFilterProxyModel::setFilterFixedString);
    connect(buttons, &QDialogButtonBox::accepted, this, &PrototypeDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &PrototypeDialog::reject);
    refresh();
    m_table->setFocus();
}

PrototypeDialog::~PrototypeDialog()
{
    m_draft.disconnect(this); // its undo stack signals as it goes
    m_draft.edits().disconnect();
}

QLayout* PrototypeDialog::makeCommands()
{
    auto* row = new QHBoxLayout;
    const auto add = [&](QAction* action, const char* objectName, const QKeySequence& key,
                         const QString& toolTip) {
        auto* button = new QToolButton(this);
        action->setObjectName(objectName);
        action->setShortcut(key);
        action->setToolTip(toolTip + u" (" + key.toString(QKeySequence::NativeText) + u')');
        addAction(action);
        button->setDefaultAction(action);
        row->addWidget(button);
        return action;
    };
    QAction* rename = add(new QAction(tr("Rename"), this), "renamePrototype", Qt::Key_F2,
                          tr("Give the prototype a name of your own"));
    QAction* mute = add(new QAction(tr("Mute"), this), "mutePrototype", Qt::CTRL | Qt::Key_M,
                        tr("A muted prototype keeps its map, and has no part in p(x) or the class"));
    QAction* merge = add(new QAction(tr("Merge"), this), "mergePrototypes", Qt::CTRL | Qt::Key_J,
                         tr("Make one prototype of the selected ones"));
    QAction* remove = add(new QAction(tr("Delete"), this), "deletePrototype", QKeySequence::Delete,
                          tr("Take the selected prototypes out of the model"));
    const QAction* lesson =
        add(new QAction(tr("Teach a New One…"), this), "teachPrototype", Qt::CTRL | Qt::Key_T,
            tr("Add a prototype by pointing at it in a few photographs"));
    row->addStretch();
    add(m_draft.edits().createUndoAction(this), "undoEdit", QKeySequence::Undo,
        tr("Take back the last edit"));
    add(m_draft.edits().createRedoAction(this), "redoEdit", QKeySequence::Redo, tr("Make that edit again"));

    const auto allMuted = [this] {
        const PrototypeDraft::Rows rows = selectedRows();
        return !rows.empty() && std::ranges::all_of(rows, [this](std::size_t index) {
            return m_draft.edited().classes.isMuted(index);
        });
    };
    const auto refresh = [=, this] {
        const std::size_t count = selectedRows().size();
        rename->setEnabled(count == 1);
        mute->setEnabled(count > 0);
        mute->setText(allMuted() ? tr("Unmute") : tr("Mute"));
        merge->setEnabled(count > 1 && !m_draft.edited().hasAttributes());
        remove->setEnabled(count > 0);
    };
    // The rows are numbered afresh, and the user's place in the table should stay.
    const auto keepingPlace = [this](void (PrototypeDraft::*edit)(const PrototypeDraft::Rows&)) {
        return [this, edit] {
            const PrototypeDraft::Rows rows = selectedRows();
            const int before = m_draft.rowCount();
            (m_draft.*edit)(rows);
            if (m_draft.rowCount() != before) {
                select(std::min<std::size_t>(rows.front(), m_draft.rowCount() - 1));
            }
        };
    };
    connect(rename, &QAction::triggered, this, [this] {
        m_table->edit(m_table->selectionModel()->selectedRows(PrototypeDraft::NameColumn).front());
    });
    connect(mute, &QAction::triggered, this,
            [this, allMuted] { m_draft.setMuted(selectedRows(), !allMuted()); });
    connect(merge, &QAction::triggered, this, keepingPlace(&PrototypeDraft::merge));
    connect(remove, &QAction::triggered, this, keepingPlace(&PrototypeDraft::remove));
    connect(lesson, &QAction::triggered, this, &PrototypeDialog::teach);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, refresh);
    connect(&m_draft, &PrototypeDraft::statusChanged, this, refresh);
    refresh();
    return row;
}

PrototypeDraft::Rows PrototypeDialog::selectedRows() const
{
    PrototypeDraft::Rows rows;
    for (const QModelIndex& index : m_table->selectionModel()->selectedRows()) {
        rows.push_back(m_found->mapToSource(index).row());
    }
    std::ranges::sort(rows);
    return rows;
}

void PrototypeDialog::select(std::size_t prototype)
{
    const QModelIndex index =
        m_found->mapFromSource(m_draft.index(static_cast<int>(prototype), PrototypeDraft::NameColumn));
    m_table->setCurrentIndex(index);
    m_table->scrollTo(index, QAbstractItemView::PositionAtCenter);
}

void PrototypeDialog::teach()
{
    auto* dialog = new TeachDialog(m_draft, m_parts.runner, m_parts.thumbnails,
                                   m_parts.models.imagesAtHand(MatchFinder::mostImages), this);
    connect(dialog, &QDialog::accepted, this, [this] { select(m_draft.rowCount() - 1); });
    dialog->open();
}

void PrototypeDialog::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
        QDialog::keyPressEvent(event);
    }
}

void PrototypeDialog::accept()
{
    if (!m_draft.canSave()) {
        return;
    }
    try {
        Model model = m_draft.result();
        model.name = QFileInfo(m_output->path()).completeBaseName().toStdString();
        m_parts.models.save(std::move(model), m_output->path(), !m_draft.changesScores());
        QDialog::accept();
    } catch (const Error& error) {
        findChild<QLabel*>("editStatus")->setText(u"⚠ " + QString::fromUtf8(error.what()));
    }
}

void PrototypeDialog::reject()
{
    if (m_draft.edits().isClean()) {
        QDialog::reject();
        return;
    }
    auto* question =
        new QMessageBox(QMessageBox::Question, windowTitle(), tr("The edits are not saved. Discard them?"),
                        QMessageBox::Discard | QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question, &QDialog::finished, this, [this](int answer) {
        if (answer == QMessageBox::Discard) {
            QDialog::reject();
        }
    });
    question->open();
}

} // namespace apn
