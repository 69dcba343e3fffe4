#pragma once

#include <filesystem>
#include <optional>

namespace apn {

/// How many cores the process's cgroups let it keep busy, rounded up. Nothing if they set no quota. `root`
/// has the folders proc and sys.
std::optional<int> coresOfQuota(const std::filesystem::path& root = "/");

} // namespace apn
