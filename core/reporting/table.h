#pragma once

#include <optional>
#include <string>
#include <vector>

// Tables for people and for programs. All text in them is plain, and stays so in every format. Numbers are
// the same in every locale.

namespace apn {

/// Empty where there is no value.
struct TableCell
{
    std::string shown; ///< readable and rounded
    std::string exact; ///< for CSV: the dataset's own name, or every digit
    bool isNumber = false;
    bool isBold = false;
};

TableCell textCell(const std::string& shown, const std::optional<std::string>& exact = std::nullopt);
TableCell countCell(std::size_t count);
TableCell numberCell(std::optional<double> value, int decimals = 4);
/// Shown times 100, and exact as the fraction.
TableCell percentCell(std::optional<double> share);

struct TableColumn
{
    std::string key;     ///< its name in CSV; empty keeps it out of that
    std::string heading; ///< in the other formats; empty keeps it out of those
    std::string group;   ///< a heading over it and its neighbours of the same group

    std::string fullHeading() const { return group.empty() ? heading : group + ": " + heading; }
};

struct Table
{
    std::vector<TableColumn> columns;
    std::vector<std::vector<TableCell>> rows;
    std::string note; ///< what the values mean, and their conventions

    /// The columns that have a heading and a value.
    std::vector<std::size_t> shownColumns() const;
    bool isNumeric(std::size_t column) const;
};

std::string asCsv(const Table& table);
std::string asMarkdown(const Table& table);
/// A `table` element, without the note.
std::string asHtml(const Table& table);
std::string htmlText(const std::string& text);

/// On one line, and without control characters.
std::string oneLine(const std::string& text);

} // namespace apn
