#pragma once

#include "core/pipeline/files/file_io.h"
#include "ui/exporting/export_spec.h"

// The words that stand for enumerations' values in workspaces and on the command line. Saved files hold them,
// so none may change.

namespace apn {

/// In the order of the enumeration, with spaces between.
// clang-format off
constexpr const char* wordList(OutcomeChoice /*tag*/) { return "any right wrong unreadable"; }
constexpr const char* wordList(VerdictChoice /*tag*/) { return "any accepted rejected near"; }
constexpr const char* wordList(FamiliarityChoice /*tag*/) { return "any seen unseen"; }
constexpr const char* wordList(SplitChoice /*tag*/) { return "any train test"; }
constexpr const char* wordList(RoleChoice /*tag*/) { return "any in ood"; }
constexpr const char* wordList(SeriesChoice /*tag*/) { return "inputs pooled seen"; }
constexpr const char* wordList(ColourMap /*tag*/) { return "viridis inferno magma cividis turbo"; }
constexpr const char* wordList(Interpolation /*tag*/) { return "smooth raw"; }
constexpr const char* wordList(HeatmapScale /*tag*/) { return "shared per-map"; }
// clang-format on
constexpr const char* wordList(SortKey /*tag*/)
{
    return "name confidence outcome true_class predicted_class top_attribute split set tags";
}
constexpr const char* wordList(LegendPlace /*tag*/)
{
    return "auto top-left top-right bottom-left bottom-right above below none";
}
constexpr const char* wordList(ExportKind /*tag*/)
{
    return "explanation gallery reliability cdf histogram roc precision-recall risk-coverage "
           "attributes contributions metrics accuracy calibration ood classes scores recalibration "
           "prototypes "
           "comparison disagreements";
}

template <typename Enumeration>
QStringList wordsOf()
{
    return QString::fromLatin1(wordList(Enumeration())).split(u' ');
}

template <>
inline QStringList wordsOf<Score>()
{
    QStringList words;
    for (const Score score : allScores()) {
        words.append(QString::fromLatin1(infoOf(score).key));
    }
    return words;
}

template <typename Enumeration>
QString wordFor(Enumeration value)
{
    return wordsOf<Enumeration>().at(static_cast<qsizetype>(value));
}

/// In any letter case. Throws Error for another word.
template <typename Enumeration>
Enumeration valueOf(const QString& word)
{
    const QStringList words = wordsOf<Enumeration>();
    const qsizetype index = words.indexOf(word, 0, Qt::CaseInsensitive);
    if (index < 0) {
        throw fileError({}, QStringLiteral("\"%1\" is not one of %2").arg(word, words.join(u", ")));
    }
    return static_cast<Enumeration>(index);
}

} // namespace apn
