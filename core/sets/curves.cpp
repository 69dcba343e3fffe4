#include "core/sets/curves.h"

#include "core/sets/score_comparison.h"
#include "core/stats/separation.h"

#include <algorithm>
#include <cmath>

namespace apn {
namespace {

constexpr std::size_t mostPoints = 1000;

void addThresholds(std::span<const double> ascending, std::vector<double>& thresholds)
{
    const std::size_t count = std::min(mostPoints, ascending.size());
    for (std::size_t step = 0; step < count; ++step) {
        thresholds.push_back(ascending[step * ascending.size() / count]);
    }
}

} // namespace

std::vector<Point> cdfSteps(const ScoreDistribution& set)
{
    const std::span<const double> values = set.ascending();
    const std::size_t count = std::min(values.size(), mostPoints);
    std::vector<Point> steps;
    for (std::size_t step = 1; step <= count; ++step) {
        const double confidence = values[(step * values.size() / count) - 1];
        const auto atOrBelow = std::ranges::upper_bound(values, confidence) - values.begin();
        if (steps.empty() || steps.back().x != confidence) {
            steps.push_back(
                {.x = confidence, .y = static_cast<double>(atOrBelow) / static_cast<double>(values.size())});
        }
    }
    return steps;
}

std::vector<HistogramBin> histogram(const ScoreDistribution& set, ValueRange range)
{
    constexpr int count = 40;
    std::vector<HistogramBin> bins;
    bins.reserve(count);
    for (int bin = 0; bin < count; ++bin) {
        const double low = std::lerp(range.low, range.high, static_cast<double>(bin) / count);
        const double high = std::lerp(range.low, range.high, static_cast<double>(bin + 1) / count);
        const double end = bin + 1 == count ? std::nextafter(high, high + 1) : high;
        bins.push_back(
            {.range = {.low = low, .high = high}, .share = set.rejectedShare(end) - set.rejectedShare(low)});
    }
    return bins;
}

ValueRange widened(ValueRange range, double confidence)
{
    constexpr double steps = 20;
    return range.united(
        {.low = std::floor(confidence * steps) / steps, .high = std::ceil(confidence * steps) / steps});
}

std::vector<double> ThresholdCurve::thresholds() const
{
    std::vector<double> values;
    if (kind == CurveKind::RiskCoverage) {
        addThresholds(analysis->all.ascending(), values);
    } else {
        addThresholds(analysis->inDistribution.ascending(), values);
        addThresholds(analysis->ood[oodSet].scores.ascending(), values);
    }
    std::ranges::sort(values, std::greater());
    values.erase(std::ranges::unique(values).begin(), values.end());
    return values;
}

Point ThresholdCurve::at(double threshold) const
{
    if (kind == CurveKind::RiskCoverage) {
        const std::span<const double> confidences = analysis->all.ascending();
        const auto accepted =
            static_cast<std::size_t>(confidences.end() - std::ranges::lower_bound(confidences, threshold));
        return {.x = static_cast<double>(accepted) / static_cast<double>(confidences.size()),
                .y = accepted == 0 ? 0 : analysis->all.risk(accepted)};
    }
    const VerdictCounts counts =
        verdictCounts(analysis->inDistribution, analysis->ood[oodSet].scores, threshold);
    const double recall = 1 - counts.falseRejection();
    return kind == CurveKind::Roc ? Point{.x = counts.falseAcceptance(), .y = recall}
                                  : Point{.x = recall, .y = counts.precision()};
}

std::vector<ThresholdCurve> curvesOf(const std::shared_ptr<const Analysis>& analysis, CurveKind kind)
{
    std::vector<ThresholdCurve> curves;
    if (kind == CurveKind::RiskCoverage && analysis->all.size() > 0) {
        curves.push_back({.name = analysis->inName, .analysis = analysis, .kind = kind});
    }
    for (std::size_t set = 0; kind != CurveKind::RiskCoverage && set < analysis->ood.size(); ++set) {
        if (analysis->ood[set].scores.size() > 0 && analysis->inDistribution.size() > 0) {
            curves.push_back(
                {.name = analysis->ood[set].name, .analysis = analysis, .kind = kind, .oodSet = set});
        }
    }
    return curves;
}

std::vector<ThresholdCurve> scoreCurves(const Analysis& analysis, CurveKind kind,
                                        std::optional<std::size_t> oodSet, const Job& job)
{
    std::vector<ThresholdCurve> curves;
    for (const Score score : comparedScores()) {
        job.throwIfStopped();
        if (!analysis.ranking->has(score)) {
            continue;
        }
        Analysis ranked = rankedBy(analysis, score);
        std::vector<double> outside;
        for (std::size_t set = 0; set < ranked.ood.size(); ++set) {
            if (oodSet.value_or(set) == set) {
                std::ranges::copy(ranked.ood[set].scores.ascending(), std::back_inserter(outside));
            }
        }
        ranked.ood = {{.scores = ScoreDistribution(std::move(outside))}};
        for (ThresholdCurve& curve : curvesOf(std::make_shared<const Analysis>(std::move(ranked)), kind)) {
            curve.name = infoOf(score).name;
            curve.score = score;
            curves.push_back(std::move(curve));
        }
    }
    return curves;
}

} // namespace apn
