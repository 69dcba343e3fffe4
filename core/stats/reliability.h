#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace apn {

/// A labelled image's confidence (0 to 1), and whether its predicted class was right.
struct Outcome
{
    double confidence = 0;
    bool correct = false;

    bool operator==(const Outcome&) const = default;
};

/// How confidences are cut into bins (lo, hi], with 0 in the first.
struct Binning
{
    std::size_t count = 10;
    /// Bin i of M ends at the ceil(i·n/M)-th smallest confidence, so equal values stay together. Otherwise at
    /// i/M.
    bool equalCount = false;
    bool wholeRange = false; ///< a diagram's bins divide 0 to 1, however narrow the confidences' range is

    bool operator==(const Binning&) const = default;
};

struct ReliabilityBin
{
    double low = 0;
    double high = 0;
    std::size_t count = 0;
    double meanConfidence = 0;
    double accuracy = 0;
};

/// All zero without images.
struct Reliability
{
    std::vector<ReliabilityBin> bins; ///< those that are not empty
    std::size_t count = 0;
    double accuracy = 0;
    double ece = 0;                  ///< the gaps between accuracy and confidence, weighted by count
    double meanGap = 0;              ///< unweighted: with equal-count bins, the ACE
    double mce = 0;                  ///< the largest gap
    std::size_t mceCount = 0;        ///< the images in that bin
    std::optional<double> eceOfBins; ///< of a diagram whose bins are narrower than those that gave `ece`
};

class RankedOutcomes;

/// The diagrams of several series, for one plot. Their figures are those of reliability(). But where the
/// confidences lie close together, bins of equal width are narrower, so that about `count` of them are in
/// use.
std::vector<Reliability> diagramsOf(std::span<const RankedOutcomes* const> series, Binning binning,
                                    double tau = 0);

/// Outcomes in order of confidence, with running sums, so that a reliability diagram at any τ takes a few
/// binary searches.
class RankedOutcomes
{
public:
    void reserve(std::size_t count);

    /// Its confidence must be no lower than the last one's.
    void append(Outcome outcome)
    {
        m_confidences.push_back(outcome.confidence);
        m_confidenceSums.push_back(m_confidenceSums.back() + outcome.confidence);
        m_correctCounts.push_back(m_correctCounts.back() + (outcome.correct ? 1 : 0));
    }
    /// Keeps the memory.
    void clear();

    std::size_t size() const { return m_confidences.size(); }
    std::span<const double> ascending() const { return m_confidences; }

    Outcome at(std::size_t place) const
    {
        return {.confidence = m_confidences[place],
                .correct = m_correctCounts[place + 1] > m_correctCounts[place]};
    }

    /// Of the outcomes that τ accepts.
    Reliability reliability(Binning binning = {}, double tau = 0) const;

    /// The share that is wrong among the `count` most confident. Where that cuts through equal confidences,
    /// it is the mean over their orders.
    double risk(std::size_t count) const;
    /// The mean of risk() over every count. There must be an outcome.
    double aurc() const;
    /// The chance that a right outcome is more confident than a wrong one, with ties as one half. Nothing
    /// unless there are both.
    std::optional<double> errorAuroc() const;
    /// The mean squared difference between confidence and outcome. There must be an outcome.
    double brier() const;

private:
    /// The wrong ones from place `first` up to, and not including, `end`.
    double errorsBetween(std::size_t first, std::size_t end) const;
    /// risk(), given the places of the run of equal confidences that the cut falls in.
    double riskWithin(std::size_t count, std::size_t tiesFirst, std::size_t tiesEnd) const;

    std::vector<double> m_confidences;
    std::vector<double> m_confidenceSums{0};
    std::vector<std::uint32_t> m_correctCounts{0};
};

} // namespace apn
