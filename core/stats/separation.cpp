#include "core/stats/separation.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace apn {
namespace {

double share(std::size_t part, std::size_t whole)
{
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// Calls `visit(confidence, before, after)` for each distinct confidence from the lowest, with the counts at
/// a τ of that confidence and at one just above it.
template <typename Visit>
void forEachLevel(const ScoreDistribution& inDistribution, const ScoreDistribution& ood, Visit visit)
{
    constexpr double none = std::numeric_limits<double>::infinity();
    const std::span<const double> inside = inDistribution.ascending();
    const std::span<const double> outside = ood.ascending();
    VerdictCounts counts{.inAccepted = inside.size(), .oodAccepted = outside.size()};
    const auto nextInside = [&] { return counts.inAccepted > 0 ? inside[counts.inRejected] : none; };
    const auto nextOutside = [&] { return counts.oodAccepted > 0 ? outside[counts.oodRejected] : none; };
    while (counts.inAccepted + counts.oodAccepted > 0) {
        const VerdictCounts before = counts;
        const double level = std::min(nextInside(), nextOutside());
        for (; nextInside() == level; --counts.inAccepted) {
            ++counts.inRejected;
        }
        for (; nextOutside() == level; --counts.oodAccepted) {
            ++counts.oodRejected;
        }
        visit(level, before, counts);
    }
}

bool reaches95(std::size_t part, std::size_t whole)
{
    return 100 * part >= 95 * whole;
}

} // namespace

double VerdictCounts::falseRejection() const
{
    return share(inRejected, inAccepted + inRejected);
}

double VerdictCounts::falseAcceptance() const
{
    return share(oodAccepted, oodAccepted + oodRejected);
}

double VerdictCounts::accuracy() const
{
    return share(inAccepted + oodRejected, inAccepted + inRejected + oodAccepted + oodRejected);
}

double VerdictCounts::precision() const
{
    return 1 - share(oodAccepted, inAccepted + oodAccepted);
}

VerdictCounts verdictCounts(const ScoreDistribution& inDistribution, const ScoreDistribution& ood, double tau)
{
    const std::size_t inRejected = inDistribution.rejectedCount(tau);
    const std::size_t oodRejected = ood.rejectedCount(tau);
    return {.inAccepted = inDistribution.size() - inRejected,
            .inRejected = inRejected,
            .oodAccepted = ood.size() - oodRejected,
            .oodRejected = oodRejected};
}

Separation separation(const ScoreDistribution& inDistribution, const ScoreDistribution& ood)
{
    Separation result;
    forEachLevel(inDistribution, ood, [&](double, const VerdictCounts& before, const VerdictCounts& after) {
        const double inHere = share(after.inRejected - before.inRejected, inDistribution.size());
        const double oodHere = share(after.oodRejected - before.oodRejected, ood.size());
        result.auroc += inHere * share(before.oodRejected + after.oodRejected, 2 * ood.size());
        result.averagePrecision += inHere * before.precision();
        result.averagePrecisionOodPositive +=
            oodHere * share(after.oodRejected, after.oodRejected + after.inRejected);
        if (reaches95(before.inAccepted, inDistribution.size())) {
            result.fprAt95 = before.falseAcceptance();
        }
        if (!reaches95(before.oodRejected, ood.size())) {
            result.fprAt95OodPositive = after.falseRejection();
        }
    });
    return result;
}

double bestBalancedTau(const ScoreDistribution& inDistribution, const ScoreDistribution& ood)
{
    double best = -1;
    double tau = 0;
    std::optional<double> previous;
    forEachLevel(inDistribution, ood, [&](double level, const VerdictCounts& before, const VerdictCounts&) {
        if (constexpr double rounding = 1e-12; before.balancedAccuracy() > best + rounding) {
            best = before.balancedAccuracy();
            tau = std::midpoint(level, previous.value_or(level));
        }
        previous = level;
    });
    return tau;
}

} // namespace apn
