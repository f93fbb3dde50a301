// What Linux does in its own way. Other systems that follow the XDG specification use this too.
#include <fstream>

#include "runtime/system.hpp"

namespace clfft {

// sysconf() would add up the third-level caches of all of an AMD processor's dies.
CacheSizes processorCaches() {
  CacheSizes sizes;
  for (int index = 0;; ++index) {
    const std::string folder = "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
    int level = 0;
    std::int64_t kibibytes = 0;
    if (!(std::ifstream(folder + "/level") >> level)) return sizes;
    std::ifstream(folder + "/size") >> kibibytes;
    if (level == 2) sizes.secondLevelBytes = kibibytes * 1024;
    if (level == 3) sizes.thirdLevelBytes = kibibytes * 1024;
  }
}

std::string userFolder(Keeping keeping) {
  const bool cache = keeping == Keeping::Cache;
  // The specification says to ignore a relative path.
  const std::string base =
      environmentVariable(cache ? "XDG_CACHE_HOME" : "XDG_DATA_HOME").value_or("");
  if (base.starts_with('/')) return base + "/clfft";
  const std::string home = environmentVariable("HOME").value_or("");
  return home.starts_with('/') ? home + (cache ? "/.cache/clfft" : "/.local/share/clfft") : "";
}

}  // namespace clfft
