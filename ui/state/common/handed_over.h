#pragma once

#include <atomic>
#include <utility>

namespace apn {

/// An action that Qt carries to another thread. Qt is not built with ThreadSanitizer, which
/// so cannot see the locks of its queues. The atomic restates the order that they give.
template <typename Action>
class HandedOver
{
public:
    explicit HandedOver(Action action)
        : m_action(std::move(action))
    {
    }
    HandedOver(HandedOver&& other) noexcept
        : m_action(std::move(other.m_action))
    {
        m_placed = true;
    }
    ~HandedOver() { static_cast<void>(m_placed.load()); }
    HandedOver(const HandedOver&) = delete;
    HandedOver& operator=(const HandedOver&) = delete;
    HandedOver& operator=(HandedOver&&) = delete;

    void operator()()
    {
        static_cast<void>(m_placed.load());
        m_action();
    }

private:
    Action m_action;
    std::atomic<bool> m_placed;
};

} // namespace apn
