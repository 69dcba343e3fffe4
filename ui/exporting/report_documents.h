#pragma once

#include "ui/exporting/report.h"

// The two documents that show a report's files, which they expect beside them.

namespace apn {

std::string reportAsLatex(const Report& report);
std::string reportAsHtml(const Report& report);

/// The files that an item of this kind gets.
QStringList reportFormatsOf(ExportKind kind);

} // namespace apn
