#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <stop_token>
#include <string>

namespace apn {

struct Progress
{
    std::string stage; ///< such as "Computing features"
    std::int64_t done = 0;
    std::int64_t total = 0;
};

/// Thrown by an operation whose stop token was triggered. It is no failure, and gets no message.
class Cancelled : public std::exception
{
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// What a blocking operation needs from its caller. The callbacks run on the operation's thread.
struct Job
{
    std::stop_token stop;
    std::function<void(const Progress&)> onProgress = [](const Progress&) {};
    std::function<void(const std::string&)> onNotice = [](const std::string&) {};

    void throwIfStopped() const
    {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
    }

    /// Reports progress, and ends the operation here if it was asked to stop.
    void advance(const Progress& progress) const
    {
        throwIfStopped();
        onProgress(progress);
    }
};

} // namespace apn
