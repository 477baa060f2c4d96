#include "support/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "merklize/detail/base.hpp"

namespace merklize {
namespace {

/// Version 2 has both numbers in one file, and "max" for no quota. Version 1 has two files, and -1.
std::optional<unsigned> quota_in(const std::string& folder) {
  i64 quota = 0;
  i64 period = 0;
  if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<unsigned>(std::min<i64>(detail::ceil_div(quota, period), CPU_SETSIZE));
}

}  // namespace

std::optional<unsigned> cpu_quota(const std::string& root) {
  std::optional<unsigned> tightest;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const std::string mount = root + (controllers.empty() ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu");
    // A container may see its own group at the mount itself, which the last round reaches.
    for (path += '/'; path.find('/') != std::string::npos;) {
      path.resize(path.rfind('/'));
      if (const auto quota = quota_in(mount + path)) tightest = std::min(*quota, tightest.value_or(*quota));
    }
  }
  return tightest;
}

unsigned usable_cores() {
  static const std::optional<unsigned> quota = cpu_quota();
  cpu_set_t allowed;
  const unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                             ? static_cast<unsigned>(CPU_COUNT(&allowed))
                             : std::max(std::thread::hardware_concurrency(), 1U);
  return std::min(cores, quota.value_or(cores));
}

}  // namespace merklize
