// Checks and times one case on every engine.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/cases.hpp"
#include "bench/engine.hpp"
#include "tools/host_data.hpp"

namespace clfft::bench {

struct Measurement {
  double microseconds = 0;
  double firstRunMilliseconds = 0;  ///< planning and the first run
  double error = 0;
  std::string failure;  ///< why there is no usable time

  [[nodiscard]] bool ok() const { return failure.empty(); }
};

class Bench {
 public:
  /// The first engine is the copy kernel, whose output is not checked. Processes with the same
  /// `lockPath`, unless it is empty, never time at the same moment.
  Bench(const std::vector<std::unique_ptr<Engine>>& engines, size_t bytes, size_t timings,
        std::string lockPath);

  /// One measurement for each engine.
  std::vector<Measurement> measure(const Transform& transform);

 private:
  const std::vector<std::unique_ptr<Engine>>& engines_;
  size_t timings_;
  std::string lockPath_;
  tools::HostData singles_;
  tools::HostData doubles_;
  std::optional<clfftPrecision> loaded_;  ///< which of the two the engines' inputs hold
};

}  // namespace clfft::bench
