#pragma once

#include "ui/state/common/handed_over.h"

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
    Worker();
    ~Worker() { wait(); }
    Q_DISABLE_COPY_MOVE(Worker)

    /// The task must catch its own exceptions.
    void run(std::function<void()> task);
    void wait();

private:
    std::atomic<bool> m_ended; ///< only restates for ThreadSanitizer that wait() follows the tasks
    QThreadPool m_pool;
};

/// Runs `action` on the receiver's thread, unless the receiver is gone by then.
template <typename Action>
void postTo(QObject* receiver, Action action)
{
    QMetaObject::invokeMethod(receiver, HandedOver(std::move(action)), Qt::QueuedConnection);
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
