// A probe is one question that the doctor puts to OpenCL drivers. It runs in a process of its own,
// so that a driver that crashes or hangs can be named.
#pragma once

#include <optional>

#include "tools/system.hpp"

namespace clfft::client {

struct Probe {
  tools::Variables variables;
  /// A driver to load without the loader, and to ask for its platforms. Nothing else is then done.
  std::string library;
  /// The device to run transforms on, among those that the loader offers. Without one, they are
  /// only listed.
  std::optional<size_t> device;
};

struct ProbeResult {
  std::vector<std::string> devices;  ///< the names of all that the loader offers
  std::string verdict;               ///< such as "works: ..." or "crashes (Aborted) while ..."
  bool faulty = false;
};

ProbeResult runProbe(const Probe& probe, std::chrono::seconds limit);

/// In a process that runProbe() started, does the work and exits. In any other, does nothing.
void serveProbe();

}  // namespace clfft::client
