#include "ui/state/common/latest_task.h"

namespace apn {

LatestTask::~LatestTask()
{
    m_stop.request_stop();
}

void LatestTask::start(Task task)
{
    if (m_policy == Running::IsCancelled || m_stop.stop_requested()) {
        cancel();
    }
    m_waiting = std::move(task);
    startWaiting();
}

void LatestTask::cancel()
{
    m_waiting = {};
    ++m_turn;
    std::exchange(m_stop, {}).request_stop();
}

void LatestTask::startWaiting()
{
    if (m_runningTurn || !m_waiting) {
        return;
    }
    m_runningTurn = m_turn;
    const auto post = [this, turn = m_turn](const std::function<void()>& action) {
        postTo(this, [this, turn, action] {
            if (turn == m_turn) {
                action();
            }
        });
    };
    const Job job{
        .stop = m_stop.get_token(),
        .onProgress =
            [this, post](const Progress& progress) { post([this, progress] { emit progressed(progress); }); },
        .onNotice =
            [this, post](const std::string& notice) {
                post([this, notice] { emit noticed(QString::fromStdString(notice)); });
            }};
    m_worker.run([this, job, task = std::exchange(m_waiting, {})] {
        std::function<void()> deliver;
        try {
            job.throwIfStopped();
            deliver = task(job);
        } catch (const Cancelled&) {
            deliver = [this] { emit stopped(); };
        } catch (const std::exception& error) {
            deliver = [this, problem = QString::fromUtf8(error.what())] { emit failed(problem); };
        }
        postTo(this, [this, deliver = std::move(deliver)] {
            const bool wanted = std::exchange(m_runningTurn, {}) == m_turn;
            startWaiting();
            if (wanted) {
                deliver();
            }
        });
    });
}

} // namespace apn
