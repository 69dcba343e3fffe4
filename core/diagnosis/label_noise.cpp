#include "core/diagnosis/label_noise.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace apn {
namespace {

/// By golden sections, for a function with one peak.
double peakBetween(double low, double high, const auto& function)
{
    constexpr double part = 2 - std::numbers::phi;
    double best = low + (part * (high - low));
    double highest = function(best);
    for (int step = 0; step < 10; ++step) {
        const double next = low + high - best;
        double loser = next;
        if (const double value = function(next); value > highest) {
            loser = best;
            best = next;
            highest = value;
        }
        (loser < best ? low : high) = loser;
    }
    return best;
}

} // namespace

TrueClassChances LabelNoise::likelihoods(const LikelyClasses& row, const Trust& trust)
{
    TrueClassChances values{};
    std::ranges::transform(row.entries, values.begin(), [&](const LikelyClasses::Entry& entry) {
        const double ofRows = (trust[0] * entry.fit) + (trust[1] * entry.company);
        return entry.share > 0 ? (ofRows * (row.hasVote ? trust[2] : 1)) + (trust[3] * entry.vote)
                               : -HUGE_VAL;
    });
    // Few classmates say little of what the class looks like, and none say nothing.
    const auto classmates = static_cast<double>(row.classmates);
    values[0] = std::lerp(*std::max_element(values.begin() + 1, values.end()), values[0],
                          classmates / (classmates + 1));
    const double highest = std::ranges::max(values);
    std::ranges::transform(values, values.begin(), [&](double value) { return std::exp(value - highest); });
    return values;
}

TrueClassChances LabelNoise::expected(const LikelyClasses& row, const TrueClassChances* added) const
{
    // It takes about this many wrong labels in a class to outweigh the belief that they fall at random.
    constexpr double priorWrong = 3;
    const auto label = static_cast<std::size_t>(row.entries[0].index);
    TrueClassChances prior{};
    for (std::size_t place = 0; place < prior.size(); ++place) {
        const LikelyClasses::Entry& entry = row.entries[place];
        prior[place] = priorWrong * (place == 0 ? (1 - m_wrongShare) / m_wrongShare
                                                : entry.share / (1.0 - row.entries[0].share));
        if (label < m_trueCounts.size()) {
            if (const auto found = m_trueCounts[label].find(entry.index);
                found != m_trueCounts[label].end()) {
                prior[place] += std::max(0.0, found->second - (added != nullptr ? (*added)[place] : 0));
            }
        }
    }
    return prior;
}

TrueClassChances LabelNoise::chancesGiven(const LikelyClasses& row, const TrueClassChances& prior) const
{
    TrueClassChances chances = likelihoods(row, m_trust);
    std::ranges::transform(chances, prior, chances.begin(), std::multiplies());
    const double sum = std::accumulate(chances.begin(), chances.end(), 0.0);
    std::ranges::transform(chances, chances.begin(), [&](double chance) { return chance / sum; });
    return chances;
}

void LabelNoise::fitTrust(std::span<const LikelyClasses> rows, std::span<const TrueClassChances> priors)
{
    for (std::size_t weight = 0; weight < m_trust.size(); ++weight) {
        // The log chance of the given labels, with a pull to the usual weight that decides among few rows.
        const auto merit = [&](double logFactor) {
            Trust trust = m_trust;
            trust[weight] = usualTrust[weight] * std::exp(logFactor);
            double sum = -logFactor * logFactor / 2;
            for (std::size_t row = 0; row < rows.size(); ++row) {
                if (rows[row].classmates == 0 || (weight > 1 && !rows[row].hasVote)) {
                    continue;
                }
                const TrueClassChances values = likelihoods(rows[row], trust);
                const double ofAnyLabel = std::inner_product(
                    values.begin(), values.end(), rows[row].entries.begin(), 0.0, std::plus(),
                    [](double value, const auto& entry) { return value * entry.share; });
                sum += std::log(std::inner_product(values.begin(), values.end(), priors[row].begin(), 0.0) /
                                ofAnyLabel);
            }
            return sum;
        };
        m_trust[weight] = usualTrust[weight] * std::exp(peakBetween(-3, 3, merit));
    }
}

void LabelNoise::count(std::span<const LikelyClasses> rows, std::span<const TrueClassChances> chances)
{
    m_trueCounts.clear();
    // As if there were 20 more rows with one wrong, since a few rows say little.
    double wrong = 1;
    double judged = 20;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const auto label = static_cast<std::size_t>(rows[row].entries[0].index);
        m_trueCounts.resize(std::max(m_trueCounts.size(), label + 1));
        for (std::size_t place = 0; place <= LikelyClasses::rivals; ++place) {
            if (rows[row].entries[place].share > 0) {
                m_trueCounts[label][rows[row].entries[place].index] += chances[row][place];
            }
        }
        wrong += rows[row].classmates == 0 ? 0 : 1 - chances[row][0];
        judged += rows[row].classmates == 0 ? 0 : 1;
    }
    // Below this range, labels that went to a similar class would be taken for the classes' overlap. Above
    // it, nothing would say which class is which.
    m_wrongShare = std::clamp(wrong / judged, 0.05, 0.45);
}

std::vector<TrueClassChances> LabelNoise::learn(std::span<const LikelyClasses> rows, const Job& job)
{
    m_trueCounts.clear();
    std::vector<TrueClassChances> priors(rows.size());
    std::vector<TrueClassChances> chances(rows.size());
    for (int round = 0; round < 12; ++round) {
        job.throwIfStopped();
        for (std::size_t row = 0; row < rows.size(); ++row) {
            priors[row] = expected(rows[row], &chances[row]);
        }
        if (round % 4 == 0) {
            fitTrust(rows, priors);
        }
        for (std::size_t row = 0; row < rows.size(); ++row) {
            chances[row] = chancesGiven(rows[row], priors[row]);
        }
        count(rows, chances);
    }
    return chances;
}

} // namespace apn
