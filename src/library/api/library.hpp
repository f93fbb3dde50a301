// The process-wide state: the table of plans, the compilers, the environment and the profiler.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "clFFT.ext.h"
#include "clFFT.h"
#include "profile/profiler.hpp"
#include "runtime/channels.hpp"
#include "runtime/compiler.hpp"

namespace clfft {

class UserFormula;
class UserNufft;
class UserPlan;

/// Its locks are never held across an OpenCL call.
class Library {
 public:
  /// Made on first use and never destroyed, so it works from static constructors and destructors,
  /// and the end of the process makes no OpenCL call.
  static Library& instance() noexcept;

  void setUp(bool dumpKernels);
  void tearDown();

  /// As the last Setup read it; without a Setup, as it was on first use.
  std::shared_ptr<const Environment> environment();

  clfftPlanHandle add(const std::shared_ptr<UserPlan>& plan);

  /// The result keeps the plan alive, whatever another thread destroys.
  std::shared_ptr<UserPlan> find(clfftPlanHandle handle);
  void remove(clfftPlanHandle handle);

  /// No two plans, formulas or non-uniform FFTs have the same handle.
  clfftFormulaHandle add(const std::shared_ptr<UserFormula>& formula);
  std::shared_ptr<UserFormula> findFormula(clfftFormulaHandle handle);
  void removeFormula(clfftFormulaHandle handle);

  std::size_t add(const std::shared_ptr<UserNufft>& nufft);
  std::shared_ptr<UserNufft> findNufft(std::size_t handle);
  void removeNufft(std::size_t handle);

  std::shared_ptr<Compiler> compilerFor(cl_context context, cl_device_id device, KernelStyle style);

  std::shared_ptr<Channels> channelsFor(cl_context context, cl_device_id device);

  /// Made at the first bake that asks for it, and kept across Teardowns so that its figures add up.
  /// A different request ends it, and starts another.
  std::shared_ptr<Profiler> profilerFor(const ProfileRequest& request);

  /// Makes later plans be planned afresh. Baked ones keep what they have.
  void forgetCompilers() { compilers_.clear(); }

 private:
  struct Target {
    cl_context context;
    cl_device_id device;
    KernelStyle style;

    bool operator==(const Target&) const = default;
  };

  struct TargetHash {
    std::size_t operator()(const Target& target) const noexcept {
      return std::hash<cl_context>()(target.context);
    }
  };

  template <class Object>
  using Table = std::map<std::size_t, std::shared_ptr<Object>>;

  Library() noexcept;

  template <class Object>
  std::size_t addTo(Table<Object>& table, const std::shared_ptr<Object>& object);
  template <class Object>
  std::shared_ptr<Object> findIn(const Table<Object>& table, std::size_t handle, const char* what);
  template <class Object>
  void removeFrom(Table<Object>& table, std::size_t handle, const char* what);

  /// Null if there is none, or if it is the parent process's.
  std::shared_ptr<Profiler> ownProfiler();
  static void finishProfile() noexcept;

  std::mutex mutex_;
  std::shared_ptr<const Environment> environment_;
  Table<UserPlan> plans_;
  Table<UserFormula> formulas_;
  Table<UserNufft> nuffts_;
  clfftPlanHandle lastHandle_ = 0;
  std::mutex profilerMutex_;
  std::shared_ptr<Profiler> profiler_;
  SharedCache<Target, Compiler, TargetHash> compilers_;
  SharedCache<Target, Channels, TargetHash> channels_;
};

}  // namespace clfft
