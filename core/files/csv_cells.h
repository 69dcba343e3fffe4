#pragma once

#include <QStringList>

#include <optional>

// What the text of one cell means.

namespace apn {

/// Text as one cell between commas. What a spreadsheet would run as a formula gets an apostrophe in front.
std::string csvCell(std::string_view text);

/// Whether the text, after any apostrophes, starts as a formula does. Such text gains one apostrophe when it
/// is written and loses one when it is read.
bool needsGuard(std::string_view text);

/// Whether a cell is empty, or is what pandas, R, NumPy, SQL or a spreadsheet write for an empty one.
bool isMissingValue(const QString& cell);

/// Without the space around it, and without what Python prints around a number, as in tensor(3).
QStringView plainCell(QStringView cell);

/// Reads 12.5, 12,5, 1.25e1, 85%, inf and nan, also in full-width digits. Nothing for anything else.
std::optional<double> numberFromCell(QStringView cell);

/// A word such as yes, however it was typed: in lower case, at the usual width, and without a full stop.
QString keywordOf(const QString& cell);

/// Whether it is such a word as Total or Mean.
bool isSummaryWord(const QString& cell);

/// Whether each cell is empty, a dash, a percent sign or in brackets, as in a row of units under a header.
bool isRowOfUnits(const QStringList& cells);

} // namespace apn
