#pragma once

#include "core/base/error.h"

#include <QStringList>

#include <optional>

namespace apn {

/// Rows of cells under named columns, whatever file they are in.
class TableReader
{
public:
    virtual ~TableReader() = default;

    /// The columns' names as the file spells them.
    const QStringList& titles() const { return m_titles; }

    /// The column with the first of these names that the header has. Names are in lower case, with
    /// underscores. Throws Error if the header has it twice.
    std::optional<qsizetype> column(const QStringList& names) const;

    /// The name of a column, as column() takes it.
    const QString& nameOf(qsizetype column) const { return m_names[column]; }

    /// Moves to the next row that is not empty. False at the end. Throws Error if it does not fit the header.
    virtual bool next() = 0;
    /// Goes back to before the first row.
    virtual void rewind() = 0;
    virtual bool isLastRow() const = 0;
    /// No fewer than it has, and found without reading them.
    virtual qsizetype mostRows() const = 0;

    /// As numberFromCell() reads it, so it may be infinite or NaN. Nothing for a cell that is no number.
    virtual std::optional<double> value(qsizetype column) const;

    // Each gives nothing for an empty cell or an absent column.

    /// Without the space around it, and without the apostrophe that csvCell() may have added.
    QString text(std::optional<qsizetype> column) const;
    /// From 0 to 1, written as 0.85, 0,85 or 85%. Throws Error for anything else.
    std::optional<double> fraction(std::optional<qsizetype> column) const;
    /// Written as 12.5 or 12,5. Throws Error for anything else.
    std::optional<double> number(std::optional<qsizetype> column) const;
    /// 1, true, yes or their opposites. Throws Error for anything else.
    std::optional<bool> flag(std::optional<qsizetype> column) const;

    /// "path: line N: cause".
    virtual Error error(const QString& cause, const QString& advice = {}) const = 0;
    /// "path: line N: the COLUMN "cell" `fault`".
    Error cellError(qsizetype column, const QString& fault, const QString& advice = {}) const;
    virtual const QString& path() const = 0;

protected:
    TableReader() = default;
    TableReader(const TableReader&) = default;
    TableReader(TableReader&&) = default;
    TableReader& operator=(const TableReader&) = default;
    TableReader& operator=(TableReader&&) = default;

    void setTitles(const QStringList& titles);
    virtual QString cell(qsizetype column) const = 0;
    /// Whether 1,234 may be a number in the thousands.
    virtual bool mayGroupThousands() const { return false; }

private:
    QStringList m_titles;
    QStringList m_names;
};

/// How far past 1 rounding can put a probability. Such a value is read as 1.
inline constexpr double roundingPastOne = 1e-4;

} // namespace apn
