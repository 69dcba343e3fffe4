#pragma once

#include "core/comparing/method_standings.h"
#include "core/reporting/table.h"

namespace apn {

/// An OOD set's name, for people.
std::string oodTitle(const MethodResults& results, std::size_t set);

/// A row for each method. Its note is the caption, and a winner's cell is bold.
Table methodTable(const MethodResults& results, const Standings& standings);

/// That table in two that fit a page: the figures on the test images, and those against the OOD sets if there
/// are any. The last has the note.
std::vector<Table> inHalves(const Table& table);

/// A float with both halves, and the caption.
std::string methodsAsLatex(const Table& table);

} // namespace apn
