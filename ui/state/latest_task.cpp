#include "ui/state/latest_task.h"

namespace apn {

LatestTask::~LatestTask()
{
    m_stop.request_stop();
}

void LatestTask::start(Task task)
{
    m_waiting = std::move(task);
    startWaiting();
}

void LatestTask::cancel()
{
    m_waiting = {};
    std::exchange(m_stop, {}).request_stop();
}

void LatestTask::startWaiting()
{
    if (m_running || !m_waiting) {
        return;
    }
    m_running = true;
    m_runningToken = m_stop.get_token();
    m_worker.run([this, task = std::exchange(m_waiting, {}), job = Job{.stop = m_runningToken}] {
        std::function<void()> deliver;
        try {
            deliver = task(job);
        } catch (const std::exception& error) {
            deliver = [this, problem = QString::fromUtf8(error.what())] { emit failed(problem); };
        }
        postTo(this, [this, deliver, stop = job.stop] {
            m_running = false;
            startWaiting();
            if (!stop.stop_requested()) {
                deliver();
            }
        });
    });
}

} // namespace apn
