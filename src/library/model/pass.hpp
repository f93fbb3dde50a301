// One trip through memory: load a tile through a view, apply steps, store it through a view.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "model/fixed_kernel.hpp"
#include "model/pass_number.hpp"
#include "model/step.hpp"

namespace clfft {

struct Pass {
  Precision precision = Precision::Single;
  std::vector<Axis> tile;   ///< the axes that a work-group holds whole, as they are loaded
  std::vector<Axis> loops;  ///< fastest first; each combination of their indices is a "line"
  View source;
  View sink;
  std::vector<Step> steps;
  std::optional<FixedKernel> kernel;  ///< which then does the loads, the work and the stores
  bool inPlace = false;               ///< the sink is the source's memory

  bool isLaterSlice = false;  ///< it repeats the work of an earlier pass, on other data

  bool holdsInterleavedLines = false;  ///< along the tile's last axis, which would else be a loop

  /// How many of the last loops number the blocks of a fused launch. No tile spans two blocks.
  std::size_t blockLoops = 0;

  /// If set, the pass is not fused, and its blocks are *turns*: a group takes its tile of each, one
  /// after another. So it can add them up in the sink, in a fixed order.
  bool takesTurns = false;

  /// The batch that its loops include, if similar problems differ in nothing else. Otherwise 0.
  Count items = 0;

  bool isQuick = false;          ///< planned with Effort::Quick, so most of its numbers are open
  bool isOutline = false;        ///< see model/outline.hpp
  std::vector<PassNumber> open;  ///< in an outline, the numbers that are stand-ins

  [[nodiscard]] bool isOpen(PassNumber number) const {
    return std::find(open.begin(), open.end(), number) != open.end();
  }
  [[nodiscard]] const View& view(Side side) const { return side == Side::In ? source : sink; }
  [[nodiscard]] Count lineCount() const { return elementCount(loops); }
  [[nodiscard]] std::span<const Axis> innerLoops() const {
    return std::span(loops).first(loops.size() - blockLoops);
  }
  [[nodiscard]] Count blockCount() const { return elementCount(std::span(loops).last(blockLoops)); }
  [[nodiscard]] Count turnCount() const { return takesTurns ? blockCount() : 1; }

  /// How many elements further along the tile's first axis each turn stores than the one before.
  /// Nothing unless turns meet in that way.
  [[nodiscard]] std::optional<Count> turnShift() const;
  bool operator==(const Pass&) const = default;
};

/// The tile's extents as it is loaded or as it is stored.
Extents tileExtents(const Pass& pass, Side side);

/// The tile's axes, with the lengths that they have as it is loaded or as it is stored.
std::vector<Axis> tileAxes(const Pass& pass, Side side);

/// The user's code on one side, of either form. Null if there is none.
const UserCode* userCodeOf(const Pass& pass, Side side);

/// Whether a step sees and changes the values just as one side's view stores them.
bool changesStoredValues(const Pass& pass, Side side);

/// Those of all its Evaluate steps.
std::vector<Operand> operandsOf(const Pass& pass);

/// Whether its results go through a cosine and a sine as they leave.
bool endsInLongArithmetic(const Pass& pass);

/// Whether it writes arrays beside its sink, which no view shows.
bool storesOperands(const Pass& pass);

/// Whether neighbouring lines load some of the same operands, as a polyphase filter's frames do.
bool linesShareOperands(const Pass& pass);

/// Sets the offsets and the first indices of its Evaluate steps to 0. They are kernel arguments.
void clearEvaluateOffsets(Pass& pass);

/// Whether any stride on one side is negative.
bool reverses(const Pass& pass, Side side);

/// Each callback's local memory is aligned for the widest type, a double16.
inline constexpr Count kCallbackAlignment = 128;

/// Where one callback's part starts within callbackLocalBytes().
Count callbackLocalStart(const Pass& pass, Side side);

/// The local memory that the pass's callbacks asked for.
Count callbackLocalBytes(const Pass& pass);

}  // namespace clfft
