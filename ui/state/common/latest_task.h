#pragma once

#include "core/base/job.h"
#include "ui/state/common/worker.h"

#include <QObject>

namespace apn {

/// Computes in the background for requests that may come faster than it can. Of those that wait, only the
/// newest is kept. Declare it after the members that its tasks use, since its end waits for the one that is
/// running.
class LatestTask : public QObject
{
    Q_OBJECT

public:
    /// What a new request does to the one that is running.
    enum class Running : std::uint8_t {
        Finishes, ///< so that there is always a result while scores stream in
        IsCancelled,
    };

    /// It runs on the worker, and gives what is then done on the caller's thread.
    using Task = std::function<std::function<void()>(const Job&)>;

    explicit LatestTask(Running running = Running::Finishes)
        : m_policy(running)
    {
    }
    ~LatestTask() override;
    Q_DISABLE_COPY_MOVE(LatestTask)

    void start(Task task);
    /// Nothing of what was started so far is delivered.
    void cancel();
    /// Asks the task to stop, and still delivers how it ends.
    void interrupt() { m_stop.request_stop(); }
    /// That of the newest request, for work that follows from it.
    std::stop_token stopToken() const { return m_stop.get_token(); }
    /// Whether a result is still to come.
    bool isBusy() const { return m_waiting || m_runningTurn == m_turn; }

signals:
    void progressed(const apn::Progress& progress);
    void noticed(const QString& notice);
    void failed(const QString& problem);
    /// The task threw Cancelled, though it was not cancelled here.
    void stopped();

private:
    void startWaiting();

    Running m_policy;
    Task m_waiting;
    int m_turn = 0; ///< counts the cancellations
    std::optional<int> m_runningTurn;
    std::stop_source m_stop;
    Worker m_worker;
};

} // namespace apn
