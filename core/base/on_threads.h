#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace apn {

/// Calls `task` with 0 to count − 1, on the caller's thread and up to `threads` − 1 others. It rethrows what
/// a task throws.
void onThreads(std::size_t count, std::size_t threads, const auto& task)
{
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            task(index);
        }
    };
    std::vector<std::future<void>> others(std::max<std::size_t>(std::min(threads, count), 1) - 1);
    std::ranges::generate(others, [&] { return std::async(std::launch::async, work); });
    work();
    std::ranges::for_each(others, &std::future<void>::get);
}

} // namespace apn
