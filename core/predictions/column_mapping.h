#pragma once

#include <QStringList>

#include <map>
#include <vector>

namespace apn {

/// What the user has said about how one table of predictions is read, as the text of the four options. Each
/// is empty where the table is left to speak for itself.
struct ColumnMapping
{
    QString labels;     ///< a file with the true labels
    QString classNames; ///< a file with the name of each class, by its number
    QString columns;    ///< as parseColumns() takes it
    QString values;     ///< one of valueKindWords()
    /// It is an OOD set, which need not have the columns of labels that are named for all the tables.
    bool mayLackLabels = false;

    bool operator==(const ColumnMapping& other) const
    {
        return labels == other.labels && classNames == other.classNames && columns == other.columns &&
               values == other.values;
    }
};

/// What a column is read as.
enum class ColumnRole : std::uint8_t {
    Path,
    TrueLabel,
    PredictedLabel,
    Correct,
    Confidence,
    IsOod,
    Split,
    Classes
};

/// In the order of the enumeration. Each but the last is the usual name of such a column.
const QStringList& columnRoleWords();

/// A column's name for each role that the user has given one. An empty name says that no column has the role.
/// That of the classes is FIRST..LAST, or a pattern such as prob_*.
using NamedColumns = std::map<ColumnRole, QString>;

/// From "true_label=gt,classes=cat..dog", and back. Throws Error.
NamedColumns parseColumns(const QString& text);
QString columnsText(const NamedColumns& columns);

/// What the numbers in the column of confidences, or in the columns of the classes, are.
enum class ValueKind : std::uint8_t {
    Auto,
    Probabilities,
    Percentages,
    Logits,    ///< or the logarithms of probabilities
    Scores,    ///< of any range, and higher where the classifier is surer
    OodScores, ///< the same, but lower
};

/// In the order of the enumeration.
const QStringList& valueKindWords();
/// Auto for empty text. Throws Error.
ValueKind valueKindOf(const QString& word);

/// The four options of a command that reads several files. Each has no value, or one for all the files, or
/// one for each, the inputs first and then the OOD sets. One file of labels is for the inputs alone.
struct MappingOptions
{
    QStringList labels;
    QStringList classNames;
    QStringList columns;
    QStringList values;

    bool operator==(const MappingOptions&) const = default;
};

/// One for each input, and then one for each OOD set. Throws Error if an option has another number of values.
std::vector<ColumnMapping> mappingsFrom(const MappingOptions& options, qsizetype inputs, qsizetype oodSets);
/// The shortest options that give those mappings.
MappingOptions optionsFor(const std::vector<ColumnMapping>& mappings, qsizetype inputs);

} // namespace apn
