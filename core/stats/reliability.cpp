#include "core/stats/reliability.h"

#include "core/stats/binned_outcomes.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

/// Calls `visit(first, end)` for each run of equal confidences that has both right and wrong outcomes. Only
/// there does the order of ties matter. A resample is full of other runs, whose ends no processor foresees.
void forEachMixedTie(const RankedOutcomes& outcomes, const auto& visit)
{
    const std::span<const double> confidences = outcomes.ascending();
    for (std::size_t place = 1; place < confidences.size(); ++place) {
        const Outcome one = outcomes.at(place - 1);
        const Outcome other = outcomes.at(place);
        if (static_cast<int>(other.confidence <= one.confidence) >
            static_cast<int>(other.correct == one.correct)) {
            std::size_t first = place - 1;
            while (first > 0 && confidences[first - 1] == one.confidence) {
                --first;
            }
            while (place < confidences.size() && confidences[place] == one.confidence) {
                ++place;
            }
            visit(first, place);
        }
    }
}

} // namespace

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
    const auto sumsBefore = [this](std::vector<double>::const_iterator end) {
        const auto place = static_cast<std::size_t>(end - m_confidences.begin());
        return OutcomeSums{
            .count = place, .correct = m_correctCounts[place], .confidence = m_confidenceSums[place]};
    };
    return binOutcomes(
        binning, sumsBefore(std::ranges::lower_bound(m_confidences, tau)), sumsBefore(m_confidences.end()),
        [this](std::size_t place) { return m_confidences[place]; },
        [&](double confidence) { return sumsBefore(std::ranges::upper_bound(m_confidences, confidence)); });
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
    const auto riskFrom = [this](std::size_t place) {
        return errorsBetween(place, size()) / static_cast<double>(size() - place);
    };
    double sum = 0;
    for (std::size_t place = 0; place < size(); ++place) {
        sum += riskFrom(place);
    }
    forEachMixedTie(*this, [&](std::size_t first, std::size_t end) {
        for (std::size_t place = first; place < end; ++place) {
            sum += riskWithin(size() - place, first, end) - riskFrom(place);
        }
    });
    return sum / static_cast<double>(size());
}

std::optional<double> RankedOutcomes::errorAuroc() const
{
    // Of a right outcome and a wrong one before it.
    const auto pairsWithin = [this](std::size_t first, std::size_t end) {
        std::size_t count = 0;
        for (std::size_t place = first; place < end; ++place) {
            count += (m_correctCounts[place + 1] - m_correctCounts[place]) *
                     (place - first - (m_correctCounts[place] - m_correctCounts[first]));
        }
        return static_cast<double>(count);
    };
    double pairs = pairsWithin(0, size());
    forEachMixedTie(*this, [&](std::size_t first, std::size_t end) {
        pairs += ((m_correctCounts[end] - m_correctCounts[first]) * errorsBetween(first, end) / 2) -
                 pairsWithin(first, end);
    });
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
