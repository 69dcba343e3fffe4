#include "ui/widgets/models/method_dialog.h"

#include "core/comparing/method_tables.h"
#include "ui/state/common/report_table_model.h"
#include "ui/widgets/common/banner.h"
#include "ui/widgets/common/controls.h"
#include "ui/widgets/common/drawing_view.h"
#include "ui/widgets/common/plain_table.h"
#include "ui/widgets/models/method_form.h"

#include <QComboBox>
#include <QDesktopServices>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QTabWidget>
#include <QVBoxLayout>

namespace apn {
namespace {

enum MethodTab : std::uint8_t { SetUpTab, MethodTableTab, MethodCurvesTab };

QStringList openDatasets(const OpenSets& openSets, bool ood)
{
    QStringList paths;
    for (const OpenSet& set : openSets.sets()) {
        if ((set.source.set.ood && !set.hasNewClasses) == ood && !set.source.dataset.isEmpty()) {
            paths.append(set.source.dataset);
        }
    }
    return paths;
}

} // namespace

MethodDialog::MethodDialog(const Parts& parts, QWidget* parent)
    : QDialog(parent)
    , m_parts(parts)
    , m_session(parts.runner.options())
    , m_message(new Banner(this))
    , m_tabs(new QTabWidget(this))
    , m_progress(new QProgressBar(this))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Compare Methods"));
    m_message->setObjectName("methodMessage");
    m_progress->setAccessibleName(tr("This stage's progress"));
    addSetUpTab();
    addTableTab();
    addCurvesTab();

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, this);
    const auto addButton = [&](const char* objectName, const QString& text, const QString& toolTip,
                               const auto& action) {
        QPushButton* button = buttons->addButton(text, QDialogButtonBox::ActionRole);
        button->setObjectName(objectName);
        button->setToolTip(toolTip);
        connect(button, &QPushButton::clicked, this, action);
        return button;
    };
    m_start = addButton("methodStart", {},
                        tr("Start the comparison, or stop it. Features that were computed are kept"),
                        &MethodDialog::startOrStop);
    m_browse = addButton(
        "methodBrowse", tr("B&rowse the Images"),
        tr("Open the first seed's scores in place of the open sets. The Scores tab then has every method"),
        &MethodDialog::browse);
    m_showFolder = addButton("methodShowFolder", tr("Show the &Files"),
                             tr("Open the folder with the LaTeX, the tables and the figures"), [this] {
                                 QDesktopServices::openUrl(QUrl::fromLocalFile(
                                     QFileInfo(m_session.report()->scoreTables.front()).path()));
                             });
    m_start->setDefault(true);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_message);
    layout->addWidget(m_tabs, 1);
    layout->addWidget(m_progress);
    layout->addWidget(buttons);
    resize(QSize(1000, 700).boundedTo(parent->window()->size()));

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_form, &MethodForm::changed, this, &MethodDialog::refresh);
    connect(&m_session, &MethodSession::changed, this, &MethodDialog::refresh);
    connect(&m_session, &MethodSession::reportChanged, this, [this] {
        refresh();
        m_tabs->setCurrentIndex(m_session.report() ? MethodTableTab : SetUpTab);
    });
    refresh();
}

void MethodDialog::addSetUpTab()
{
    auto* page = new QWidget(this);
    m_form = new MethodForm(openDatasets(m_parts.openSets, false).value(0),
                            openDatasets(m_parts.openSets, true), page);
    m_notices = new QPlainTextEdit(page);
    m_notices->setReadOnly(true);
    m_notices->setPlaceholderText(tr("Notices about the images will appear here."));
    introduce(m_notices, "methodNotices", tr("Notices about the images"));
    auto* column = new QVBoxLayout(page);
    column->addWidget(m_form);
    column->addWidget(m_notices, 1);
    m_tabs->addTab(page, tr("Set &Up"));
}

