// A plan with its kernels built. It is immutable, and shared by all plans for the same request.
#pragma once

#include <atomic>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "codegen/kernel.hpp"
#include "model/filter.hpp"
#include "runtime/table_buffer.hpp"

namespace clfft {

/// Shared by all passes with the same source.
struct BuiltKernel {
  BuiltKernel(std::shared_ptr<const Device> target, const KernelSource& source,
              const Environment& environment);

  [[nodiscard]] std::size_t cachedBytes() const { return tables.bytes; }

  std::shared_ptr<const Device> device;
  std::string name;
  std::vector<Role> arguments;
  std::vector<Number> numbers;
  std::map<StepTableRole, Count> entriesRead;
  Count plannedLocalBytes;
  GroupLimits reported;  ///< the largest group that it allows, and the local memory that it takes
  BuiltProgram program;
  TableBuffer tables;
  mutable std::atomic<bool> inProfile = false;  ///< so that its build is counted once
};

/// One kernel of a run.
struct Launch : LaunchPlan {
  Launch(LaunchPlan plan, std::shared_ptr<const BuiltKernel> built);

  /// Of a kernel that has no passes, and that no Executor runs. It is only for those who observe.
  Launch(std::shared_ptr<const BuiltKernel> built, std::size_t global, std::size_t local);

  std::shared_ptr<const BuiltKernel> kernel;
  std::map<StepTableRole, std::shared_ptr<const TableBuffer>> stepTables;
  std::string name;
  std::size_t localSize;
  std::size_t globalSize;
  std::size_t counterBytes;
  Count bytesRead = 0;
  Count bytesWritten = 0;
};

/// Computes the tables that the kernels are given, each once, and side by side.
void addStepTables(const Device& device, std::span<Launch> launches);

using KernelSet = std::set<const BuiltKernel*>;

std::size_t tableBytesOf(const KernelSet& kernels);

struct Routine {
  std::vector<Launch> launches;
  std::size_t scratchBytes = 0;
  DeviceTraits traits;  ///< what it was planned for
  std::optional<FilterSpectrum> spectrum;
  std::size_t spectrumBytes = 0;
  std::vector<std::string> tuningComplaints;
  bool isCalibrated = false;  ///< a calibration changed the traits

  /// Launches leave the counters at zero, so all can use the same.
  [[nodiscard]] std::size_t counterBytes() const;

  void listKernels(KernelSet& kernels) const;

  /// The device memory that the tables of its steps take, beside those of its kernels.
  [[nodiscard]] std::size_t stepTableBytes() const;

  /// The same for all of its tables.
  [[nodiscard]] std::size_t cachedBytes() const;
};

/// A few lines of text on each pass.
std::string describe(const Routine& routine);

}  // namespace clfft
