#pragma once

#include "core/files/file_io.h"
#include "ui/exporting/export_spec.h"

#include <QCoreApplication>

#include <ranges>

// A table for each enumeration that users choose from. The order of an enumeration means nothing to a file, a
// command or a menu.

namespace apn {

template <typename Value>
struct Choice
{
    constexpr Choice(Value given, std::string_view word, const char* english = "")
        : value(given)
        , key(word.begin(), word.end())
        , text(english)
    {
    }

    QString label() const { return QCoreApplication::translate("Choice", text); }

    Value value;
    QLatin1StringView key; ///< in saved files and on the command line, so none may change
    const char* text;
};

template <typename Value>
inline constexpr auto choiceTable = nullptr;

static_assert(nearTau == 0.01, "A label below has it.");

template <>
inline constexpr auto choiceTable<OutcomeChoice> = std::to_array<Choice<OutcomeChoice>>(
    {{OutcomeChoice::Any, "any", QT_TRANSLATE_NOOP("Choice", "any")},
     {OutcomeChoice::Right, "right", QT_TRANSLATE_NOOP("Choice", "right")},
     {OutcomeChoice::Wrong, "wrong", QT_TRANSLATE_NOOP("Choice", "wrong")},
     {OutcomeChoice::Unreadable, "unreadable", QT_TRANSLATE_NOOP("Choice", "unreadable")}});

template <>
inline constexpr auto choiceTable<VerdictChoice> = std::to_array<Choice<VerdictChoice>>(
    {{VerdictChoice::Any, "any", QT_TRANSLATE_NOOP("Choice", "any")},
     {VerdictChoice::Accepted, "accepted", QT_TRANSLATE_NOOP("Choice", "accepted at τ")},
     {VerdictChoice::Rejected, "rejected", QT_TRANSLATE_NOOP("Choice", "rejected at τ")},
     {VerdictChoice::NearTau, "near", QT_TRANSLATE_NOOP("Choice", "within 0.01 of τ")}});

template <>
inline constexpr auto choiceTable<FamiliarityChoice> = std::to_array<Choice<FamiliarityChoice>>(
    {{FamiliarityChoice::Any, "any", QT_TRANSLATE_NOOP("Choice", "any")},
     {FamiliarityChoice::Seen, "seen", QT_TRANSLATE_NOOP("Choice", "seen classes")},
     {FamiliarityChoice::Unseen, "unseen", QT_TRANSLATE_NOOP("Choice", "unseen classes")}});

template <>
inline constexpr auto choiceTable<SplitChoice> = std::to_array<Choice<SplitChoice>>(
    {{SplitChoice::Any, "any", QT_TRANSLATE_NOOP("Choice", "training and test images")},
     {SplitChoice::Train, "train", QT_TRANSLATE_NOOP("Choice", "training images")},
     {SplitChoice::Test, "test", QT_TRANSLATE_NOOP("Choice", "test images")}});

template <>
inline constexpr auto choiceTable<RoleChoice> = std::to_array<Choice<RoleChoice>>(
    {{RoleChoice::Any, "any", QT_TRANSLATE_NOOP("Choice", "any")},
     {RoleChoice::InDistribution, "in", QT_TRANSLATE_NOOP("Choice", "in-distribution sets")},
     {RoleChoice::Ood, "ood", QT_TRANSLATE_NOOP("Choice", "OOD sets")}});

template <>
inline constexpr auto choiceTable<SeriesChoice> = std::to_array<Choice<SeriesChoice>>(
    {{SeriesChoice::Inputs, "inputs", QT_TRANSLATE_NOOP("Choice", "One for each set")},
     {SeriesChoice::Pooled, "pooled", QT_TRANSLATE_NOOP("Choice", "All sets pooled")},
     {SeriesChoice::Seen, "seen", QT_TRANSLATE_NOOP("Choice", "Seen and unseen")}});

template <>
inline constexpr auto choiceTable<ColourMap> = std::to_array<Choice<ColourMap>>(
    {{ColourMap::Spotlight, "spotlight", QT_TRANSLATE_NOOP("Choice", "Spotlight")},
     {ColourMap::Viridis, "viridis", QT_TRANSLATE_NOOP("Choice", "Viridis")},
     {ColourMap::Inferno, "inferno", QT_TRANSLATE_NOOP("Choice", "Inferno")},
     {ColourMap::Magma, "magma", QT_TRANSLATE_NOOP("Choice", "Magma")},
     {ColourMap::Cividis, "cividis", QT_TRANSLATE_NOOP("Choice", "Cividis")},
     {ColourMap::Turbo, "turbo", QT_TRANSLATE_NOOP("Choice", "Turbo")}});

template <>
inline constexpr auto choiceTable<Interpolation> = std::to_array<Choice<Interpolation>>(
    {{Interpolation::Smooth, "smooth", QT_TRANSLATE_NOOP("Choice", "Smooth")},
     {Interpolation::Cells, "raw", QT_TRANSLATE_NOOP("Choice", "Raw cells")}});

template <>
inline constexpr auto choiceTable<HeatmapScale> = std::to_array<Choice<HeatmapScale>>(
    {{HeatmapScale::Shared, "shared", QT_TRANSLATE_NOOP("Choice", "Shared scale")},
     {HeatmapScale::PerMap, "per-map", QT_TRANSLATE_NOOP("Choice", "Per-map scale")}});

template <>
inline constexpr auto choiceTable<SortKey> = std::to_array<Choice<SortKey>>(
    {{SortKey::Name, "name", QT_TRANSLATE_NOOP("Choice", "File")},
     {SortKey::Confidence, "confidence", QT_TRANSLATE_NOOP("Choice", "Confidence")},
     {SortKey::Outcome, "outcome", QT_TRANSLATE_NOOP("Choice", "Outcome")},
     {SortKey::TrueClass, "true_class", QT_TRANSLATE_NOOP("Choice", "True class")},
     {SortKey::PredictedClass, "predicted_class", QT_TRANSLATE_NOOP("Choice", "Predicted class")},
     {SortKey::TopAttribute, "top_attribute", QT_TRANSLATE_NOOP("Choice", "Top attribute")},
     {SortKey::Split, "split", QT_TRANSLATE_NOOP("Choice", "Split")},
     {SortKey::Set, "set", QT_TRANSLATE_NOOP("Choice", "Set")},
     {SortKey::Tags, "tags", QT_TRANSLATE_NOOP("Choice", "Tags")}});

template <>
inline constexpr auto choiceTable<CropChoice> =
    std::to_array<Choice<CropChoice>>({{CropChoice::Auto, "auto"}, {CropChoice::Centre, "centre"}});

template <>
inline constexpr auto choiceTable<DiagramStyle> = std::to_array<Choice<DiagramStyle>>(
    {{DiagramStyle::Bars, "bars", QT_TRANSLATE_NOOP("Choice", "Bars")},
     {DiagramStyle::Dots, "dots", QT_TRANSLATE_NOOP("Choice", "Dots, as in the paper")}});

template <>
inline constexpr auto choiceTable<LegendPlace> = std::to_array<Choice<LegendPlace>>(
    {{LegendPlace::Auto, "auto", QT_TRANSLATE_NOOP("Choice", "Automatic")},
     {LegendPlace::TopLeft, "top-left", QT_TRANSLATE_NOOP("Choice", "Top left")},
     {LegendPlace::TopRight, "top-right", QT_TRANSLATE_NOOP("Choice", "Top right")},
     {LegendPlace::BottomLeft, "bottom-left", QT_TRANSLATE_NOOP("Choice", "Bottom left")},
     {LegendPlace::BottomRight, "bottom-right", QT_TRANSLATE_NOOP("Choice", "Bottom right")},
     {LegendPlace::Above, "above", QT_TRANSLATE_NOOP("Choice", "Above")},
     {LegendPlace::Below, "below", QT_TRANSLATE_NOOP("Choice", "Below")},
     {LegendPlace::None, "none", QT_TRANSLATE_NOOP("Choice", "None")}});

template <>
inline constexpr auto choiceTable<MapColour> = std::to_array<Choice<MapColour>>(
    {{MapColour::Class, "class", QT_TRANSLATE_NOOP("Choice", "By class")},
     {MapColour::Confidence, "confidence", QT_TRANSLATE_NOOP("Choice", "By confidence")},
     {MapColour::Outcome, "outcome", QT_TRANSLATE_NOOP("Choice", "By outcome")},
     {MapColour::Set, "set", QT_TRANSLATE_NOOP("Choice", "By set")}});

template <>
inline constexpr auto choiceTable<ExportKind> = std::to_array<Choice<ExportKind>>(
    {{ExportKind::Explanation, "explanation"},
     {ExportKind::Gallery, "gallery"},
     {ExportKind::Map, "map"},
     {ExportKind::Confusion, "confusion"},
     {ExportKind::Reliability, "reliability", QT_TRANSLATE_NOOP("Choice", "Reliability")},
     {ExportKind::Cdf, "cdf", QT_TRANSLATE_NOOP("Choice", "CDF")},
     {ExportKind::Histogram, "histogram", QT_TRANSLATE_NOOP("Choice", "Histogram")},
     {ExportKind::Roc, "roc", QT_TRANSLATE_NOOP("Choice", "ROC")},
     {ExportKind::PrecisionRecall, "precision-recall", QT_TRANSLATE_NOOP("Choice", "Precision-recall")},
     {ExportKind::RiskCoverage, "risk-coverage", QT_TRANSLATE_NOOP("Choice", "Risk-coverage")},
     {ExportKind::Attributes, "attributes"},
     {ExportKind::Contributions, "contributions"},
     {ExportKind::Metrics, "metrics"},
     {ExportKind::Accuracy, "accuracy"},
     {ExportKind::Calibration, "calibration"},
     {ExportKind::Ood, "ood"},
     {ExportKind::Classes, "classes"},
     {ExportKind::Scores, "scores"},
     {ExportKind::Recalibration, "recalibration"},
     {ExportKind::Prototypes, "prototypes"},
     {ExportKind::Similar, "similar"},
     {ExportKind::Duplicates, "duplicates"},
     {ExportKind::Suspects, "suspects"},
     {ExportKind::WeakSpots, "weak-spots"},
     {ExportKind::Confusions, "confusions"},
     {ExportKind::Comparison, "comparison"},
     {ExportKind::Disagreements, "disagreements"}});

template <typename Value>
std::span<const Choice<Value>> choicesOf()
{
    return choiceTable<Value>;
}

template <>
inline std::span<const Choice<Score>> choicesOf()
{
    static const auto rows =
        allScores() | std::views::transform([](Score score) { return Choice(score, infoOf(score).key); });
    static const std::vector<Choice<Score>> table(rows.begin(), rows.end());
    return table;
}

template <typename Value>
const Choice<Value>& choiceOf(Value value)
{
    return *std::ranges::find(choicesOf<Value>(), value, &Choice<Value>::value);
}

template <typename Value>
QString wordFor(Value value)
{
    return choiceOf(value).key;
}

template <typename Value>
QStringList wordsOf()
{
    QStringList words;
    std::ranges::transform(choicesOf<Value>(), std::back_inserter(words), &Choice<Value>::key);
    return words;
}

/// In any letter case. Throws Error for another word.
template <typename Value>
Value valueOf(const QString& word)
{
    const QStringList words = wordsOf<Value>();
    const qsizetype index = words.indexOf(word, 0, Qt::CaseInsensitive);
    if (index < 0) {
        throw fileError({}, QStringLiteral("\"%1\" is not one of %2").arg(word, words.join(u", ")));
    }
    return choicesOf<Value>()[index].value;
}

} // namespace apn
