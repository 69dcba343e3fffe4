#pragma once

#include "core/base/job.h"
#include "core/sets/analysis.h"

// The points that plots draw and that their data files hold.

namespace apn {

/// A confidence and the share of the set at or below it. Every image is a step up to a thousand of them; more
/// would not show.
std::vector<Point> cdfSteps(const ScoreDistribution& set);

struct HistogramBin
{
    ValueRange range; ///< [low, high), and closed in the last bin
    double share = 0;
};

/// Forty equal bins over the range.
std::vector<HistogramBin> histogram(const ScoreDistribution& set, ValueRange range);

/// The range, widened in steps of 0.05 until it holds the confidence.
ValueRange widened(ValueRange range, double confidence);

enum class CurveKind : std::uint8_t { Roc, PrecisionRecall, RiskCoverage };

/// What happens as the threshold falls. In-distribution is the positive class.
struct ThresholdCurve
{
    std::string name;
    std::shared_ptr<const Analysis> analysis;
    CurveKind kind = CurveKind::Roc;
    std::size_t oodSet = 0;     ///< unused for risk against coverage
    std::optional<Score> score; ///< where it is one of several scores' curves

    /// Falling. Up to a thousand a set, every confidence is one.
    std::vector<double> thresholds() const;
    /// False and true positive rate, recall and precision, or coverage and risk.
    Point at(double threshold) const;
};

/// One for each OOD set, or one for the labelled images; none that lacks its images.
std::vector<ThresholdCurve> curvesOf(const std::shared_ptr<const Analysis>& analysis, CurveKind kind);

/// One for each of the compared scores that the analysis has, against one OOD set or else all of them pooled.
/// Throws Cancelled.
std::vector<ThresholdCurve> scoreCurves(const Analysis& analysis, CurveKind kind,
                                        std::optional<std::size_t> oodSet = std::nullopt,
                                        const Job& job = {});

} // namespace apn
