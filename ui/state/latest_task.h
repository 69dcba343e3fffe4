#pragma once

#include "core/domain/job.h"
#include "ui/state/worker.h"

namespace apn {

/// Computes in the background for requests that may come faster than it can. One that is running is finished,
/// so that there is always a result while scores stream in, and of those that wait only the newest is kept.
class LatestTask : public QObject
{
    Q_OBJECT

public:
    /// It runs on the worker, and gives what is then done on the caller's thread.
    using Task = std::function<std::function<void()>(const Job&)>;

    using QObject::QObject;
    ~LatestTask() override;
    Q_DISABLE_COPY_MOVE(LatestTask)

    void start(Task task);
    /// Nothing of what was started so far is delivered.
    void cancel();
    /// Whether a result is still to come.
    bool isBusy() const { return m_waiting || (m_running && !m_runningToken.stop_requested()); }

signals:
    void failed(const QString& problem);

private:
    void startWaiting();

    Task m_waiting;
    bool m_running = false;
    std::stop_source m_stop;
    std::stop_token m_runningToken;
    Worker m_worker;
};

} // namespace apn
