#pragma once

#include <cstddef>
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

/// The means are 0 in an empty bin.
struct ReliabilityBin
{
    double low = 0;
    double high = 0;
    std::size_t count = 0;
    double meanConfidence = 0;
    double accuracy = 0;
};

struct Reliability
{
    std::vector<ReliabilityBin> bins;
    std::size_t count = 0;
    double accuracy = 0; ///< 0 without images
    double ece = 0;      ///< Σ n_m/n · |accuracy_m − confidence_m|; 0 without images
};

inline constexpr std::size_t defaultBinCount = 10;

/// Which of `binCount` equal bins (lo, hi] holds a confidence. 0 goes into the first.
std::size_t binOf(double confidence, std::size_t binCount);

Reliability reliability(std::span<const Outcome> outcomes, std::size_t binCount = defaultBinCount);

} // namespace apn
