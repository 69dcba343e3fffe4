#pragma once

#include "core/training/training.h"
#include "ui/state/common/latest_task.h"
#include "ui/state/inspect/model_runner.h"

#include <QElapsedTimer>

namespace apn {

/// Checks a training's options and runs it, in the background. Destroying it cancels the training, whose
/// saved state stays.
class TrainingSession : public QObject
{
    Q_OBJECT

public:
    enum class Status : std::uint8_t { Idle, Checking, Checked, Training, Stopping, Stopped, Failed, Done };

    /// `runner` gives the device.
    explicit TrainingSession(RunnerOptions runner, QObject* parent = nullptr);

    /// `output` is the model to write. For a check it may be empty.
    void check(const TrainingOptions& options, const QString& output);
    void start(const TrainingOptions& options, const QString& output);
    void cancel();
    /// It is triggered by cancel(), and when the session ends.
    std::stop_token stopToken() const { return m_task.stopToken(); }

    Status status() const { return m_status; }
    /// Of the last check that passed.
    const TrainingPreview& preview() const { return m_preview; }
    /// The problem if it Failed; otherwise the notices so far, and the summary once it is Done. Plain text.
    const QStringList& messages() const { return m_messages; }
    const Progress& progress() const { return m_progress; }
    /// Of the stage in progress. Absent until its pace is known.
    std::optional<double> secondsLeft() const;
    const std::vector<CurvePoint>& points() const { return m_points; }

    /// The table of the test images, which is written beside the model, once it is Done.
    const QString& heldOutTable() const { return m_heldOutTable; }

signals:
    void changed();
    void pointAdded();

private:
    void run(Status status, const LatestTask::Task& work);
    void setStatus(Status status);
    void setProgress(const Progress& progress);

    RunnerOptions m_runner;
    Status m_status = Status::Idle;
    TrainingPreview m_preview;
    QStringList m_messages;
    QString m_heldOutTable;
    Progress m_progress;
    std::int64_t m_doneAtStart = 0;
    QElapsedTimer m_stageTime;
    std::vector<CurvePoint> m_points;
    LatestTask m_task{LatestTask::Running::IsCancelled};
};

} // namespace apn
