#include "app/output/console.h"

#include "app/output/stop_signals.h"
#include "core/base/error.h"

#include <indicators/progress_bar.hpp>

#include <algorithm>
#include <format>
#include <iostream>
#include <unistd.h>

using namespace std::chrono_literals;

namespace apn {

void printResult(std::string_view line)
{
    if (!(std::cout << line << '\n' << std::flush)) {
        throw Error({}, "standard output cannot be written");
    }
}

void printError(std::string_view message)
{
    std::cerr << "apnscope: " << printable(message) << '\n';
}

std::string printable(std::string_view text)
{
    std::string result(text);
    std::ranges::replace_if(result, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '?');
    return result;
}

Console::Console()
    : m_terminal(isatty(STDERR_FILENO) != 0)
{
}

Console::~Console()
{
    breakLine();
}

Job Console::job()
{
    return {.stop = stopOnSignals(),
            .onProgress = [this](const Progress& progress) { show(progress); },
            .onNotice =
                [this](const std::string& notice) {
                    breakLine();
                    std::cerr << printable(notice) << '\n';
                }};
}

void Console::show(const Progress& progress)
{
    const Clock::time_point now = Clock::now();
    const bool finished = progress.done >= progress.total;
    if (progress.stage != m_stage) {
        breakLine();
        m_stage = progress.stage;
        m_stageStart = now;
        m_bar = std::make_unique<indicators::ProgressBar>(indicators::option::BarWidth{20},
                                                          indicators::option::PrefixText{m_stage + " "},
                                                          indicators::option::Stream{std::cerr});
    } else if (!finished && now - m_lastShown < (m_terminal ? 100ms : 15s)) {
        return;
    }
    m_lastShown = now;

    const double share =
        finished ? 1 : static_cast<double>(progress.done) / static_cast<double>(progress.total);
    const double seconds = std::chrono::duration<double>(now - m_stageStart).count();
    const auto percent = static_cast<std::size_t>(100 * share);
    std::string status = std::format("{}%", percent);
    if (finished) {
        status += std::format(" in {:.0f} s", seconds);
    } else if (seconds >= 1 && share > 0) {
        status += std::format(", {:.0f} s left", seconds * (1 - share) / share);
    }
    if (m_terminal) {
        m_bar->set_option(indicators::option::PostfixText{status});
        m_bar->set_progress(percent);
        m_lineOpen = !finished;
    } else {
        std::cerr << m_stage << ": " << status << '\n';
    }
}

void Console::breakLine()
{
    if (std::exchange(m_lineOpen, false)) {
        std::cerr << '\n';
    }
}

} // namespace apn
