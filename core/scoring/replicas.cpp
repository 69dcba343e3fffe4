#include "core/scoring/replicas.h"

#include <algorithm>
#include <condition_variable>
#include <future>
#include <thread>
#include <utility>

namespace apn {

/// It keeps its thread, since LibTorch keeps cuDNN's plans for each thread.
class Replicas::Worker
{
public:
    explicit Worker(Spare spare)
        : m_spare(std::move(spare))
        , m_thread([this](const std::stop_token& stop) { serve(stop); })
    {
    }

    /// `work` must live until finish().
    void start(const std::function<void(const BatchRunner&)>& work)
    {
        const std::scoped_lock lock(m_mutex);
        m_task = Task([this, &work](BatchRunner& runner) {
            if (!runner) {
                runner = m_spare.open();
            }
            work(runner);
        });
        m_done = m_task.get_future();
        m_wake.notify_one();
    }

    void wait() const { m_done.wait(); }

    /// Whether it has worked.
    bool finish()
    {
        try {
            m_done.get();
            return true;
        } catch (const std::exception& error) {
            m_spare.onFailure(error.what());
            return false;
        }
    }

private:
    using Task = std::packaged_task<void(BatchRunner&)>;

    Task nextTask(const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        m_wake.wait(lock, stop, [this] { return m_task.valid(); });
        return std::exchange(m_task, {});
    }

    void serve(const std::stop_token& stop)
    {
        BatchRunner runner;
        for (Task task = nextTask(stop); task.valid(); task = nextTask(stop)) {
            task(runner);
        }
    }

    Spare m_spare;
    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    Task m_task;
    std::future<void> m_done;
    std::jthread m_thread;
};

Replicas::Replicas(BatchRunner first, std::vector<Spare> spares)
    : m_first(std::move(first))
{
    for (Spare& spare : spares) {
        m_workers.push_back(std::make_unique<Worker>(std::move(spare)));
    }
}

Replicas::~Replicas() = default;

std::vector<ClassifierOutput> Replicas::run(std::span<const RgbImage> crops, Detail detail)
{
    // Two parts for each copy let a fast card take over some of a slow one's share.
    const std::size_t count = std::min(2 * (m_workers.size() + 1), crops.size() / leastPart);
    if (m_workers.empty() || count < 2 || (detail != Detail::Peaks && detail != Detail::Estimates)) {
        return m_first(crops, detail);
    }
    const auto cropsOf = [&](std::size_t part) {
        return crops.first((part + 1) * crops.size() / count).subspan(part * crops.size() / count);
    };
    std::vector<std::vector<ClassifierOutput>> parts(count);
    std::atomic<std::size_t> next = 0;
    const std::function work = [&](const BatchRunner& runner) {
        for (std::size_t part = next++; part < count; part = next++) {
            parts[part] = runner(cropsOf(part), detail);
        }
    };
    for (const auto& worker : m_workers) {
        worker->start(work);
    }
    try {
        work(m_first);
    } catch (...) {
        next = count;
        std::ranges::for_each(m_workers, &Worker::wait);
        throw;
    }
    std::ranges::for_each(m_workers, &Worker::wait);
    m_workers.remove_if([](const auto& worker) { return !worker->finish(); });
    std::vector<ClassifierOutput> outputs;
    for (std::size_t part = 0; part < count; ++part) {
        if (parts[part].empty()) { // its copy has failed
            parts[part] = m_first(cropsOf(part), detail);
        }
        std::ranges::move(parts[part], std::back_inserter(outputs));
    }
    return outputs;
}

} // namespace apn
