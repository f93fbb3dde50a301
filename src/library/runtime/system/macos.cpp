// What macOS does in its own way.
#include "runtime/system.hpp"

namespace clfft {

// The only driver here is Apple's.
CacheSizes processorCaches() {
  return {};
}

std::string userFolder(Keeping keeping) {
  // In a sandboxed application, HOME is its container.
  const std::string home = environmentVariable("HOME").value_or("");
  if (!home.starts_with('/')) return "";
  return home + (keeping == Keeping::Cache ? "/Library/Caches/clfft"
                                           : "/Library/Application Support/clfft");
}

}  // namespace clfft
