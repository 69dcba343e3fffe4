#pragma once

#include "app/output/shared_output.h"
#include "core/findings/finding_tables.h"

namespace apn {

/// Bytes that are no UTF-8 are replaced.
std::string jsonLine(const OrderedJson& json);

/// An object for each of the first rows, without its empty cells. Throws Error or Cancelled.
void printJsonLines(const LazyTable& table, std::size_t most, const Job& job);

/// In aligned columns, and then its note.
std::string asText(const Table& table);

} // namespace apn
