#pragma once

#include "core/predictions/column_mapping.h"
#include "core/predictions/number_sample.h"

#include <QSet>

namespace apn {

/// A column for each class.
struct ColumnGroup
{
    Columns columns; ///< in the order of their numbers, if they are numbered
    QStringList classNames;
    ValueKind kind = ValueKind::Auto; ///< that their titles name
    std::optional<Error> doubt;       ///< why they may not all be classes

    bool isEmpty() const { return columns.empty(); }
    bool isNumbered() const;
};

/// What groups of columns are looked for with.
struct GroupSearch
{
    const TableReader* table = nullptr;
    const NumberSample* sample = nullptr;
    Columns unclaimed;    ///< the columns of numbers that have no other role
    QSet<QString> labels; ///< the table's, by nameKey()
};

/// Names the classes by the part of the titles that fits the labels best.
ColumnGroup groupOf(const Columns& columns, const GroupSearch& search);

/// The columns of probabilities or logits: those with titles such as prob_cat, or else those that sum to 1,
/// or else those that are called as the labels are. Empty if there are none.
ColumnGroup findClassColumns(const GroupSearch& search);

/// The columns that have a 1 for the true class: those with titles such as label_cat, or else those that are
/// called as the `classes` are.
ColumnGroup findOneHotColumns(const GroupSearch& search, const ColumnGroup& classes);

/// The columns that the user means by a title, by the name of an array, by FIRST..LAST or by a pattern with a
/// star. Empty if there are none.
ColumnGroup columnsMeantBy(const QString& name, const GroupSearch& search);

} // namespace apn
