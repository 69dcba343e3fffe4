#pragma once

#include "core/pipeline/training/training.h"
#include "ui/state/engine.h"

#include <QElapsedTimer>

namespace apn {

/// Checks a training's options and runs it, in the background. Destroying it cancels the training, whose
/// saved state stays.
class TrainingSession : public QObject
{
    Q_OBJECT

public:
    enum class Status : std::uint8_t { Idle, Checking, Checked, Training, Stopping, Stopped, Failed, Done };

    /// `engine` gives the device.
    explicit TrainingSession(EngineOptions engine, QObject* parent = nullptr);
    ~TrainingSession() override;
    Q_DISABLE_COPY_MOVE(TrainingSession)

    /// `output` is the model to write. For a check it may be empty.
    void check(const TrainingOptions& options, const QString& output);
    void start(const TrainingOptions& options, const QString& output);
    void cancel();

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
    /// `work` returns what to do on this thread if it succeeds.
    void run(Status status, const std::function<std::function<void()>(const Job&)>& work);
    void setProgress(const Progress& progress);

    EngineOptions m_engine;
    Status m_status = Status::Idle;
    TrainingPreview m_preview;
    QStringList m_messages;
    QString m_heldOutTable;
    Progress m_progress;
    std::int64_t m_doneAtStart = 0;
    QElapsedTimer m_stageTime;
    std::vector<CurvePoint> m_points;
    int m_turn = 0; ///< counts the requests, so that only the newest reports
    std::stop_source m_stop;
    Worker m_worker;
};

} // namespace apn
