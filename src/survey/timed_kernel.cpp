#include "timed_kernel.hpp"

#include <charconv>

#include "codegen/kernel.hpp"
#include "model/text.hpp"
#include "runtime/sha256.hpp"

namespace clfft::survey {
namespace {

/// Of the kernel's statements, which follow its arguments and a blank line.
std::string digestOf(const LaunchPlan& launch) {
  const std::string text = generateKernel(launch).text;
  std::string code;
  for (const std::string_view line :
       pieces(std::string_view(text).substr(text.find("\n\n", text.find("__kernel"))), "\n")) {
    const std::size_t start = line.find_first_not_of(' ');
    if (start != std::string_view::npos && !line.substr(start).starts_with("//"))
      code += line.substr(start);
  }
  constexpr std::size_t kDigits = 10;
  return sha256(code).substr(0, kDigits);
}

/// The number in front of the last such words, or 0.
Count numberBefore(std::string_view words, std::string_view log) {
  const std::size_t end = log.rfind(words);
  if (end == std::string_view::npos || end == 0) return 0;
  const std::string_view digits = log.substr(log.find_last_not_of("0123456789", end - 1) + 1);
  Count number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

}  // namespace

TimedKernel timedKernelOf(const LaunchPlan& launch, std::string_view log) {
  TimedKernel kernel{.digest = digestOf(launch),
                     .lag = launch.pace.lag,
                     .limit = launch.registerLimit.value_or(0),
                     .registers = numberBefore(" registers", log),
                     .spills = numberBefore(" bytes spill stores", log)};
  for (const auto& [pass, schedule] : launch.passes) {
    if (const auto* gpu = std::get_if<GpuSchedule>(&schedule))
      kernel.budgets.push_back(gpu->localBudget);
  }
  return kernel;
}

LaunchPlan asTimed(LaunchPlan launch, const TimedKernel& kernel) {
  launch.pace.lag = kernel.lag;
  launch.registerLimit = kernel.limit > 0 ? std::optional(kernel.limit) : std::nullopt;
  for (std::size_t i = 0; i < kernel.budgets.size(); ++i)
    std::get<GpuSchedule>(launch.passes.at(i).schedule).localBudget = kernel.budgets[i];
  return launch;
}

bool isCurrent(const LaunchPlan& launch, const TimedKernel& kernel) {
  return digestOf(asTimed(launch, kernel)) == kernel.digest;
}

}  // namespace clfft::survey
