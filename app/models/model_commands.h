#pragma once

#include "app/commands.h"

// The commands that make models.

namespace apn {

struct TrainArguments
{
    QStringList datasets;
    QStringList oodFolders;
    QString output;
    QString backbone;
    std::string name;
    std::uint64_t seed = 0;
    double falseRejection = 0.05;
    DeviceArguments device;
};

struct FetchArguments
{
    QString model;
    QString from;
};

int run(const TrainArguments& arguments);
int run(const FetchArguments& arguments);

} // namespace apn
