// What the parts of the generator share while they write the tile body of one pass.
#pragma once

#include <functional>
#include <vector>

#include "codegen/kernel_scope.hpp"
#include "codegen/memory/lane_order.hpp"
#include "codegen/steps/geometry.hpp"

namespace clfft {

struct Line {
  Index in;  ///< its offset in the source
  Index out;
  Condition exists;            ///< false if the tile has room for more lines than the pass has left
  std::vector<Index> indices;  ///< in each of the pass's loops
  std::span<const Axis> loops;

  /// The sum over the loops of index * weight. For a stride, which may be open, see Emitter::sum().
  [[nodiscard]] Index sum(Count Axis::*weight) const;

  /// The same for the positions along one axis.
  [[nodiscard]] Index position(std::size_t along = 0) const;
};

/// A butterfly, a mirror pair or a single element.
struct Task {
  Coordinates at;
  std::vector<Line> lines;  ///< those of a vector, in their own order
  Condition active;         ///< false for a work-item that only repeats another's task
  bool clamped = false;     ///< see Emitter::line()
  std::vector<Element> elements;
};

class Emitter {
 public:
  /// For one of the kernel's passes.
  Emitter(KernelScope& scope, std::size_t pass);

  [[nodiscard]] const Pass& pass() const { return pass_; }
  [[nodiscard]] const Access& access(Side side) const { return side == Side::In ? in_ : out_; }
  [[nodiscard]] const Schedule& schedule() const { return scope_.pass(passIndex_).schedule; }
  [[nodiscard]] const Tiling& tiling() const { return tiling_; }
  [[nodiscard]] Count lanes() const { return laneOrder_.lanes; }
  [[nodiscard]] LaneOrder laneOrder() const { return laneOrder_; }
  [[nodiscard]] Width width() const { return lanes() > 1 ? Width::Lanes : Width::Scalar; }
  KernelScope& scope() { return scope_; }
  [[nodiscard]] Source& source() const { return scope_.source(); }
  TableSet& tables() { return scope_.tables(); }

  /// This pass's argument. Asking for it makes it a parameter of the kernel.
  Value use(const NumberRole& role) { return scope_.use(Number{role, passIndex_}); }
  Value use(const Role& role) { return scope_.use(role); }

  /// The arguments with a view's buffers, the real plane first.
  std::vector<Code> buffers(Side side);

  /// The variables that point to a view's start in those buffers. openViews() declares them.
  [[nodiscard]] std::vector<Code> dataPointers(Side side) const;

  /// Where a view starts, in scalars.
  Value dataOffset(Side side) {
    return use(side == Side::In ? CountRole::SourceOffset : CountRole::SinkOffset);
  }

  /// One of the pass's numbers: a constant, or an argument if it is open.
  [[nodiscard]] Index number(PassNumber number) const;

  /// The sum over the loops of index * stride, for a stride that is In, Out or Filter.
  [[nodiscard]] Index sum(const Line& line, PassNumber::What stride) const;

  /// Sets the line's offsets from its indices.
  void place(Line& line) const;

  /// Sets the number of the tile that the code from here on works on, within its block.
  void setTile(Index tile, Index block = 0) {
    tile_ = std::move(tile);
    block_ = std::move(block);
  }

  /// Emits a loop in which `body` works on this tile of each turn. See Pass::takesTurns.
  void forEachTurn(const Index& tile, const std::function<void()>& body);
  Index turnCount();

  /// Whether the stores of that tile add to what the sink holds.
  [[nodiscard]] Condition adds() const;

  /// A pointer to constants. If turns reload them, it seems to a compiler to depend on the turn.
  Code constantsAt(const Code& pointer);
  void setReloadsInTurns(bool reloads) { reloadsInTurns_ = reloads; }

  /// Says whether the stores from here on go where the turn before has stored.
  void setMeetsEarlierTurns(bool meets) { meetsEarlierTurns_ = meets; }

  /// The tile's line with this number. If it `clamps`, a line that does not exist stands for the
  /// last one, so that it can be loaded without a guard.
  Line line(const Index& number, bool clamps = false);

  /// The line in one lane of the vector that `at` is in.
  Line lineInLane(const Coordinates& at, const Index& lane) {
    return line(at.back() * lanes() + laneOrder_(lane));
  }

  /// The task with these coordinates, its elements placed but not yet read.
  Task task(const Phase& phase, const Coordinates& at, bool clamps = false);

  /// The sum over the tile's axes of coordinate * stride.
  [[nodiscard]] Index withinTile(const Coordinates& at, PassNumber::What stride) const;

  /// The element's index along an axis of the subproblem. Each of its coordinates counts `spread`
  /// times. See needsPositions().
  [[nodiscard]] Index position(const Coordinates& at, const Line& line, std::size_t along = 0,
                               Count spread = 1) const;

  /// The element's index j in a map. See IndexMap.
  [[nodiscard]] Index mapIndex(const IndexMap& map, const Coordinates& at, const Line& line) const;

  /// Whether the code being written runs only if startsEven() holds for this side.
  [[nodiscard]] bool startsEven(Side side) const { return evenSide_ == side; }
  void setEvenSide(std::optional<Side> side) { evenSide_ = side; }

  /// Whether one side's data is of no more use to the launch. See Address::streamed.
  [[nodiscard]] bool streams(Side side) const {
    return side == Side::In ? streamsIn_ : streamsOut_;
  }
  void setStreams(Side side, bool streams) {
    (side == Side::In ? streamsIn_ : streamsOut_) = streams;
  }

  /// See Address::kept.
  [[nodiscard]] bool keepsSink() const { return keepsSink_; }
  void keepSink() { keepsSink_ = true; }

 private:
  /// As line(), for a pass with open lengths. Its offsets are not yet set.
  Line lineOfOpenLoops(const Index& number, bool clamps);

  /// Lines that are clamped one by one seem unrelated, so each would load what it has in common
  /// with the next. Instead, a last tile that is not full starts earlier, and repeats some lines.
  [[nodiscard]] bool movesLastTileBack() const;

  /// As line() for such a pass, without the offsets. A repeated line does not `exist`.
  Line lineOfWholeTiles(const Index& number);

  KernelScope& scope_;
  std::size_t passIndex_;
  const Pass& pass_;
  const Tiling& tiling_;
  Access in_;
  Access out_;
  LaneOrder laneOrder_;
  Index tile_;
  Index block_;
  std::optional<Side> evenSide_;
  bool streamsIn_ = false;
  bool streamsOut_ = false;
  bool keepsSink_ = false;
  bool meetsEarlierTurns_ = true;
  bool reloadsInTurns_ = false;
};

}  // namespace clfft
