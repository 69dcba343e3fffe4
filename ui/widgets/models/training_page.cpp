#include "ui/widgets/models/training_page.h"

#include "ui/plots/training_plot.h"
#include "ui/state/wiring/training_session.h"
#include "ui/widgets/common/duration_text.h"

using namespace std::chrono_literals;

namespace apn {

using Status = TrainingSession::Status;

TrainingPage::TrainingPage(const TrainingSession& session, QWidget* parent)
    : QWizardPage(parent)
    , m_session(&session)
    , m_status(new QLabel(this))
    , m_progress(new QProgressBar(this))
    , m_stage(new QComboBox(this))
    , m_loss(new TrainingPlot(TrainingPlot::Quantity::Loss, this))
    , m_accuracy(new TrainingPlot(TrainingPlot::Quantity::Accuracy, this))
    , m_messages(new QPlainTextEdit(this))
{
    setTitle(tr("Training"));
    m_status->setObjectName("trainStatus");
    m_status->setTextFormat(Qt::PlainText);
    m_progress->setAccessibleName(tr("This stage's progress"));
    m_stage->setAccessibleName(tr("Stage"));
    m_stage->setToolTip(tr("The stage whose curves are shown. Each has a loss of its own"));
    m_stage->setPlaceholderText(tr("No curves yet"));
    m_stage->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_messages->setAccessibleName(tr("Messages"));
    m_messages->setToolTip(tr("Warnings, and at the end the model's results"));
    m_messages->setReadOnly(true);
    auto* layout = new QGridLayout(this);
    layout->addWidget(m_status, 0, 0, 1, 2);
    layout->addWidget(m_progress, 1, 0, 1, 2);
    layout->addWidget(m_stage, 2, 0, Qt::AlignLeft);
    layout->addWidget(m_loss, 3, 0);
    layout->addWidget(m_accuracy, 3, 1);
    layout->addWidget(m_messages, 4, 0, 1, 2);
    layout->setRowStretch(3, 5);
    layout->setRowStretch(4, 2);

    // Points can come by the hundred each second.
    auto* soon = new QTimer(this);
    soon->setSingleShot(true);
    soon->setInterval(100ms);
    connect(soon, &QTimer::timeout, this, &TrainingPage::drawCurves);
    connect(&session, &TrainingSession::pointAdded, this, [this, soon] {
        followPoints();
        if (!soon->isActive()) {
            soon->start();
        }
    });
    connect(m_stage, &QComboBox::currentIndexChanged, this, &TrainingPage::drawCurves);
    connect(&session, &TrainingSession::changed, this, &TrainingPage::refresh);
}

bool TrainingPage::isComplete() const
{
    return m_session->status() == Status::Done;
}

void TrainingPage::initializePage()
{
    m_stage->clear();
}

void TrainingPage::followPoints()
{
    if (const QString stage = QString::fromStdString(m_session->points().back().stage);
        m_stage->findText(stage) < 0) {
        m_stage->addItem(stage);
        m_stage->setCurrentIndex(m_stage->count() - 1);
    }
}

void TrainingPage::drawCurves()
{
    for (TrainingPlot* plot : {m_loss, m_accuracy}) {
        plot->setPoints(m_session->points(), m_stage->currentText().toStdString());
    }
}

void TrainingPage::refresh()
{
    const Progress& progress = m_session->progress();
    const std::vector<std::string>& stages = m_session->preview().stages;
    QString running = progress.stage.empty() ? tr("Starting…") : QString::fromStdString(progress.stage);
    if (const auto stage = std::ranges::find(stages, progress.stage); stage != stages.end()) {
        running = tr("Stage %1 of %2: %3").arg(stage - stages.begin() + 1).arg(stages.size()).arg(running);
    }
    if (const std::optional<double> seconds = m_session->secondsLeft()) {
        running += tr(" · %1 left in this stage").arg(durationText(*seconds));
    }
    const std::map<Status, QString> texts{
        {Status::Training, running},
        {Status::Stopping, tr("Stopping…")},
        {Status::Stopped,
         tr("Stopped. Its state is saved: go back and train again, now or later, and it resumes.")},
        {Status::Failed, tr("⚠ The training failed.")},
        {Status::Done, tr("✓ The model is trained and saved.")}};
    const auto text = texts.find(m_session->status());
    m_status->setText(text == texts.end() ? QString() : text->second);
    m_progress->setValue(
        isComplete() ? 100
                     : static_cast<int>(100 * progress.done / std::max<std::int64_t>(1, progress.total)));
    if (const QString messages = m_session->messages().join(u'\n'); messages != m_messages->toPlainText()) {
        m_messages->setPlainText(messages);
        m_messages->moveCursor(QTextCursor::End);
    }
    emit completeChanged();
}

} // namespace apn
