#pragma once

#include "core/reporting/table.h"

namespace apn {

/// Any text, as LaTeX that prints it and needs no package. A character that pdfLaTeX cannot be relied on for
/// prints there as its code point, and as itself in XeLaTeX and LuaLaTeX.
std::string latexText(const std::string& text);

/// A `tabular` with booktabs' rules.
std::string tabularOf(const Table& table);

/// The same for the user's own float and caption. The note is a comment above it.
std::string asLatex(const Table& table);

} // namespace apn
