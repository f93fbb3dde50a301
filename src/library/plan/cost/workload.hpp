// What one work-group of a scheduled pass has to do, counted without generating it.
#pragma once

#include <vector>

#include "model/phase.hpp"
#include "plan/cost/operand_traffic.hpp"

namespace clfft {

/// How a group meets global memory on one side.
struct Traffic {
  Count bytes = 0;        ///< to or from the cache
  Count memoryBytes = 0;  ///< without what it loads a second time
  Count scalarBytes = 0;
  Count tileRun = 0;    ///< contiguous bytes that the group touches
  Count rowRun = 0;     ///< contiguous bytes along the fastest dimension, or in a run of lines
  Count accessRun = 0;  ///< contiguous bytes that neighbouring work-items touch at once
  Count alignment = 0;  ///< the power of two, up to 128, that those accesses start at
  Count stride = 0;     ///< bytes from one run to the next
};

/// Operation counts are per work-item, in vectors if the schedule has lanes.
struct Workload {
  Count groups = 0;
  Count turns = 1;        ///< each group does the rest this many times
  Count points = 0;       ///< the most complex values that a GPU's work-item holds at once
  Count largestTask = 0;  ///< in complex values
  Count largestRadix = 0;
  Count largePhases = 0;  ///< whose tasks hold two dozen values or more
  Count tasks = 0;
  Count arithmetic = 0;
  Count tableLoads = 0;
  Count localAccesses = 0;  ///< of one complex value
  Count twiddleLoads = 0;   ///< those table loads that differ for each line, in a Twiddle
  Count distantLoads = 0;   ///< those that miss the first cache, as the table is so wide
  Count permuted = 0;       ///< elements that a Permute step moves
  Count mirrors = 0;        ///< tasks of a Mirror step
  Count spills = 0;  ///< on a CPU: each operation, times its task's points beyond the registers
  Count longArithmetic = 0;     ///< the operations of tasks with over twice as many as those hold
  Count collidingAccesses = 0;  ///< by butterflies that overfill a set of a CPU's first cache
  Count exchanges = 0;
  Count localBytes = 0;              ///< without padding
  bool wraps = false;                ///< a tile may span the end of the first loop
  bool loadsEdges = false;           ///< some elements take four loads
  double partialVectors = 0;         ///< the share of vectors in which some lanes have no line
  double linesInPartialVectors = 0;  ///< as a share of all lanes
  Traffic in;
  Traffic out;
};

/// What one task of a phase does.
struct TaskWork {
  Count arithmetic = 0;
  Count tableLoads = 0;
  Count localAccesses = 0;
  Count twiddleLoads = 0;
  Count distantLoads = 0;
  Count permuted = 0;
  Count mirrors = 0;
};

/// Counts for all schedules with the same phases. A plan rates thousands that differ only in the
/// shape of their groups, so the rest is worked out once.
class WorkCounter {
 public:
  /// The pass must outlive the counter.
  WorkCounter(const Pass& pass, const Schedule& schedule);

  [[nodiscard]] const std::vector<Phase>& phases() const { return phases_; }
  [[nodiscard]] const Access& access(Side side) const { return side == Side::In ? in_ : out_; }
  [[nodiscard]] Workload count(const GpuSchedule& schedule) const {
    return withWorkItems(countTile(schedule), schedule);
  }
  [[nodiscard]] Workload count(const CpuSchedule& schedule) const;

  /// The two halves of count(): what follows from the tile's lines alone, and then the rest.
  [[nodiscard]] Workload countTile(const Tiling& tiling) const;
  [[nodiscard]] Workload withWorkItems(const Workload& tile, const GpuSchedule& schedule) const;

  [[nodiscard]] Count localBytes(const GpuSchedule& schedule) const;
  [[nodiscard]] Count localBytes(const CpuSchedule& schedule) const;

 private:
  [[nodiscard]] Traffic traffic(Side side, const Tiling& tiling) const;

  [[nodiscard]] Count collidingAccesses(const CpuSchedule& schedule) const;

  /// Adds one work-item's share of the tasks, if `threads` of them share `vectors` lines.
  [[nodiscard]] Workload withTasks(Workload work, Count vectors, Count threads) const;

  const Pass& pass_;
  std::vector<Phase> phases_;
  std::vector<TaskWork> taskWork_;  ///< for each phase
  std::vector<Count> tasksInLine_;  ///< likewise
  Count heldTwiddles_;
  Access in_;
  Access out_;
  OperandTraffic operands_;
  Count localScalars_ = 0;  ///< for each line of a GPU's tile
  Count splitScalars_ = 0;  ///< the same with a split exchange
};

}  // namespace clfft
