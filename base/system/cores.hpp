#pragma once

#include <filesystem>
#include <optional>

namespace meshkiln {

/// How many cores' worth of time the tightest of this process's control groups allows, rounded up, if any sets a quota.
/// `root` is that of the file system.
std::optional<int> coresOfQuota(const std::filesystem::path& root = "/");

}  // namespace meshkiln
