#include "ui/state/common/worker.h"

#include <sys/resource.h>
#include <unistd.h>

namespace apn {

Worker::Worker()
{
    m_pool.setMaxThreadCount(1);
    m_pool.setExpiryTimeout(-1);
}

void Worker::run(std::function<void()> task)
{
    m_pool.start(HandedOver([this, task = std::move(task)]() mutable {
        // The window's thread goes first, also before the threads that this one starts. Qt's own
        // priorities do nothing on Linux.
        constexpr int niceness = 10;
        setpriority(PRIO_PROCESS, gettid(), niceness);
        std::exchange(task, {})();
        m_ended = true;
    }));
}

void Worker::wait()
{
    m_pool.waitForDone();
    static_cast<void>(m_ended.load());
}

} // namespace apn
