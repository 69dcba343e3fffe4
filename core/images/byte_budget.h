#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

namespace apn {

/// Memory that threads share.
class ByteBudget
{
public:
    /// Its bytes go back to the budget with its last copy.
    using Share = std::shared_ptr<void>;

    explicit ByteBudget(std::int64_t bytes)
        : m_total(bytes)
    {
    }

    /// Waits until the bytes are free, so a thread must not hold a share while it asks for another. One that
    /// asks for more than the whole budget gets all of it.
    Share take(std::int64_t bytes)
    {
        bytes = std::min(bytes, m_total);
        std::unique_lock lock(m_mutex);
        m_freed.wait(lock, [&] { return m_taken + bytes <= m_total; });
        m_taken += bytes;
        return {this, [this, bytes](void*) {
                    const std::scoped_lock returning(m_mutex);
                    m_taken -= bytes;
                    m_freed.notify_all();
                }};
    }

private:
    std::int64_t m_total;
    std::int64_t m_taken = 0;
    std::mutex m_mutex;
    std::condition_variable m_freed;
};

} // namespace apn
