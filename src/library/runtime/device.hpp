// One device in one context: what it reports, and how programs get built for it.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "codegen/kernel.hpp"
#include "model/device_facts.hpp"
#include "opencl/handle.hpp"
#include "runtime/environment.hpp"

namespace clfft {

/// Lives for as long as any context has a certain kernel.
struct KernelInUse {
  [[nodiscard]] static std::size_t cachedBytes() { return 0; }
};

struct BuiltProgram {
  ProgramHandle handle;
  bool wasCached = false;  ///< on disk
  std::shared_ptr<const KernelInUse> use;
};

class Device {
 public:
  using Complete = std::function<void(cl_program)>;

  Device(cl_context context, cl_device_id id);

  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] cl_device_id id() const { return id_.get(); }
  [[nodiscard]] const DeviceFacts& facts() const { return facts_; }

  /// Throws with this status unless the device grants a buffer of this size. `need` starts the
  /// message, as in "the plan's scratch takes".
  void requireBuffer(Count bytes, cl_int status, std::string_view need) const;

  /// A built program that has the kernel: from the disk cache if the driver accepts
  /// the entry, otherwise from source, which then replaces the entry. `complete`, if given,
  /// runs on a new program before it is stored, and under an old PoCL on every program.
  [[nodiscard]] BuiltProgram program(const KernelSource& kernel, const Environment& environment,
                                     const Complete& complete = {}) const;

 private:
  [[nodiscard]] bool grants(Count bytes) const;
  [[nodiscard]] BuiltProgram findOrBuild(const KernelSource& kernel, const std::string& options,
                                         const std::string& key, const Environment& environment,
                                         const Complete& complete, bool mayStore) const;

  ContextHandle context_;
  DeviceHandle id_;
  DeviceFacts facts_;
  bool isOldPocl_;
};

DeviceFacts queryFacts(cl_device_id device);

/// Frees what the process remembers of its kernels.
void forgetKernelsInUse();

}  // namespace clfft
