#include "ui/widgets/inspect/candidates_dialog.h"

#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/file_dialogs.h"
#include "ui/widgets/common/plain_spin_box.h"
#include "ui/widgets/inspect/class_name.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

using namespace Qt::StringLiterals;

namespace apn {

CandidatesDialog::CandidatesDialog(ModelRunner& runner, QWidget* parent)
    : QDialog(parent)
    , m_runner(&runner)
    , m_gamma(new PlainSpinBox(this))
    , m_scope(new QComboBox(this))
    , m_list(new QListWidget(this))
    , m_note(new QLabel(this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Candidates and γ"));
    const ClassTable& classes = runner.model()->classes;
    introduce(
        m_gamma, "gamma",
        tr("The amount that is taken off each seen class's softmax. A larger γ favours the unseen classes"));
    m_gamma->setRange(0, 1);
    m_gamma->setSingleStep(0.05);
    m_gamma->setEnabled(std::ranges::count(classes.seen, false) > 0);
    introduce(m_scope, "candidateScope", tr("The classes that can be predicted"));
    m_scope->addItems({tr("All classes"), tr("Seen classes"), tr("My own list")});
    auto* search = new QLineEdit(this);
    introduce(search, "candidateSearch", tr("Search the classes"));
    search->setPlaceholderText(search->accessibleName());
    introduce(m_list, "candidateList", tr("Tick the candidates"));
    for (std::size_t index = 0; index < classes.names.size(); ++index) {
        m_list->addItem(classes.seen[index] ? className(classes, index)
                                            : tr("%1 (unseen)").arg(className(classes, index)));
    }
    m_note->setObjectName("candidateNote");
    m_note->setTextFormat(Qt::PlainText);
    m_note->setWordWrap(true);

    auto* rows = new QFormLayout(this);
    rows->addRow(tr("γ (the model's is %1)").arg(classes.gamma), m_gamma);
    rows->addRow(tr("Candidates"), m_scope);
    rows->addRow(search);
    rows->addRow(m_list);
    rows->addRow(m_note);
    addButtons();
    resize(380, 460);
    showOptions();

    connect(m_gamma, &QDoubleSpinBox::valueChanged, this, &CandidatesDialog::apply);
    connect(m_scope, &QComboBox::currentIndexChanged, this, [this] {
        const QSignalBlocker blocker(m_list);
        for (int row = 0; row < m_list->count(); ++row) {
            const bool ticked = m_scope->currentIndex() == All ||
                                (m_scope->currentIndex() == Seen && m_runner->model()->classes.seen[row]);
            m_list->item(row)->setCheckState(ticked ? Qt::Checked : Qt::Unchecked);
        }
        apply();
    });
    connect(m_list, &QListWidget::itemChanged, this, [this] {
        const QSignalBlocker blocker(m_scope);
        m_scope->setCurrentIndex(OwnList);
        apply();
    });
    connect(search, &QLineEdit::textChanged, this, [this](const QString& text) {
        for (int row = 0; row < m_list->count(); ++row) {
            m_list->setRowHidden(row, !m_list->item(row)->text().contains(text, Qt::CaseInsensitive));
        }
    });
    connect(&runner, &ModelRunner::modelChanging, this, &QDialog::reject);
}

void CandidatesDialog::addButtons()
{
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Reset | QDialogButtonBox::Close, this);
    QPushButton* load = buttons->addButton(tr("&Load a List…"), QDialogButtonBox::ActionRole);
    load->setToolTip(tr("A text file with a class on each line"));
    buttons->button(QDialogButtonBox::Close)->setDefault(true);
    layout()->addWidget(buttons);
    connect(load, &QPushButton::clicked, this, [this] {
        chooseFiles(this, tr("Load the Candidates"), {},
                    [this](const QStringList& paths) { loadList(paths.front()); });
    });
    connect(buttons->button(QDialogButtonBox::Reset), &QPushButton::clicked, this, [this] {
        m_runner->setClassOptions({});
        showOptions();
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void CandidatesDialog::showOptions()
{
    const ClassOptions& options = m_runner->classOptions();
    const std::array blockers{QSignalBlocker(m_gamma), QSignalBlocker(m_scope), QSignalBlocker(m_list)};
    m_gamma->setValue(options.gamma.value_or(m_runner->model()->classes.gamma));
    const Scope named = options.candidates == u"seen" ? Seen : All;
    m_scope->setCurrentIndex(options.names.isEmpty() ? named : OwnList);
    for (int row = 0; row < m_list->count(); ++row) {
        m_list->item(row)->setCheckState(m_runner->classChoice().admits(row) ? Qt::Checked : Qt::Unchecked);
    }
    m_note->setText(tr("Changes apply at once, and nothing is scored again."));
}

void CandidatesDialog::apply()
{
    const ClassTable& classes = m_runner->model()->classes;
    constexpr double shownStep = 0.01;
    const bool own = std::abs(m_gamma->value() - classes.gamma) < shownStep / 2;
    ClassOptions options{.gamma = own ? std::nullopt : std::optional(m_gamma->value()),
                         .candidates = m_scope->currentIndex() == Seen ? u"seen"_s : u"all"_s};
    for (int row = 0; row < m_list->count() && m_scope->currentIndex() == OwnList; ++row) {
        if (m_list->item(row)->checkState() == Qt::Checked) {
            options.names.append(QString::fromStdString(classes.names[row]));
        }
    }
    try {
        m_runner->setClassOptions(options);
        const std::vector<bool>& candidates = m_runner->classChoice().candidates;
        m_note->setText(candidates.empty() ? tr("All classes are candidates, until you tick only some.")
                                           : tr("Candidates: %1. An image of another class counts as wrong.")
                                                 .arg(std::ranges::count(candidates, true)));
    } catch (const Error& error) {
        m_note->setText(QString::fromUtf8(error.what()));
    }
}

void CandidatesDialog::loadList(const QString& path)
{
    const ClassTable& classes = m_runner->model()->classes;
    try {
        const ClassChoice listed = resolveChoice({.candidates = path}, classes.names, classes.seen);
        const std::array blockers{QSignalBlocker(m_scope), QSignalBlocker(m_list)};
        m_scope->setCurrentIndex(OwnList);
        for (int row = 0; row < m_list->count(); ++row) {
            m_list->item(row)->setCheckState(listed.admits(row) ? Qt::Checked : Qt::Unchecked);
        }
        apply();
    } catch (const Error& error) {
        m_note->setText(QString::fromUtf8(error.what()));
    }
}

} // namespace apn
