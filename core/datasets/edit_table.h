#pragma once

#include "core/datasets/dataset.h"
#include "core/sets/label_edits.h"

namespace apn {

/// The user's edits of any number of datasets and tables of predictions.
struct Edits
{
    std::map<QString, SetEdits> sets; ///< by the absolute path. Those under an empty one are for any
    QString file; ///< that the user named. Then a misspelt label, or edits that apply to nothing, are errors

    /// Those under this path, or else under a vanished one that ends in the same name. Null if there are
    /// none.
    const SetEdits* of(const QString& dataset) const;
    /// Sets or, with Edit::None, removes one.
    void set(const QString& dataset, const std::string& image, const LabelEdit& edit);
    std::size_t count() const;
    /// The place of each new label among the classes, to which one that is not there is added. Throws Error.
    std::map<std::string, std::size_t> placeLabels(const SetEdits& edits,
                                                   std::vector<std::string>& classes) const;
    /// Once they have been applied to that many images. Throws Error, or gives a notice of the rest.
    void reportApplied(std::size_t applied, const Job& job) const;

    bool operator==(const Edits&) const = default;
};

/// A table with the columns path, edit and label, and perhaps dataset. Both throw Error. Writing is atomic.
Edits readEditTable(const QString& path);
void writeEditTable(const QString& path, const Edits& edits);

/// Throws Error for such a table, which would otherwise pass for a small dataset.
void refuseEditTable(const QString& path);

/// Relabels and marks its images, and gives their number. `otherClasses` are labels that it may gain. Throws
/// Error.
std::size_t applyEdits(Dataset& dataset, const Edits& edits, std::span<const std::string> otherClasses = {});

} // namespace apn
