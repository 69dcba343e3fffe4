#pragma once

#include "app/commands.h"
#include "ui/exporting/export_sources.h"
#include "ui/exporting/export_spec.h"

// The commands that make figures and tables.

namespace apn {

struct FigureArguments
{
    ExportSpec spec;
    QStringList outputs;
    DeviceArguments device;
};

struct ReportArguments
{
    ExportSpec spec;
    QString example;
    QString folder;
    DeviceArguments device;
};

struct RemakeArguments
{
    QString workspace; ///< empty for the one that the window had last
    ExportSpec spec;   ///< its model and τ replace the workspace's
    DeviceArguments device;
};

/// Of similar, duplicates, suspects, weak-spots, confusion and map.
struct FindArguments
{
    ExportSpec spec;
    bool json = false;
    DeviceArguments device;
};

/// With the model, the tags and the edits that the spec names. Throws Error.
ExportSources::Setup setupFor(const ExportSpec& spec, const DeviceArguments& device);

int run(const FindArguments& arguments);
int run(const FigureArguments& arguments);
int run(const ReportArguments& arguments);
int run(const RemakeArguments& arguments);

} // namespace apn
