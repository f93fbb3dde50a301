// One device in one context: what it reports, and how programs get built for it.
#pragma once

#include <functional>
#include <string>

#include "codegen/kernel.hpp"
#include "model/device_facts.hpp"
#include "opencl/handle.hpp"
#include "runtime/environment.hpp"

namespace clfft {

struct BuiltProgram {
  ProgramHandle handle;
  bool wasCached = false;     ///< on disk
  bool wasCompleted = false;  ///< see Device::program()
};

class Device {
 public:
  Device(cl_context context, cl_device_id id);

  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] cl_device_id id() const { return id_.get(); }
  [[nodiscard]] const DeviceFacts& facts() const { return facts_; }

  /// Whether its driver is a PoCL before version 5. See launchIdly().
  [[nodiscard]] bool mustLaunchLargestFirst() const { return mustLaunchLargestFirst_; }

  /// Throws with this status unless the device grants a buffer of this size. `need` starts the
  /// message, as in "the plan's scratch takes".
  void requireBuffer(Count bytes, cl_int status, std::string_view need) const;

  /// A built program that has the kernel: from the disk cache if the driver accepts
  /// the entry, otherwise from source, which then replaces the entry. `complete`, if given,
  /// runs on a new program before it is stored.
  [[nodiscard]] BuiltProgram program(const KernelSource& kernel, const Environment& environment,
                                     const std::function<void(cl_program)>& complete = {}) const;

 private:
  [[nodiscard]] bool grants(Count bytes) const;

  ContextHandle context_;
  DeviceHandle id_;
  DeviceFacts facts_;
  bool mustLaunchLargestFirst_;
};

DeviceFacts queryFacts(cl_device_id device);

}  // namespace clfft
