#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>
#include <sys/resource.h>
#include <unistd.h>

namespace apn {

/// One background thread that runs tasks in order. It is the same thread for as long as the worker lives, and
/// destruction waits for the tasks.
class Worker
{
public:
    Worker()
    {
        m_pool.setMaxThreadCount(1);
        m_pool.setExpiryTimeout(-1);
    }

    /// The task must catch its own exceptions.
    void run(std::function<void()> task)
    {
        m_pool.start([task = std::move(task)] {
            // The window's thread goes first, also before the threads that this one starts. Qt's own
            // priorities do nothing on Linux.
            constexpr int niceness = 10;
            setpriority(PRIO_PROCESS, gettid(), niceness);
            task();
        });
    }
    void wait() { m_pool.waitForDone(); }

private:
    QThreadPool m_pool;
};

/// Runs `action` on the receiver's thread, unless the receiver is gone by then.
template <typename Action>
void postTo(QObject* receiver, Action action)
{
    QMetaObject::invokeMethod(receiver, std::move(action), Qt::QueuedConnection);
}

/// The same for the result of a request, which is dropped if a newer request has stopped it meanwhile.
template <typename Action>
void postTo(QObject* receiver, const std::stop_token& stop, Action action)
{
    postTo(receiver, [stop, action = std::move(action)] {
        if (!stop.stop_requested()) {
            action();
        }
    });
}

} // namespace apn
