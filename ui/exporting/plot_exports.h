#pragma once

#include "ui/exporting/export_content.h"

// The window's plots, on paper and as data.

namespace apn {

/// As the legend has them before the user renames any.
QStringList seriesNames(const ExportSpec& spec, const ExportContent& content);

/// For the GUI thread. Throws Error.
Drawing drawSeries(const ExportSpec& spec, const ExportContent& content);

/// The points that are drawn.
Table seriesTable(const ExportSpec& spec, const ExportContent& content);

} // namespace apn
