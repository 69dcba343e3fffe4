#pragma once

#include "core/base/job.h"
#include "core/scoring/close_calls.h"

namespace apn {

/// Scores batches with fewer bits, and their close calls again in float32. Where the classifier has no fewer
/// bits, or they fail their check, it says so and goes on without them.
class Estimator
{
public:
    /// The arguments must outlive it.
    Estimator(const Model& model, const BatchRunner& classifier, const Job& job);

    /// As runLooks() with Detail::Peaks.
    void run(std::span<Look> looks, std::span<const RgbImage> centres, const Recrop& recrop,
             std::size_t threads);
    /// Says how many images were computed again.
    void report() const;

private:
    const Model* m_model;
    const BatchRunner* m_classifier;
    const Job* m_job;
    CloseCalls m_closeCalls;
    Detail m_detail = Detail::Estimates;
    bool m_hasEstimated = false;
};

} // namespace apn
