#pragma once

#include "core/base/job.h"
#include "core/base/on_threads.h"
#include "core/network/graph/device.h"

#include <thread>

namespace apn {

/// Calls `task` with the first and the end of each run of `length` among 0 to count − 1, on all cores. The
/// runs are the same on any number of them. It reports progress if the stage has a name. Throws Cancelled.
void inRuns(std::size_t count, std::size_t length, const Job& job, const std::string& stage, const auto& task)
{
    const std::thread::id caller = std::this_thread::get_id();
    onThreads((count + length - 1) / length, threadsOf({}), [&](std::size_t run) {
        job.throwIfStopped();
        if (!stage.empty() && std::this_thread::get_id() == caller) {
            job.onProgress({.stage = stage,
                            .done = static_cast<std::int64_t>(run * length),
                            .total = static_cast<std::int64_t>(count)});
        }
        task(run * length, std::min(count, (run + 1) * length));
    });
}

} // namespace apn
