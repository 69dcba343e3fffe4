#pragma once

#include "core/files/table_reader.h"
#include "core/predictions/column_mapping.h"

#include <QSet>

// What the tools that write predictions call their columns.

namespace apn {

/// A title's letters and digits in lower case, so that "True Label", true_label and trueLabel are one name.
/// A unit, as in "confidence (%)", is left out.
QString columnKey(const QString& title);
bool saysPercent(const QString& title);

enum class ColumnName : std::uint8_t {
    Path,
    Truth,
    Label,      ///< the truth, unless another column is
    VagueLabel, ///< the truth only if no other column can be
    Prediction,
    Correct,
    IsOod,
    Split,
    Confidence,  ///< a probability, a percentage or a raw score
    Conf,        ///< OpenOOD's: a probability or a raw score
    Probability, ///< a probability or a percentage
    RawScore,
    Logit,
    Score,     ///< as Conf, but a table of images may have one too
    Doubt,     ///< a raw score that is lower where the classifier is surer
    OodScore,  ///< a raw score that runs one way in some tools, and the other way in others
    Numbering, ///< numbers that are surely no class's
};

/// The column with the best of such names. Throws Error if the header has it twice.
std::optional<qsizetype> columnCalled(const TableReader& table, ColumnName name,
                                      const QSet<qsizetype>& except = {});
bool isCalled(const QString& title, ColumnName name);

/// A title such as prob_cat, P(cat), cat_prob or logit7, in its two parts.
struct ClassTitle
{
    QString stem; ///< as columnKey() gives it
    QString className;
    ValueKind kind = ValueKind::Auto; ///< that the stem names
    bool isOfTruth = false;           ///< as in label_cat, which is 1 or 0
};
std::optional<ClassTitle> classTitleOf(const QString& title);

/// Whether a table of predictions would have a column of this title.
bool isKnownColumn(const QString& title);

} // namespace apn
