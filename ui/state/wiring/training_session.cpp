#include "ui/state/wiring/training_session.h"

#include "core/model_files/model_file.h"
#include "core/model_files/model_output.h"
#include "ui/state/wiring/held_out_table.h"

#include <QFileInfo>

namespace apn {
namespace {

TrainingOptions forOutput(TrainingOptions options, const QString& output)
{
    options.name = QFileInfo(output).completeBaseName().toStdString();
    options.statePath = output.isEmpty() ? QString() : trainingStatePath(output);
    return options;
}

} // namespace

TrainingSession::TrainingSession(RunnerOptions runner, QObject* parent)
    : QObject(parent)
    , m_runner(std::move(runner))
{
    connect(&m_task, &LatestTask::progressed, this, &TrainingSession::setProgress);
    connect(&m_task, &LatestTask::noticed, this, [this](const QString& notice) {
        m_messages.append(notice);
        emit changed();
    });
    connect(&m_task, &LatestTask::stopped, this, [this] { setStatus(Status::Stopped); });
    connect(&m_task, &LatestTask::failed, this, [this](const QString& problem) {
        m_messages = {problem};
        setStatus(Status::Failed);
    });
}

void TrainingSession::run(Status status, const LatestTask::Task& work)
{
    m_messages.clear();
    m_progress = {};
    m_task.start(work);
    setStatus(status);
}

void TrainingSession::setStatus(Status status)
{
    m_status = status;
    emit changed();
}

void TrainingSession::check(const TrainingOptions& options, const QString& output)
{
    run(Status::Checking, [this, output, chosen = forOutput(options, output)](const Job& job) {
        if (!output.isEmpty()) {
            requireModelOutput(output, chosen.backbone, QStringLiteral("backbone file"));
        }
        return [this, preview = previewTraining(chosen, job)] {
            m_preview = preview;
            setStatus(Status::Checked);
        };
    });
}

void TrainingSession::start(const TrainingOptions& options, const QString& output)
{
    m_points.clear();
    run(Status::Training, [this, output, given = forOutput(options, output)](const Job& job) {
        TrainingOptions chosen = given;
        chosen.device = selectDevice(m_runner.device, m_runner.threads);
        chosen.onCurvePoint = [this, &job](const CurvePoint& point) {
            postTo(this, job.stop, [this, point] {
                m_points.push_back(point);
                emit pointAdded();
            });
        };
        const TrainingResult result = train(chosen, job);
        writeModel(output, result.model);
        discardTrainingState(chosen.statePath);
        return [this, summary = result.summary, table = writeHeldOut(output, result.heldOut)] {
            m_heldOutTable = table;
            std::ranges::transform(summary, std::back_inserter(m_messages), QString::fromStdString);
            setStatus(Status::Done);
        };
    });
}

void TrainingSession::cancel()
{
    if (m_status == Status::Training) {
        m_task.interrupt();
        setStatus(Status::Stopping);
    }
}

void TrainingSession::setProgress(const Progress& progress)
{
    if (std::exchange(m_progress, progress).stage != progress.stage) {
        m_doneAtStart = progress.done;
        m_stageTime.start();
    }
    emit changed();
}

std::optional<double> TrainingSession::secondsLeft() const
{
    const auto done = static_cast<double>(m_progress.done - m_doneAtStart);
    if (done <= 0 || m_progress.total == 0) {
        return std::nullopt;
    }
    return static_cast<double>(m_stageTime.elapsed()) / 1000 *
           static_cast<double>(m_progress.total - m_progress.done) / done;
}

} // namespace apn
