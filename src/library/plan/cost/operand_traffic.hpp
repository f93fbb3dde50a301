// What a pass's Evaluate steps load beside its tile.
#pragma once

#include <vector>

#include "model/pass.hpp"

namespace clfft {

/// It leaves out operands that are the same for all lines, which stay in the first cache.
class OperandTraffic {
 public:
  explicit OperandTraffic(const Pass& pass);

  /// For a tile of this many lines. These share the rows that they have in common, as the
  /// neighbouring frames of a polyphase filter do.
  [[nodiscard]] Count bytesOfTile(Count lines) const;

  /// The loads that a work-item spares for each element, if it has that element of all these lines.
  [[nodiscard]] Count loadsSpared(Count lines) const;

  /// For the whole pass.
  [[nodiscard]] Count memoryBytes() const { return memoryBytes_; }

 private:
  struct Row {
    Count bytes = 0;
    Count ownLines = kUnbounded;  ///< a line that is this much later reaches another load's row
  };

  void add(const Pass& pass, const Evaluate& step, std::size_t operand);
  void findRepeats(const Evaluate& step, const Axis& lines);

  std::vector<Count> ownLinesOfLoads_;  ///< of a first step, as in Row
  std::vector<Row> rows_;               ///< of the first line
  Count memoryBytes_ = 0;
};

}  // namespace clfft
