#include "ui/widgets/models/class_dialog.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "ui/drawing/colours.h"
#include "ui/drawing/number_text.h"
#include "ui/widgets/common/banner.h"
#include "ui/widgets/common/file_dialogs.h"
#include "ui/widgets/common/plain_table.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPainter>
#include <QPushButton>
#include <QSortFilterProxyModel>
#include <QSpinBox>
#include <QStyledItemDelegate>

using namespace Qt::StringLiterals;

namespace apn {
namespace {

/// A percentage beside its bar. Each step of its editor counts at once.
class PercentDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        const int inset = option.rect.height() / 4;
        QRectF bar = option.rect.adjusted(option.fontMetrics.horizontalAdvance(u"1000"_s), inset, -4, -inset);
        painter->fillRect(bar, mixed(option.palette.color(QPalette::Base), Qt::gray, 0.2F));
        bar.setWidth(bar.width() * index.data().toDouble() / 100);
        painter->fillRect(bar, runStyle(0, option.palette).colour);
    }

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                          const QModelIndex& index) const override
    {
        auto* box = new QSpinBox(parent);
        box->setRange(0, 100);
        box->setSingleStep(10);
        box->setValue(index.data().toInt());
        box->setKeyboardTracking(false);
        connect(box, &QSpinBox::valueChanged, this,
                [this, box, view = qobject_cast<QAbstractItemView*>(this->parent()),
                 row = QPersistentModelIndex(index)] { setModelData(box, view->model(), row); });
        return box;
    }
};

} // namespace

ClassDialog::ClassDialog(const Parts& parts, QWidget* parent)
    : QDialog(parent)
    , m_parts(parts)
    , m_draft(parts.runner, parts.inspector)
    , m_trials(new QListWidget(this))
    , m_message(new Banner(this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Describe a New Class"));
    m_trials->setObjectName("classTrials");
    m_trials->setAccessibleName(tr("How the model classifies the images"));
    m_trials->setToolTip(
        tr("The list is updated after each change. The percentage is the new class's softmax, before γ"));
    m_trials->setIconSize({56, 56});
    m_trials->setSelectionMode(QAbstractItemView::NoSelection);
    m_trials->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel, this);
    QPushButton* saving = buttons->addButton(tr("&Save as New Model…"), QDialogButtonBox::AcceptRole);
    saving->setObjectName("classSave");
    saving->setToolTip(
        tr("Write a model with this class, and use it. The present model's file stays as it is"));

    auto* layout = new QGridLayout(this);
    layout->addLayout(makeStart(), 0, 0, 1, 2);
    layout->addLayout(makeAttributes(), 1, 0);
    layout->addWidget(m_trials, 1, 1);
    layout->addWidget(m_message, 2, 0, 1, 2);
    layout->addWidget(buttons, 3, 0, 1, 2);
    layout->setColumnStretch(0, 3);
    layout->setColumnStretch(1, 2);
    resize(QSize(900, 620).boundedTo(parent->window()->size()));
    findChild<QLineEdit*>("className")->setFocus();

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        if (m_parts.tasks.isRunning()) {
            m_message->setMessage(tr("The main window is busy with a task. Try again when it has finished."));
        } else {
            save(m_parts.models);
        }
    });
    connect(&m_draft, &ClassDraft::changed, this, &ClassDialog::refresh);
}

