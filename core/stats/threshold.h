#pragma once

#include <optional>
#include <span>
#include <vector>

namespace apn {

/// The verdict. A confidence equal to τ is accepted.
inline bool isOod(double confidence, double tau)
{
    return confidence < tau;
}

/// The confidences of a set of images, sorted once so that each question about a τ is a binary search.
class ScoreDistribution
{
public:
    ScoreDistribution() = default;
    explicit ScoreDistribution(std::vector<double> confidences);

    std::span<const double> ascending() const { return m_ascending; }
    std::size_t size() const { return m_ascending.size(); }

    std::size_t rejectedCount(double tau) const;
    /// 0 for an empty set.
    double rejectedShare(double tau) const;

    /// The floor(α(n+1))-th smallest confidence: a new image like these is rejected with a chance of at most
    /// α. Nothing if there are fewer than 1/α − 1 images.
    std::optional<double> thresholdFor(double falseRejection) const;

private:
    std::vector<double> m_ascending;
};

} // namespace apn
