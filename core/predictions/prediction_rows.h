#pragma once

#include "core/predictions/class_values.h"
#include "core/predictions/confidence_values.h"
#include "core/predictions/given_labels.h"
#include "core/predictions/open_table.h"
#include "core/predictions/table_labels.h"

namespace apn {

/// A table of predictions as its cells have it. The rows' classes are still numbers from `classes`, and their
/// confidences are as they were written.
struct PredictionRows
{
    /// Reads it all. Throws Error.
    PredictionRows(const QString& path, const ColumnMapping& mapping);

    /// Its p(x) is no probability, and its validation rows are from a training split.
    bool isOurExport() const { return table->column({QStringLiteral("attribute_1")}).has_value(); }

    std::unique_ptr<TableReader> table;
    TableColumns columns;
    std::optional<ConfidenceValues> confidences;
    std::optional<ClassValues> classValues; ///< its classes are the first labels

    std::vector<ScoredImage> rows; ///< each at the place of its id
    std::vector<bool> isOod;
    TableLabels classes;
    TableLabels attributes;
    std::map<std::int32_t, Familiarity> familiarity; ///< by label
    bool marksTraining = false;
    std::vector<std::string> notes;
};

} // namespace apn
