// The kernel generator: passes and their schedules in, OpenCL C out.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "codegen/binding.hpp"
#include "model/launch_plan.hpp"
#include "model/table.hpp"

namespace clfft {

struct KernelSource {
  std::string name;
  std::string text;  ///< names its tables too, so it is the whole identity of a kernel
  std::vector<Role> arguments;
  std::vector<Number> numbers;          ///< in the vectors that follow those
  std::vector<std::size_t> otherBytes;  ///< of each further argument of a hand-written kernel
  Precision precision = Precision::Single;
  TableSet tables;                             ///< those that are not embedded in the text
  std::map<StepTableRole, Count> entriesRead;  ///< the most, of each table that it is given
  Count localBytes = 0;
  std::optional<Count> registerLimit;
  bool logsRegisters = false;  ///< asks the compiler to say in its log what it has allocated

  /// Whether it touches no memory if all its counts are 0.
  bool mayRunIdle = false;
};

/// It depends only on the launch's outline.
KernelSource generateKernel(const LaunchPlan& whole);

inline KernelSource generateKernel(const Pass& pass, const Schedule& schedule) {
  return generateKernel({.passes = {{pass, schedule}}});
}

/// kernels/streaming.cl, with the definitions that it needs.
std::string streamingSource(Precision precision);

}  // namespace clfft
