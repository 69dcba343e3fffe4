#pragma once

#include "core/stats/metrics.h"
#include "core/stats/reliability.h"

namespace apn {

// The 95% intervals that follow from counts alone. A bootstrap cannot see the noise of a share that came out
// as 0 or 1, nor the bias of a calibration error. docs/method.md has the formulas.

inline constexpr double deviationsFor95 = 1.96;

/// Wilson's interval of a share of `count` images, which is not 0.
ValueRange shareInterval(double share, std::size_t count);

/// What chance does to a weighted mean of bins' gaps between accuracy and confidence. Each gap is an absolute
/// value, so noise raises it.
class GapNoise
{
public:
    /// `weight` is shared among the bins by their counts, as in the ECE.
    void addByCount(const Reliability& reliability, double weight = 1);
    /// The same in equal shares, as in the ACE.
    void addEvenly(const Reliability& reliability, double weight = 1);

    /// Gives the measurement its bias and its interval.
    void describe(Measurement& measurement) const;

private:
    void add(const ReliabilityBin& bin, double weight);

    double m_bias = 0;
    double m_variance = 0;
};

/// Of the largest true gap among the bins that have images.
ValueRange largestGapInterval(const Reliability& reliability);

} // namespace apn
