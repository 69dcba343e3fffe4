#pragma once

#include "core/network/cpu/kernels.h"

#include <functional>
#include <memory>
#include <vector>

namespace apn::cpu {

/// What one image is computed with. Its result is the same to the bit on any number of threads.
struct Cores
{
    const Kernels* kernels = nullptr;
    int threads = 1;

    /// Calls `task` with 0 to count − 1, giving each thread a run of them. It rethrows what a task throws.
    void forEach(std::int64_t count, const std::function<void(std::int64_t)>& task) const;
    /// The same for long tasks, which go to whichever thread is free.
    void forEachLong(std::int64_t count, const std::function<void(std::int64_t)>& task) const;
    /// The same for a batch of images. Each gets the cores that it is to use.
    void forEachImage(std::int64_t count, const std::function<void(const Cores&, std::int64_t)>& task) const;
};

/// Hands out zeroed, aligned memory in huge pages where the system has them, since an image reads every
/// weight once. It is all freed together.
class Arena
{
public:
    float* take(std::int64_t count);

private:
    std::vector<std::shared_ptr<void>> m_chunks;
    float* m_next = nullptr;
    std::int64_t m_left = 0;
};

/// What a thread's working memory is used for.
enum class Use : std::uint8_t {
    Input,
    Trunk,
    OtherTrunk,
    Branch,
    OtherBranch,
    Patches,
    Products,
    Attention,
    Row,
    Words,
    Count
};

/// At least `count` values that belong to the calling thread, until it asks for the same use again.
float* scratch(Use use, std::int64_t count);

} // namespace apn::cpu
