#pragma once

#include "core/network/device.h"

#include <QStringList>

#include <optional>
#include <string>
#include <vector>

// What each command is given. Only command_line.cpp sees CLI11, which is slow to compile.
// The commands return the exit status, and may throw Error.

namespace apn {

inline constexpr int exitSuccess = 0;
inline constexpr int exitFailure = 1; ///< also when some images were refused and the rest done
inline constexpr int exitUsage = 2;

struct DeviceArguments
{
    std::string name = "auto";
    int threads = 0;

    Device select() const { return selectDevice(name, threads); }
};

struct WindowArguments
{
    QStringList paths;
    QString model;
    DeviceArguments device;
};

struct ExplainArguments
{
    QStringList paths;
    QString model;
    DeviceArguments device;
    int top = 3;
    std::optional<double> tau;
    bool json = false;
    bool maps = false;
    bool features = false;
};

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

int run(const WindowArguments& arguments);
int run(const ExplainArguments& arguments);
int run(const TrainArguments& arguments);
int run(const FetchArguments& arguments);

} // namespace apn
