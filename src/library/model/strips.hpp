// Where a tile lies in memory without gaps, so that a CPU can move it as whole vectors. With a, b
// and c for the lines in three lanes:
//
//   a run   a0 a1 b0 b1 c0 c1        shuffled apart, as one piece
//   rows    a0 a1 a2 ... b0 b1 b2    transposed, a square at a time
#pragma once

#include "model/access.hpp"
#include "model/schedule.hpp"

namespace clfft {

/// Elements of one line that lie end to end.
struct Strip {
  /// Of the tile, fastest first. The number after the tile's last axis stands for the two samples
  /// of a pair, where other elements lie between them.
  std::vector<std::size_t> axes;
  Count length = 1;

  [[nodiscard]] bool exists() const { return !axes.empty(); }
};

/// What each line has in a run, if one side is moved in runs. That is for short strips which the
/// next line continues, unless they are better moved as rows.
Strip runStrip(const Pass& pass, const Access& access, const CpuSchedule& schedule, Side side);

/// A strip that fills a vector, if there is one and neighbouring lines are not neighbours in
/// memory. It has several axes only if the fastest is too short alone.
Strip rowStrip(const Pass& pass, const Access& access, const CpuSchedule& schedule, Side side);

}  // namespace clfft
