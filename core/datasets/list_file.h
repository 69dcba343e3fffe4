#pragma once

#include "core/base/array.h"
#include "core/base/error.h"

#include <QString>

#include <map>
#include <vector>

namespace apn {

/// A line of one of the text files in which datasets list things, with what an error message needs.
struct ListLine
{
    QString path;
    int number = 0;
    QString text; ///< without the space around it

    /// "path: line N: cause".
    Error error(const QString& cause) const;
    /// The text as a whole number. Throws Error.
    int toInteger() const;
    /// The text as numbers with spaces between them and a full stop as the decimal mark. Throws Error.
    std::vector<float> toNumbers() const;
};

/// The lines that are not empty. Throws Error if there is none.
std::vector<ListLine> readLines(const QString& path);

/// Lines of the form "id text" by their id, which is taken off the text. Throws Error if one is missing or
/// repeats.
std::map<int, ListLine> readNumberedLines(const QString& path);

/// The names of a list whose ids run from 1 without a gap. Throws Error.
std::vector<std::string> readNames(const QString& path);

/// From a line of percentages per class: attributes x classes, from 0 to 1. AWA2's -1 for an unknown value
/// gives 0. Throws Error.
Matrix readPercentages(const QString& path, std::size_t attributeCount, std::size_t classCount);

} // namespace apn
