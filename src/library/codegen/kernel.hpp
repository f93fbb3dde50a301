// The kernel generator: passes and their schedules in, OpenCL C out.
#pragma once

#include <string>
#include <vector>

#include "codegen/binding.hpp"
#include "model/launch_plan.hpp"
#include "model/table.hpp"

namespace clfft {

struct KernelSource {
  std::string name;
  std::string text;               ///< names its tables too, so it is the whole identity of a kernel
  std::vector<Binding> bindings;  ///< in the order of the arguments
  Precision precision = Precision::Single;
  TableSet tables;
  Count localBytes = 0;
  std::optional<Count> registerLimit;

  /// Whether it touches no memory if all its counts are 0.
  bool mayRunIdle = false;
};

KernelSource generateKernel(const LaunchPlan& launch);

inline KernelSource generateKernel(const Pass& pass, const Schedule& schedule) {
  return generateKernel({.passes = {{pass, schedule}}});
}

}  // namespace clfft
