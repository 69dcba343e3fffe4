#pragma once

#include "core/base/job.h"

#include <chrono>
#include <memory>
#include <string_view>

namespace indicators {
class ProgressBar;
}

namespace apn {

/// A line on standard output. Throws Error if it cannot be written, so that a full disk is no silent success.
void printResult(std::string_view line);

/// A line on standard error, after the program's name.
void printError(std::string_view message);

/// The text with its control characters replaced, so that a file's name cannot steer the terminal.
std::string printable(std::string_view text);

/// Shows a job's notices and progress on standard error: a bar on a terminal, and a line now and then in a
/// log.
class Console
{
public:
    Console();
    ~Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    Console(Console&&) = delete;
    Console& operator=(Console&&) = delete;

    /// The console must outlive the job, which a signal stops.
    Job job();

private:
    using Clock = std::chrono::steady_clock;

    void show(const Progress& progress);
    void breakLine();

    bool m_terminal;
    bool m_lineOpen = false;
    std::string m_stage;
    Clock::time_point m_stageStart;
    Clock::time_point m_lastShown;
    std::unique_ptr<indicators::ProgressBar> m_bar;
};

} // namespace apn
