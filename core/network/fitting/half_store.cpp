#include "core/network/fitting/half_store.h"

#include "core/base/error.h"

#include <ATen/ops/empty.h>

#include <cerrno>
#include <fcntl.h>
#include <system_error>
#include <unistd.h>

namespace apn {
namespace {

/// Repeats pread or pwrite until all of the tensor is done. Mapping the file would count it as our memory,
/// and would turn a full disk into a crash.
bool transferAll(const auto& transfer, std::FILE* file, std::int64_t first, const at::Tensor& halves)
{
    std::span bytes(static_cast<char*>(halves.data_ptr()), halves.nbytes());
    for (off_t offset = first * halves.element_size(); !bytes.empty();) {
        const ssize_t done = transfer(fileno(file), bytes.data(), bytes.size(), offset);
        if (done <= 0) {
            return false;
        }
        bytes = bytes.subspan(done);
        offset += done;
    }
    return true;
}

/// The descriptor of a file without a name that has room for the bytes, or else −1.
int scratchFile(const std::string& folder, off_t bytes)
{
    std::string path = folder + "/.features-XXXXXX";
    const int file = mkostemp(path.data(), O_CLOEXEC);
    if (file < 0) {
        return -1;
    }
    unlink(path.c_str());
    if (fallocate(file, 0, 0, bytes) != 0 && errno != EOPNOTSUPP) {
        const int cause = errno;
        close(file);
        errno = cause;
        return -1;
    }
    return file;
}

} // namespace

HalfStore::HalfStore(std::int64_t size, std::string folder)
    : m_folder(std::move(folder))
    , m_bytes(size * static_cast<std::int64_t>(sizeof(at::Half)))
{
    constexpr std::int64_t usualInMemory = std::int64_t{1} << 29;
    constexpr std::int64_t mostInMemory = std::int64_t{4} << 30; // where the folder will not take them
    if (m_bytes > usualInMemory && !m_folder.empty()) {
        if (const int file = scratchFile(m_folder, m_bytes); file >= 0) {
            m_file.reset(fdopen(file, "r+"));
            return;
        }
        if (m_bytes > mostInMemory) {
            fail();
        }
    }
    m_memory = at::empty({size}, at::kHalf);
}

void HalfStore::write(std::int64_t first, const at::Tensor& values)
{
    if (!m_file) {
        m_memory.narrow(0, first, values.numel()).view(values.sizes()).copy_(values);
    } else if (!transferAll(pwrite, m_file.get(), first, values.to(at::kCPU, at::kHalf).contiguous())) {
        fail();
    }
}

void HalfStore::read(std::int64_t first, const at::Tensor& into) const
{
    if (!m_file) {
        into.copy_(m_memory.narrow(0, first, into.numel()).view(into.sizes()));
    } else if (!transferAll(pread, m_file.get(), first, into)) {
        fail();
    }
}

void HalfStore::fail() const
{
    const std::string cause = std::generic_category().message(errno);
    throw Error(m_folder, "the images' features cannot be kept here (" + cause + ")",
                "Check that the folder is writable, and has room for " + std::to_string((m_bytes >> 30) + 1) +
                    " GiB.");
}

} // namespace apn
