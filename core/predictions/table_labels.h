#pragma once

#include "core/base/error.h"
#include "core/sets/scores.h"

#include <QHash>
#include <QStringList>

#include <array>
#include <optional>

namespace apn {

/// The labels in a table of predictions. They are text, so which of them are one class, and which stand for
/// no label, can only be told once all are read.
class TableLabels
{
public:
    enum class Column : std::uint8_t { Truth, Prediction };

    /// A number for the cell's label, or noIndex if it is empty. Letter case, spacing, full-width letters and
    /// a full stop at the end make no difference.
    std::int32_t add(const QString& cell, Column column);
    bool has(const QString& cell) const;

    /// Joins the labels into classes. Call it once, after the last add().
    void join();
    /// Of a number from add(). It is noIndex for a label such as -1 that stands for none.
    std::int32_t classOf(std::int32_t label) const
    {
        return label == noIndex ? noIndex : m_labels[label].joined;
    }
    const std::vector<std::string>& classNames() const { return m_classNames; }
    /// The true labels, such as -1, that were taken to stand for none.
    const QStringList& takenForNone() const { return m_takenForNone; }

    /// Why the two columns cannot be compared as they stand, if that is so.
    std::optional<Error> fault(std::span<const ScoredImage> rows) const;
    /// Likewise for the true labels and the first `columns` classes, each of which has a column of its own.
    std::optional<Error> faultAgainstColumns(std::span<const ScoredImage> rows, std::size_t columns) const;

private:
    struct Label
    {
        QString text;
        std::array<bool, 2> inColumn{};
        std::int32_t joined = noIndex;

        bool isIn(Column column) const { return inColumn.at(static_cast<std::size_t>(column)); }
    };

    std::optional<Error> respeltNumbers() const;

    std::vector<Label> m_labels;
    QHash<QString, std::int32_t> m_bySpelling;
    QHash<QString, std::int32_t> m_byText;
    std::vector<std::string> m_classNames;
    QStringList m_takenForNone;
    bool m_signed = false; ///< the true labels are -1 and 1
};

} // namespace apn
