#pragma once

#include "core/base/heatmap.h"

#include <compare>
#include <map>
#include <optional>
#include <string_view>

namespace apn {

enum class Metric : std::uint8_t {
    Accuracy,
    ClassAccuracy,
    ZeroShotAccuracy,
    HarmonicMean,
    Ece,
    SmoothEce,
    Mce,
    Ace,
    TopLabelSce,
    Sce,
    ClassWiseAce,
    ErrorAuroc,
    Aurc,
    FalseRejection,
    Auroc,
    AveragePrecision,
    AveragePrecisionOodPositive,
    FprAt95,
    FprAt95OodPositive,
    FalseAcceptance,
    DetectionAccuracy,
    BalancedDetectionAccuracy,
};

struct MetricInfo
{
    std::string_view key; ///< in JSON
    std::string_view name;
    std::string_view definition;
    bool isShare = false; ///< reads best as a percentage
};

const MetricInfo& infoOf(Metric metric);

/// The images that a value describes.
enum class Group : std::uint8_t { All, Seen, Unseen, Ood };

struct MetricKey
{
    Group group = Group::All;
    std::size_t oodSet = 0; ///< for Group::Ood, an index into Analysis::ood
    Metric metric = Metric::Accuracy;

    auto operator<=>(const MetricKey&) const = default;
};

struct Measurement
{
    double value = 0;
    std::optional<ValueRange> interval; ///< holds the true value in 95% of samples, and always holds `value`
    std::optional<double>
        bias; ///< of a calibration error with an interval: the most that noise adds on average
};

/// What the images cannot give is absent.
using Measurements = std::map<MetricKey, Measurement>;

} // namespace apn
