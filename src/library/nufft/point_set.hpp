// Points on a grid, in the caller's order and, once that is needed, sorted into the tiles' bins.
#pragma once

#include <map>

#include "nufft/coordinates.hpp"

namespace clfft::nufft {

/// The points in some order. `order` has the caller's index of each, or is null if that is the
/// order.
struct PointList {
  cl_mem points = nullptr;
  cl_mem order = nullptr;
};

/// As in kernels/nufft/nufft_tiles.cl.
struct Totals {
  cl_uint crowds = 0;
  cl_uint largeCrowds = 0;
  cl_uint parts = 0;
};

/// Not thread-safe.
class PointSet {
 public:
  PointSet(Workshop workshop, Grid grid, bool hasFactors);

  [[nodiscard]] const Workshop& workshop() const { return workshop_; }
  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  [[nodiscard]] Count count() const { return count_; }

  /// Built at its first use.
  const Kernel& kernel(Task task, Count vectors = 1);

  /// Replaces the points, in the same buffers unless forget() came first.
  void place(const Coordinates& coordinates, const Placing& placing, Commands& commands);

  /// Lets go of all buffers, so that queued runs can keep them.
  void forget();

  /// The points must be in place. It waits, but on a queue of its own, so not for the caller's
  /// work.
  void sort();

  /// Sorts the points if this run of interpolation is the one for that.
  void prepareInterpolation();

  [[nodiscard]] PointList sorted() const { return {buffers_.sorted.get(), buffers_.order.get()}; }
  [[nodiscard]] PointList forInterpolation() const;

  /// Whether that list's neighbours find their cells in the nearest cache.
  [[nodiscard]] bool interpolatesNearby() const;

  // These need sort().
  [[nodiscard]] cl_mem starts() const { return buffers_.starts.get(); }
  [[nodiscard]] cl_mem parts() const { return buffers_.parts.get(); }
  [[nodiscard]] cl_mem crowds() const { return buffers_.crowds.get(); }
  [[nodiscard]] cl_mem largeCrowds() const { return buffers_.largeCrowds.get(); }
  [[nodiscard]] const Totals& totals() const { return totals_; }
  [[nodiscard]] Count partSize() const { return scheme_.tiling.partSize(scheme_.grid, count_); }

  [[nodiscard]] Count heldBytes() const;

 private:
  struct Buffers {
    Reusable placed, sorted, order, starts, crowds, largeCrowds, parts, totals;
    Reusable pairs, digits;  ///< only while it sorts
  };

  /// Leaves (bin, index) for each point in `pairs`, in the order of the bins.
  void sortPairs(Commands& commands);
  void listCrowds(Commands& commands);

  Workshop workshop_;
  Scheme scheme_;
  std::map<std::pair<Task, Count>, Kernel> kernels_;
  QueueHandle queue_;
  Buffers buffers_;
  Count count_ = 0;
  Totals totals_;
  Count placings_ = 0;
  Count interpolations_ = 0;
  Sorting sorting_ = Sorting::Never;
  bool isCompact_ = false;
  bool isSorted_ = false;
};

}  // namespace clfft::nufft
