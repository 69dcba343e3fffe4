#pragma once

#include "app/commands.h"
#include "core/comparing/method_plan.h"
#include "core/importing/model_import.h"
#include "core/training/own_calibration.h"
#include "ui/drawing/page.h"

// The commands that make models.

namespace apn {

struct TrainArguments
{
    TrainingOptions options;
    QString edits;
    QString output;
    DeviceArguments device;
    bool dryRun = false;
};

struct ImportArguments
{
    ImportOptions options;
    QString output;
    DeviceArguments device;
};

struct CalibrateArguments
{
    CalibrationOptions options;
    QString model;
    QString output;
    std::string split;
    DeviceArguments device;
};

struct TeachArguments
{
    QString points;
    QString model;
    QString output;
    QStringList datasets; ///< where else the model's images may be
    DeviceArguments device;
};

struct CompareArguments
{
    MethodOptions options;
    QString dataset;
    QString edits;
    QString folder;
    PageStyle page;
    DeviceArguments device;
};

struct FetchArguments
{
    QString model;
    QString from;
};

int run(const TrainArguments& arguments);
int run(const ImportArguments& arguments);
int run(const CalibrateArguments& arguments);
int run(const TeachArguments& arguments);
int run(const CompareArguments& arguments);
int run(const FetchArguments& arguments);

} // namespace apn
