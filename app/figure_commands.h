#pragma once

#include "app/commands.h"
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

int run(const FigureArguments& arguments);
int run(const ReportArguments& arguments);
int run(const RemakeArguments& arguments);

} // namespace apn
