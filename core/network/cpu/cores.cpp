#include "core/network/cpu/cores.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <span>
#include <sys/mman.h>

namespace apn::cpu {
namespace {

/// An exception must not leave one of OpenMP's threads.
class Failure
{
public:
    void attempt(const std::function<void(std::int64_t)>& task, std::int64_t index)
    {
        try {
            task(index);
        } catch (...) {
            const std::scoped_lock lock(m_mutex);
            m_error = std::current_exception();
        }
    }

    void rethrow() const
    {
        if (m_error) {
            std::rethrow_exception(m_error);
        }
    }

private:
    std::mutex m_mutex;
    std::exception_ptr m_error;
};

} // namespace

// OpenMP's threads are LibTorch's too, so the two never compete for the cores.
void Cores::forEach(std::int64_t count, const std::function<void(std::int64_t)>& task) const
{
    if (threads == 1) {
        for (std::int64_t index = 0; index < count; ++index) {
            task(index);
        }
        return;
    }
    Failure failure;
#pragma omp parallel for num_threads(threads) schedule(static)
    for (std::int64_t index = 0; index < count; ++index) {
        failure.attempt(task, index);
    }
    failure.rethrow();
}

void Cores::forEachLong(std::int64_t count, const std::function<void(std::int64_t)>& task) const
{
    Failure failure;
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (std::int64_t index = 0; index < count; ++index) {
        failure.attempt(task, index);
    }
    failure.rethrow();
}

void Cores::forEachImage(std::int64_t count,
                         const std::function<void(const Cores&, std::int64_t)>& task) const
{
    // With an image to each core, its activations stay in that core's cache and no thread waits for another.
    const std::int64_t over = count % threads;
    const std::int64_t apart = count - (2 * over <= threads ? over : 0);
    forEachLong(apart, [&](std::int64_t image) { task({.kernels = kernels}, image); });
    for (std::int64_t image = apart; image < count; ++image) {
        task(*this, image);
    }
}

float* Arena::take(std::int64_t count)
{
    constexpr std::int64_t chunkCount = std::int64_t{8} << 20;
    const std::int64_t rounded = (count + widestVector - 1) / widestVector * widestVector;
    if (rounded > m_left) {
        const std::int64_t size = std::max(rounded, chunkCount);
        const std::size_t bytes = size * sizeof(float);
        void* chunk = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (chunk == MAP_FAILED) {
            throw std::bad_alloc();
        }
        m_chunks.emplace_back(chunk, [bytes](void* memory) { munmap(memory, bytes); });
        madvise(chunk, bytes, MADV_HUGEPAGE);
        m_next = static_cast<float*>(chunk);
        m_left = size;
    }
    m_left -= rounded;
    m_next += rounded;
    return m_next - rounded;
}

float* scratch(Use use, std::int64_t count)
{
    thread_local Arena arena;
    thread_local std::array<std::span<float>, static_cast<std::size_t>(Use::Count)> buffers;
    std::span<float>& buffer = buffers.at(static_cast<std::size_t>(use));
    if (std::ssize(buffer) < count) {
        buffer = {arena.take(count), static_cast<std::size_t>(count)};
    }
    return buffer.data();
}

} // namespace apn::cpu
