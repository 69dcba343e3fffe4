#pragma once

#include "core/explain/classifier.h"

#include <list>

namespace apn {

/// Copies of one network, each on a device of its own, which share the batches of a dataset. Make it and use
/// it on one thread.
class Replicas
{
public:
    /// A further copy. It is opened, run and closed on a thread of its own, and only once a batch needs it.
    struct Spare
    {
        std::function<BatchRunner()> open;
        /// On the caller's thread, if opening or running it has thrown. The others then do its work, for
        /// good.
        std::function<void(const std::string& cause)> onFailure;
    };

    /// `first` runs on the caller's thread.
    Replicas(BatchRunner first, std::vector<Spare> spares);
    ~Replicas();
    Replicas(const Replicas&) = delete;
    Replicas& operator=(const Replicas&) = delete;
    Replicas(Replicas&&) = delete;
    Replicas& operator=(Replicas&&) = delete;

    /// An output for each crop, in order. Only many crops' peaks are shared: their parts go to whichever copy
    /// is free. It throws what the first copy does, and no copy is at work once it has ended.
    std::vector<ClassifierOutput> run(std::span<const RgbImage> crops, Detail detail);

    /// Fewer images would leave a GPU waiting for its next layer.
    static constexpr std::size_t leastPart = 32;

private:
    class Worker;

    BatchRunner m_first;
    std::list<std::unique_ptr<Worker>> m_workers;
};

} // namespace apn
