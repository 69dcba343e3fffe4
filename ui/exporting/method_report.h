#pragma once

#include "core/comparing/method_comparison.h"
#include "core/reporting/table.h"
#include "ui/drawing/page.h"

// The folder that a comparison of methods is written into. These throw Error, and with a Job Cancelled.

namespace apn {

struct MethodReport
{
    MethodResults results;
    Table table;
    QStringList scoreTables; ///< the paths of those to browse: the test images', and then the OOD sets'
    std::map<QString, QByteArray> files; ///< all but the figures, by name
};

struct MethodFigure
{
    QString title;
    QString file; ///< its name, without the ending
    Drawing drawing;
};

/// Compares the methods, and writes all but the figures. A folder that cannot take them is refused first.
MethodReport reportOnMethods(const MethodOptions& options, const QString& folder, const Job& job);

/// The first seed's curves. For the GUI thread, and quick.
std::vector<MethodFigure> drawMethodFigures(const MethodResults& results, const PageStyle& style);

/// Adds the figures to the folder.
void writeMethodFigures(const QString& folder, const MethodReport& report,
                        std::span<const MethodFigure> figures);

} // namespace apn