void MethodDialog::addTableTab()
{
    auto* page = new QWidget(this);
    auto* column = new QVBoxLayout(page);
    for (const std::size_t half : {0, 1}) {
        auto* view = new QTableView(page);
        auto* model = new ReportTableModel(nullptr, view);
        introduce(view, "methodFigures",
                  half == 0 ? tr("The methods on the test images") : tr("The methods against the OOD sets"));
        view->setModel(model);
        makePlain(*view);
        view->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
        view->horizontalHeader()->setMinimumSectionSize(17 * fontMetrics().averageCharWidth());
        view->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
        column->addWidget(view, 1);
        connect(&m_session, &MethodSession::reportChanged, view, [this, half, view, model] {
            const std::vector<Table> halves =
                m_session.report() ? inHalves(m_session.report()->table) : std::vector<Table>();
            model->setTable(half < halves.size() ? halves[half] : Table());
            view->setVisible(half < halves.size());
        });
    }
    auto* caption = new QLabel(page);
    caption->setTextFormat(Qt::PlainText);
    caption->setWordWrap(true);
    column->addWidget(caption);
    connect(&m_session, &MethodSession::reportChanged, caption, [this, caption] {
        caption->setText(m_session.report() ? QString::fromStdString(m_session.report()->table.note)
                                            : QString());
    });
    m_tabs->addTab(page, tr("T&able"));
}

void MethodDialog::addCurvesTab()
{
    auto* page = new QWidget(this);
    auto* choice = new QComboBox(page);
    introduce(choice, "methodCurves", tr("Which of the first seed's curves are drawn"));
    choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* view = new DrawingView(page);
    auto* column = new QVBoxLayout(page);
    column->addWidget(choice, 0, Qt::AlignLeft);
    column->addWidget(view, 1);
    connect(choice, &QComboBox::currentIndexChanged, view, [this, view](int index) {
        view->setDrawing(index < 0 ? std::nullopt : std::optional(m_session.figures()[index].drawing));
    });
    connect(&m_session, &MethodSession::reportChanged, choice, [this, choice] {
        choice->clear();
        for (const MethodFigure& figure : m_session.figures()) {
            choice->addItem(figure.title);
        }
    });
    m_tabs->addTab(page, tr("Cur&ves"));
}

void MethodDialog::reject()
{
    if (m_session.isRunning()) {
        m_session.cancel();
    } else {
        QDialog::reject();
    }
}

void MethodDialog::startOrStop()
{
    if (m_session.isRunning()) {
        m_session.cancel();
        return;
    }
    MethodOptions options = m_form->options();
    options.training.edits = m_parts.models.edits();
    m_session.start(options, m_form->folder());
}

void MethodDialog::browse()
{
    // Another classifier's scores could share no plot with these.
    while (!m_parts.openSets.sets().empty()) {
        m_parts.openSets.close(m_parts.openSets.sets().front().id());
    }
    for (const QString& path : m_session.report()->scoreTables) {
        m_parts.openSets.open({.path = path});
    }
    accept();
}

void MethodDialog::refresh()
{
    const bool running = m_session.isRunning();
    const bool reported = m_session.report() != nullptr;
    const Progress& progress = m_session.progress();
    m_message->setMessage(m_session.problem());
    m_form->setEnabled(!running);
    m_tabs->setTabEnabled(MethodTableTab, reported);
    m_tabs->setTabEnabled(MethodCurvesTab, reported);
    m_progress->setVisible(running);
    m_progress->setFormat(progress.stage.empty() ? tr("Starting…") : QString::fromStdString(progress.stage));
    m_progress->setValue(static_cast<int>(100 * progress.done / std::max<std::int64_t>(1, progress.total)));
    m_start->setText(running ? tr("Sto&p") : tr("Com&pare"));
    m_start->setEnabled(running || m_form->isComplete());
    m_browse->setEnabled(reported && !running);
    m_showFolder->setEnabled(reported);
    if (const QString notices = m_session.notices().join(u'\n'); notices != m_notices->toPlainText()) {
        m_notices->setPlainText(notices);
    }
}

} // namespace apn
