#include "base/system/cores.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace meshkiln {
namespace {

/// From cpu.max of version 2, or the two files of version 1. There "max" and -1 mean no quota.
std::optional<int> quotaOfGroup(const std::filesystem::path& group) {
  double quota = 0, period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    if (quota > 0) std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min(std::ceil(quota / period), 1e6));
}

}  // namespace

std::optional<int> coresOfQuota(const std::filesystem::path& root) {
  std::optional<int> least;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos) continue;
    // A container may see its own group at the mount's root, under whatever name the host has for it.
    const std::filesystem::path mount = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    for (std::filesystem::path group = path;; group = group.parent_path()) {
      if (const std::optional<int> cores = quotaOfGroup(mount / group.relative_path()))
        least = std::min(least.value_or(*cores), *cores);
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

}  // namespace meshkiln