QLayout* ClassDialog::makeStart()
{
    auto* name = new QLineEdit(this);
    name->setObjectName("className");
    name->setToolTip(tr("What the new class is called"));
    auto* similar = new QComboBox(this);
    similar->setObjectName("similarClass");
    similar->setAccessibleName(tr("Start from"));
    similar->setToolTip(tr("Copy the attribute values of this class"));
    similar->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (int index = 0; const std::string& known : m_draft.baseModel().classes.names) {
        similar->addItem(QString::fromStdString(readableClass(known)), index++);
    }
    similar->model()->sort(0);
    similar->insertItem(0, tr("The average class"));
    similar->setCurrentIndex(0);
    auto* examples = new QPushButton(tr("&Example Images…"), this);
    examples->setObjectName("classExamples");
    examples->setAutoDefault(false);
    examples->setToolTip(tr("Set every attribute from a few images of the class"));

    connect(name, &QLineEdit::textChanged, &m_draft, &ClassDraft::setName);
    connect(similar, &QComboBox::activated, this, [this, similar](int row) {
        m_draft.startFromClass(row == 0 ? std::nullopt
                                        : std::optional<std::size_t>(similar->currentData().toUInt()));
    });
    connect(examples, &QPushButton::clicked, this, [this] {
        chooseFiles(this, tr("Examples of the Class"), imageFilter(),
                    [this](const QStringList& paths) { m_draft.startFromExamples(paths); });
    });
    auto* start = new QHBoxLayout;
    start->addWidget(similar, 1);
    start->addWidget(new QLabel(tr("or"), this));
    start->addWidget(examples);
    auto* form = new QFormLayout;
    form->addRow(tr("&Name"), name);
    form->addRow(tr("Start from"), start);
    return form;
}

QLayout* ClassDialog::makeAttributes()
{
    auto* found = new QSortFilterProxyModel(this);
    found->setSourceModel(&m_draft);
    found->setFilterCaseSensitivity(Qt::CaseInsensitive);
    found->setDynamicSortFilter(false); // a row must not jump away while it is being changed
    auto* search = new QLineEdit(this);
    search->setPlaceholderText(tr("Search attributes"));
    search->setAccessibleName(search->placeholderText());
    search->setToolTip(tr("Shows the attributes whose names have this text"));
    search->setClearButtonEnabled(true);
    connect(search, &QLineEdit::textChanged, found, &QSortFilterProxyModel::setFilterFixedString);

    auto* table = new QTableView(this);
    table->setObjectName("classAttributes");
    table->setAccessibleName(tr("The class's attributes"));
    table->setToolTip(tr("Click a value to change it"));
    table->setModel(found);
    makePlain(*table);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setItemDelegateForColumn(ClassDraft::ValueColumn, new PercentDelegate(table));
    table->setEditTriggers(QAbstractItemView::AllEditTriggers);
    table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    table->setSortingEnabled(true);
    table->horizontalHeader()->setSectionResizeMode(ClassDraft::NameColumn, QHeaderView::Stretch);
    table->horizontalHeader()->resizeSection(ClassDraft::ValueColumn, 170);

    auto* column = new QVBoxLayout;
    column->addWidget(search);
    column->addWidget(table);
    column->addWidget(
        new QLabel(tr("0 is the lowest value among the known classes, and 100 the highest."), this));
    return column;
}

void ClassDialog::refresh()
{
    const std::vector<ClassDraft::Trial> trials = m_draft.trials();
    while (m_trials->count() > std::ssize(trials)) {
        delete m_trials->takeItem(m_trials->count() - 1);
    }
    for (int row = 0; const ClassDraft::Trial& trial : trials) {
        QListWidgetItem* item = row < m_trials->count() ? m_trials->item(row) : new QListWidgetItem(m_trials);
        ++row;
        item->setIcon(QPixmap::fromImage(trial.picture));
        item->setText(
            (trial.recognised
                 ? tr("%1\n✓ The new class (%2)").arg(trial.title, percentText(trial.probability, 0))
                 : tr("%1\n✕ Taken for %2").arg(trial.title, trial.predicted)));
    }
    m_message->setMessage(m_draft.isBusy() ? tr("Looking at the images…") : m_draft.problem(),
                          m_draft.isBusy() ? Banner::Tone::Information : Banner::Tone::Problem);
}

void ClassDialog::save(ModelShelf& models)
{
    try {
        m_draft.requireValid();
    } catch (const Error& error) {
        m_message->setMessage(QString::fromUtf8(error.what()));
        return;
    }
    chooseNewFile(this, tr("Save as New Model"), u"model-with-new-class.safetensors"_s,
                  [this, &models](const QString& path) {
                      try {
                          models.save(m_draft.modelCalled(QFileInfo(path).completeBaseName()), path);
                          accept();
                      } catch (const Error& error) {
                          m_message->setMessage(QString::fromUtf8(error.what()));
                      }
                  });
}

} // namespace apn
