// Gets the right result from whatever buffers a run is given.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "runtime/buffer_checks.hpp"
#include "runtime/buffer_pool.hpp"
#include "runtime/compiler.hpp"
#include "runtime/executor.hpp"
#include "runtime/leases.hpp"

namespace clfft {

/// A program is baked for buffers that kernels may read and write, and that lie apart unless it is
/// in place. A run with other buffers takes a detour: another routine for the same program, or a
/// stand-in, which is a buffer of the plan's own in place of one of the caller's.
///
///   the caller's buffers                        the detour
///   the output overlaps the input               a routine that is planned for that
///   the output is write-only                    a routine that never reads it
///   a callback's data is in the output          the same
///   an accessor's data is in another buffer     a routine that keeps its loads and stores in order
///   the scratch is missing or unusable          a stand-in
///   the device has no room for that stand-in    a routine of smaller slices
///   kernels may not use the input or output     a stand-in, and a copy
///   a routine above needs too much scratch      the same
///
/// A filter's adjoint is another routine too, so that both directions share their scratch.
///
/// Not thread-safe.
class Runner {
 public:
  /// A program, as its checks and the way to its routines.
  struct Route {
    BufferChecks checks;
    std::function<std::shared_ptr<const Routine>(const Demands&)> routineFor;
  };

  /// `usual` has the demands of ordinary buffers. The limit on scratch is the device's.
  Runner(Route forward, Demands usual, std::shared_ptr<Compiler> compiler,
         std::shared_ptr<const Environment> environment);

  /// A run that isAdjoint needs this first.
  void setAdjoint(Route adjoint) { adjoint_ = std::move(adjoint); }
  [[nodiscard]] bool hasAdjoint() const { return adjoint_.has_value(); }

  /// What a run with ordinary buffers takes, and the demands that it was planned for.
  [[nodiscard]] const std::shared_ptr<const Routine>& routine() const { return baked_; }
  [[nodiscard]] Demands bakedDemands() const;

  /// Adds the kernels of all the routines that it has taken so far.
  void listKernels(KernelSet& kernels) const;

  /// The scratch, counters, stand-ins and tables of steps that it keeps.
  [[nodiscard]] std::uint64_t bufferBytes() const;

  /// As Executor::enqueue(). Gives the routine that ran.
  std::shared_ptr<const Routine> enqueue(Run run, cl_event* done, std::vector<EventHandle>* each);

 private:
  /// What one routine for the program differs from another in.
  struct Variant {
    Overlap overlap = Overlap::None;
    bool writeOnlyOutput = false;
    Count scratchLimit = kUnbounded;
    bool isAdjoint = false;
    bool callbacksShareMemory = false;

    auto operator<=>(const Variant&) const = default;
  };

  struct Detour {
    Variant variant;
    bool copiesInput = false;
    bool copiesOutput = false;
  };

  [[nodiscard]] const Route& routeOf(bool isAdjoint) const {
    return isAdjoint ? adjoint_.value() : forward_;
  }
  [[nodiscard]] Demands demandsOf(const Variant& variant) const;
  [[nodiscard]] Detour detourFor(const RunRegions& regions, bool isAdjoint) const;
  Executor& executorFor(const Variant& variant);

  /// Falls back on copies if the detour's routine needs more memory than the device allows.
  Executor& executorWithin(Detour& detour);

  /// Replaces one side's planes by stand-ins.
  void lendStandIns(Side side, const Regions& regions, Run& run, Leases& leases);

  Route forward_;
  std::optional<Route> adjoint_;
  Demands demands_;
  std::shared_ptr<Compiler> compiler_;
  std::shared_ptr<const Environment> environment_;
  std::map<Variant, Executor> executors_;
  Detour usual_;
  std::shared_ptr<const Routine> baked_;
  Count scratchLimit_;           ///< lowered once the device has had no room for more
  bool ignoredScratch_ = false;  ///< so that the log says it once
  BufferPool scratch_;
  BufferPool counters_{BufferPool::Contents::Zeros};
  std::array<BufferPool, 2> inputStandIns_;
  std::array<BufferPool, 2> outputStandIns_;
};

}  // namespace clfft
