#pragma once

#include "core/network/graph/device.h"

#include <cstddef>

namespace apn {

/// How a dataset is fed to the network.
struct ScoringPace
{
    std::size_t batchSize = 4;
    std::size_t decoders = 1; ///< threads, each of which holds a whole photograph

    static std::size_t gpusOf(const Device& device) { return static_cast<std::size_t>(device.spareGpus) + 1; }

    /// Batches that are long enough to keep every core, or every GPU, busy.
    static ScoringPace fastest(const Device& device)
    {
        const auto threads = static_cast<std::size_t>(threadsOf(device));
        return {.batchSize = device.cudaIndex ? 512 * gpusOf(device) : 8 * threads, .decoders = threads};
    }

    /// For the window, where the image that the user selects waits for the batch in progress.
    static ScoringPace interruptible(const Device& device)
    {
        const auto threads = static_cast<std::size_t>(threadsOf(device));
        return {.batchSize = device.cudaIndex ? 64 * gpusOf(device) : threads, .decoders = (threads + 1) / 2};
    }
};

} // namespace apn
