#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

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
    void run(std::function<void()> task) { m_pool.start(std::move(task)); }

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
