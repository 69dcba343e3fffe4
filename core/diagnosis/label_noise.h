#pragma once

#include "core/base/job.h"

#include <array>
#include <map>
#include <span>
#include <vector>

namespace apn {

/// The classes that a row may truly be of.
struct LikelyClasses
{
    struct Entry
    {
        std::int32_t index = -1; ///< of the class, or -1 for several
        float share = 0;         ///< of all labels. It is 0 in an entry that is not used
        float fit = 0;           ///< by heads that have not seen the row; higher is better
        float company = 0;       ///< the log of how much commoner it is among the row's neighbours
        float vote = 0;          ///< the classifier's log odds, for the class that it chose
    };
    static constexpr std::size_t rivals = 4;

    /// The label, its rivals, and then all other classes as one.
    std::array<Entry, rivals + 2> entries;
    bool hasVote = false;
    std::size_t classmates = 0; ///< the other rows with its label
};

/// The chance of each of the likely classes.
using TrueClassChances = std::array<double, LikelyClasses::rivals + 2>;

/// How many labels are wrong, which classes hide under each label, and how far to trust the evidence.
class LabelNoise
{
public:
    /// Goes on from the present estimate, by expectation maximisation. Gives the rows' chances.
    std::vector<TrueClassChances> learn(std::span<const LikelyClasses> rows, const Job& job);
    /// Of a row that it has not learned from.
    TrueClassChances chancesOf(const LikelyClasses& row) const
    {
        return chancesGiven(row, expected(row, nullptr));
    }
    /// The log likelihood that a unit of each is worth.
    float worthOfFit() const { return static_cast<float>(m_trust[0]); }
    float worthOfCompany() const { return static_cast<float>(m_trust[1]); }

private:
    /// The weights of a fit, of company, of those two beside a vote, which repeats some of them, and of a
    /// vote.
    using Trust = std::array<double, 4>;
    static constexpr Trust usualTrust{40, 0.3, 0.7, 0.3};

    static TrueClassChances likelihoods(const LikelyClasses& row, const Trust& trust);
    /// From the label alone. A row must not be evidence for itself, so what it has added is taken off.
    TrueClassChances expected(const LikelyClasses& row, const TrueClassChances* added) const;
    TrueClassChances chancesGiven(const LikelyClasses& row, const TrueClassChances& prior) const;
    void fitTrust(std::span<const LikelyClasses> rows, std::span<const TrueClassChances> priors);
    void count(std::span<const LikelyClasses> rows, std::span<const TrueClassChances> chances);

    Trust m_trust = usualTrust;
    double m_wrongShare = 0.1;
    /// For each label, the number of its rows that are truly of each class.
    std::vector<std::map<std::int32_t, double>> m_trueCounts;
};

} // namespace apn
