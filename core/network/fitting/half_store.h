#pragma once

#include "core/network/graph/tensors.h"

#include <cstdio>
#include <memory>

namespace apn {

/// A long list of numbers in half precision. A short one is in memory. Otherwise it is in a file without a
/// name, which the system removes however the program ends. Its functions throw Error if that file fails.
class HalfStore
{
public:
    /// The file is in `folder`. If that is empty, there is none at any size.
    HalfStore(std::int64_t size, std::string folder);

    /// From the place `first` on. The values may be on any device, and of any precision.
    void write(std::int64_t first, const at::Tensor& values);
    /// Fills a contiguous tensor of half precision on the CPU.
    void read(std::int64_t first, const at::Tensor& into) const;

private:
    [[noreturn]] void fail() const;

    std::string m_folder;
    std::int64_t m_bytes;
    at::Tensor m_memory;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_file{nullptr, &std::fclose};
};

} // namespace apn
