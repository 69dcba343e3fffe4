#include "core/stats/reliability.h"

#include <algorithm>
#include <cmath>

namespace apn {

void RankedOutcomes::reserve(std::size_t count)
{
    m_confidences.reserve(count);
    m_confidenceSums.reserve(count + 1);
    m_correctCounts.reserve(count + 1);
}

void RankedOutcomes::clear()
{
    m_confidences.clear();
    m_confidenceSums.resize(1);
    m_correctCounts.resize(1);
}

Reliability RankedOutcomes::reliability(Binning binning, double tau) const
{
    const auto start =
        static_cast<std::size_t>(std::ranges::lower_bound(m_confidences, tau) - m_confidences.begin());
    Reliability result{.count = size() - start};
    const auto total = static_cast<double>(result.count);
    double low = 0;
    for (std::size_t bin = 1, first = start; first < size(); ++bin) {
        // Confidences are compared with the edge, since multiplying one by the bin count can round it across.
        const double high = binning.equalCount
                                ? m_confidences[start + (((bin * result.count) - 1) / binning.count)]
                                : static_cast<double>(bin) / static_cast<double>(binning.count);
        const auto end =
            static_cast<std::size_t>(std::ranges::upper_bound(m_confidences, high) - m_confidences.begin());
        if (end > first) {
            const auto count = static_cast<double>(end - first);
            result.bins.push_back(
                {.low = low,
                 .high = high,
                 .count = end - first,
                 .meanConfidence = (m_confidenceSums[end] - m_confidenceSums[first]) / count,
                 .accuracy = (m_correctCounts[end] - m_correctCounts[first]) / count});
            first = end;
        }
        low = high;
    }
    for (const ReliabilityBin& bin : result.bins) {
        const double gap = std::abs(bin.accuracy - bin.meanConfidence);
        result.ece += gap * static_cast<double>(bin.count) / total;
        result.meanGap += gap / static_cast<double>(result.bins.size());
        if (gap > result.mce || result.mceCount == 0) {
            result.mce = gap;
            result.mceCount = bin.count;
        }
    }
    result.accuracy = result.count == 0 ? 0 : (m_correctCounts.back() - m_correctCounts[start]) / total;
    return result;
}

std::vector<Reliability> diagramsOf(std::span<const RankedOutcomes* const> series, Binning binning,
                                    double tau)
{
    double low = 1;
    double high = 0;
    for (const RankedOutcomes* outcomes : series) {
        if (outcomes->size() > 0 && outcomes->ascending().back() >= tau) {
            low = std::min(low, *std::ranges::lower_bound(outcomes->ascending(), tau));
            high = std::max(high, outcomes->ascending().back());
        }
    }
    Binning drawn = binning;
    for (const int parts : {2, 5, 10, 20, 50, 100}) {
        if (!binning.equalCount && !binning.wholeRange && (high - low) * parts <= 1) {
            drawn.count = binning.count * static_cast<std::size_t>(parts);
        }
    }
    std::vector<Reliability> diagrams;
    for (const RankedOutcomes* outcomes : series) {
        diagrams.push_back(outcomes->reliability(binning, tau));
        if (drawn != binning) {
            Reliability narrow = outcomes->reliability(drawn, tau);
            diagrams.back().bins = std::move(narrow.bins);
            diagrams.back().eceOfBins = narrow.ece;
        }
        if (binning.equalCount && !diagrams.back().bins.empty()) { // its bar need not reach down to 0
            diagrams.back().bins.front().low = std::max(0.0, std::nextafter(low, 0.0));
        }
    }
    return diagrams;
}

double RankedOutcomes::errorsBetween(std::size_t first, std::size_t end) const
{
    return static_cast<double>(end - first - (m_correctCounts[end] - m_correctCounts[first]));
}

double RankedOutcomes::riskWithin(std::size_t count, std::size_t tiesFirst, std::size_t tiesEnd) const
{
    const double shareOfTies =
        static_cast<double>(count - (size() - tiesEnd)) / static_cast<double>(tiesEnd - tiesFirst);
    return (errorsBetween(tiesEnd, size()) + (shareOfTies * errorsBetween(tiesFirst, tiesEnd))) /
           static_cast<double>(count);
}

double RankedOutcomes::risk(std::size_t count) const
{
    const auto ties = std::ranges::equal_range(m_confidences, m_confidences[size() - count]);
    return riskWithin(count, ties.begin() - m_confidences.begin(), ties.end() - m_confidences.begin());
}

double RankedOutcomes::aurc() const
{
    double sum = 0;
    for (std::size_t first = 0, end = 0; first < size(); first = end) {
        while (end < size() && m_confidences[end] == m_confidences[first]) {
            ++end;
        }
        for (std::size_t place = first; place < end; ++place) {
            sum += riskWithin(size() - place, first, end);
        }
    }
    return sum / static_cast<double>(size());
}

std::optional<double> RankedOutcomes::errorAuroc() const
{
    double pairs = 0;
    for (std::size_t first = 0, end = 0; first < size(); first = end) {
        while (end < size() && m_confidences[end] == m_confidences[first]) {
            ++end;
        }
        pairs += (m_correctCounts[end] - m_correctCounts[first]) *
                 (errorsBetween(0, first) + (errorsBetween(first, end) / 2));
    }
    const double all = m_correctCounts.back() * errorsBetween(0, size());
    return all > 0 ? std::optional(pairs / all) : std::nullopt;
}

double RankedOutcomes::brier() const
{
    double sum = 0;
    for (std::size_t place = 0; place < size(); ++place) {
        sum += std::pow(m_confidences[place] - (at(place).correct ? 1 : 0), 2);
    }
    return sum / static_cast<double>(size());
}

} // namespace apn
