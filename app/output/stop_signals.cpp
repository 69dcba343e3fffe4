#include "app/output/stop_signals.h"

#include <atomic>
#include <csignal>
#include <semaphore.h>
#include <thread>
#include <unistd.h>

namespace apn {
namespace {

std::atomic<int> received = 0;
sem_t arrival;

extern "C" void noteSignal(int number)
{
    constexpr unsigned mostSeconds = 25; // Slurm waits 30 before it kills
    received = number;
    alarm(mostSeconds);
    sem_post(&arrival);
}

std::stop_token watchSignals()
{
    const std::stop_source source;
    sem_init(&arrival, 0, 0);
    // A handler may do next to nothing, so a thread does the rest.
    std::thread([source] {
        while (sem_wait(&arrival) != 0) {
        }
        source.request_stop();
    }).detach();
    for (const int number : {SIGTERM, SIGINT, SIGHUP}) {
        struct sigaction action{};
        // nohup and a shell's background jobs ignore some, and that must stay so.
        if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = noteSignal;
            action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
            sigaction(number, &action, nullptr);
        }
    }
    return source.get_token();
}

} // namespace

std::stop_token stopOnSignals()
{
    static const std::stop_token token = watchSignals();
    return token;
}

int stoppingSignal()
{
    return received;
}

} // namespace apn
