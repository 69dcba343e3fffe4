#pragma once

#include "core/base/array.h"
#include "core/base/error.h"

#include <QTemporaryFile>

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace apn::fuzz {

inline void require(bool condition)
{
    if (!condition) {
        std::abort();
    }
}

/// A refusal is a right answer. Any other exception ends the process, which libFuzzer reports.
inline bool isAccepted(const auto& read)
{
    try {
        read();
        return true;
    } catch (const Error&) {
        return false;
    }
}

inline void requireConsistent(const Weights& weights)
{
    for (const auto& [name, array] : weights) {
        std::size_t count = 1;
        for (const std::int64_t length : array.shape) {
            count *= static_cast<std::size_t>(length);
        }
        require(count == array.values.size());
    }
}

/// For readers that take a path.
inline QString asFile(QByteArrayView bytes)
{
    static QTemporaryFile file;
    require((file.isOpen() || file.open()) && file.seek(0) &&
            file.write(bytes.data(), bytes.size()) == bytes.size() && file.resize(bytes.size()));
    return file.fileName();
}

} // namespace apn::fuzz
