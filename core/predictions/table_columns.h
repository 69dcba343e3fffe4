#pragma once

#include "core/model/score_kinds.h"
#include "core/predictions/column_groups.h"
#include "core/predictions/column_names.h"

namespace apn {

/// Which column of a table of predictions is which.
struct TableColumns
{
    using Column = std::optional<qsizetype>;

    Column path;
    Column truth;
    Column prediction;
    Column correct;
    Column isOod;
    Column split;
    ColumnGroup oneHot;         ///< in place of `truth`
    bool truthIsUnsure = false; ///< it is called label, as timm calls its prediction

    Column confidence;
    ColumnName confidenceName = ColumnName::Conf;
    ValueKind confidenceKind = ValueKind::Auto; ///< as the user or its name says
    ColumnGroup classes;                        ///< its kind is settled
    std::map<Score, qsizetype> scores;
    std::optional<Score> standIn; ///< one of those, where there is no confidence and no column of a class

    std::vector<std::string> notes; ///< on what could be read another way

    /// The columns that have the role.
    Columns of(ColumnRole role) const;
};

/// `givenLabels` are those of a file of their own, if there is one. Leaves the table before its first row.
/// Throws Error if the table has no scores, or if they could be read in two ways.
TableColumns findColumns(TableReader& table, const ColumnMapping& mapping, const QStringList* givenLabels);

/// Whether it has a classifier's scores, and is not only a list of images. Throws Error.
bool hasScoreColumns(TableReader& table);

inline constexpr const char* timmNote =
    "The column label is read as the prediction, because timm writes it that way. If it is the true class, "
    "rename it to true_label, or give --map true_label=label.";

} // namespace apn
