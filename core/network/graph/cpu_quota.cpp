#include "core/network/graph/cpu_quota.h"

#include <algorithm>
#include <cmath>
#include <fstream>

namespace apn {
namespace {

/// Without a quota, version 2 has "max" and version 1 has -1.
std::optional<int> coresOfGroup(const std::filesystem::path& folder)
{
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
        std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
        std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) {
        return std::nullopt;
    }
    return static_cast<int>(std::min(std::ceil(quota / period), 1e6));
}

} // namespace

std::optional<int> coresOfQuota(const std::filesystem::path& root)
{
    std::optional<int> least;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                                 std::getline(groups, controllers, ':') &&
                                                 std::getline(groups, group);) {
        if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) {
            continue;
        }
        // Each group above counts too. A container may see only the topmost, which is then its own.
        std::filesystem::path folder = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
        for (const std::filesystem::path& name : std::filesystem::path(group)) {
            folder /= name.relative_path();
            if (const std::optional<int> cores = coresOfGroup(folder)) {
                least = std::min(*cores, least.value_or(*cores));
            }
        }
    }
    return least;
}

} // namespace apn
