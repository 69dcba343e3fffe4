#include "ui/widgets/export/figure_list_dialog.h"

#include "ui/exporting/choices.h"
#include "ui/state/common/plain_text.h"
#include "ui/state/wiring/model_shelf.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>

using namespace Qt::StringLiterals;

namespace apn {

FigureListDialog::FigureListDialog(Exports& exports, QWidget* parent)
    : QDialog(parent)
    , m_exports(exports)
    , m_list(new QListWidget(this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Remembered Figures"));
    auto* about =
        new QLabel(tr("The workspace remembers each file that you save from the Export menu. Remake All "
                      "writes them again with the present model and τ, as <tt>apnscope remake</tt> does."),
                   this);
    about->setWordWrap(true);
    about->setTextFormat(Qt::RichText);
    m_list->setAccessibleName(tr("Remembered figures"));
    m_list->setToolTip(tr("Double-click a figure to change it"));
    m_list->setTextElideMode(Qt::ElideLeft);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, this);
    const auto addButton = [&](const char* name, const QString& text, const QString& toolTip,
                               const std::function<void()>& action) {
        QPushButton* button = buttons->addButton(text, QDialogButtonBox::ActionRole);
        button->setObjectName(name);
        button->setToolTip(toolTip);
        button->setEnabled(false);
        connect(button, &QPushButton::clicked, this, action);
        connect(m_list, &QListWidget::currentRowChanged, button,
                [button](int row) { button->setEnabled(row >= 0); });
    };
    addButton("figureEdit", tr("&Change…"), tr("Open it in the export dialog"), [this] { edit(); });
    addButton("figureForget", tr("&Forget"), tr("Take it off this list. Its file stays"),
              [this] { m_exports.forget(m_list->currentItem()->data(Qt::UserRole).toString()); });
    addButton("figureRemake", tr("&Remake All"), tr("Replace each of these files"), [this] {
        m_exports.remakeAll();
        accept();
    });
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(about);
    layout->addWidget(m_list);
    layout->addWidget(buttons);
    resize(640, 340);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_list, &QListWidget::itemDoubleClicked, this, &FigureListDialog::edit);
    connect(&m_exports, &Exports::figuresChanged, this, &FigureListDialog::refresh);
    refresh();
}

void FigureListDialog::refresh()
{
    m_list->clear();
    for (const SavedFigure& figure : m_exports.figures()) {
        auto* item = new QListWidgetItem(u"%1  (%2)"_s.arg(figure.output, wordFor(figure.spec.kind)), m_list);
        if (!figure.spec.model.isEmpty()) {
            item->setText(tr("%1, from an earlier workspace on %2")
                              .arg(item->text(), ModelShelf::titleOf(figure.spec.model)));
        }
        item->setData(Qt::UserRole, figure.output);
        item->setToolTip(plainToolTip((figure.spec.inputs + figure.spec.ood).join(u'\n')));
    }
    if (m_list->count() == 0) {
        (new QListWidgetItem(tr("None yet. Save a figure or a table from the Export menu."), m_list))
            ->setFlags(Qt::NoItemFlags);
    } else {
        m_list->setCurrentRow(0);
    }
}

void FigureListDialog::edit()
{
    const auto row = static_cast<std::size_t>(m_list->currentRow());
    accept();
    m_exports.requestChange(row);
}

} // namespace apn
