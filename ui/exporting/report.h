#pragma once

#include "ui/exporting/export_content.h"

namespace apn {

/// A figure or a table of a report.
struct ReportItem
{
    QString name; ///< of its files, without their endings
    std::string caption;
    ExportSpec spec;
    ExportContent content;
};

/// The paper's whole set of tables and figures for some runs.
struct Report
{
    std::vector<ReportItem> items;
    Table provenance; ///< each set's model, split and counts
    std::vector<std::string> notes;
};

/// `base` gives the inputs, filter, τ and look. Without an `example` to explain, it takes the right answer of
/// median confidence. It blocks, on any thread. Throws Error or Cancelled.
Report gatherReport(const ExportSpec& base, const QString& example, ExportSources& sources, const Job& job);

/// Writes each item in several formats, report.tex and index.html. Nothing is written until all is drawn. See
/// replaceReport(). Returns the number of files. For the GUI thread, unless each plot has been
/// laid out. Throws Error.
std::size_t writeReport(const QString& folder, const Report& report, const Job& job = {});

} // namespace apn
