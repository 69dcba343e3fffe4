#pragma once

#include "core/stats/threshold.h"

// How well confidence tells in-distribution images from OOD ones. No set may be empty, except in
// VerdictCounts.

namespace apn {

/// In-distribution is the positive class, unless the name says otherwise.
struct Separation
{
    double auroc = 0;            ///< ties count one half
    double averagePrecision = 0; ///< the step-wise sum; equal scores enter together
    double averagePrecisionOodPositive = 0;
    double fprAt95 = 0;            ///< OOD accepted, at the highest τ that keeps 95% of in-distribution
    double fprAt95OodPositive = 0; ///< in-distribution rejected, at the lowest cut that catches 95% of OOD
};

Separation separation(const ScoreDistribution& inDistribution, const ScoreDistribution& ood);

/// The four outcomes of a τ. A rate of no images is 0.
struct VerdictCounts
{
    std::size_t inAccepted = 0;
    std::size_t inRejected = 0;
    std::size_t oodAccepted = 0;
    std::size_t oodRejected = 0;

    double falseRejection() const;
    double falseAcceptance() const;
    double accuracy() const;
    double balancedAccuracy() const { return 1 - ((falseRejection() + falseAcceptance()) / 2); }
    /// The share of accepted images that are in distribution; 1 if none is accepted.
    double precision() const;
};

VerdictCounts verdictCounts(const ScoreDistribution& inDistribution, const ScoreDistribution& ood,
                            double tau);

/// The τ with the best balanced accuracy, midway between the two confidences that it separates; the lowest of
/// equals.
double bestBalancedTau(const ScoreDistribution& inDistribution, const ScoreDistribution& ood);

} // namespace apn
