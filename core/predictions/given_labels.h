#pragma once

#include "core/predictions/column_groups.h"

#include <QHash>

namespace apn {

/// The class whose column has a 1 in the table's present row. Empty if none has. Throws Error for any other
/// values than one 1 among zeros.
QString oneHotLabel(const TableReader& table, const ColumnGroup& group);

/// The true labels of a table's rows, from a file of their own.
class GivenLabels
{
public:
    /// It is a NumPy array, one-hot or not, or a table with a column of labels, or text with one on each
    /// line. `named` may say which column. Throws Error.
    GivenLabels(QString path, const NamedColumns& named);

    const QStringList& labels() const { return m_labels; }

    /// The label for the table's present row: by the image's `name` if both files name their images, and
    /// otherwise by the row's place. Throws Error.
    QString labelOf(const TableReader& table, std::size_t row, const QString& name);
    /// Throws Error if labels were taken by their places, and the table has another number of rows.
    void requireRows(std::size_t rows, const QString& table) const;

private:
    QString m_path;
    QStringList m_labels;
    QHash<QString, qsizetype> m_byName; ///< by path, file name and stem. It is -1 where several have that
    bool m_matchedByName = false;
};

/// The names of class 0, class 1 and so on, from text with one on each line or from a NumPy array. Throws
/// Error.
QStringList readClassNames(const QString& path);

} // namespace apn
