// One trip through memory: load a tile through a view, apply steps, store it through a view.
#pragma once

#include <optional>
#include <vector>

#include "model/problem.hpp"
#include "model/step.hpp"

namespace clfft {

enum class Buffer { Input, Output, Scratch };

/// Presents the stored half of a real transform's spectrum as the whole. An element's bin is
/// period * position + residue, and a bin above length / 2 is the conjugate of bin length - bin.
struct HermitianFold {
  Count length = 1;
  Count period = 1;
  Count stride = 1;  ///< between neighbouring bins in memory

  bool operator==(const HermitianFold&) const = default;
};

/// How complex elements are found in memory. Strides are in the pass's axes.
struct View {
  Buffer buffer = Buffer::Input;
  Storage storage = Storage::Interleaved;
  Count offset = 0;                   ///< in scalars; a kernel argument
  std::optional<Count> pairStride;    ///< real storage: the imaginary part is this much further
  std::optional<Count> limit;         ///< positions from here on read as zero and are not written
  std::optional<HermitianFold> fold;  ///< complex storage only
  std::optional<Callback> callback;

  /// Whether what one pass stores here can be loaded again by the next.
  [[nodiscard]] bool holdsIntermediates() const {
    return storage != Storage::Real && !fold && !callback;
  }
  bool operator==(const View&) const = default;
};

/// The length of each axis of a tile.
using Extents = std::vector<Count>;

struct Pass {
  Precision precision = Precision::Single;
  std::vector<Axis> tile;   ///< the axes that a work-group holds whole, as they are loaded
  std::vector<Axis> loops;  ///< fastest first; each combination of their indices is a "line"
  View source;
  View sink;
  std::vector<Step> steps;

  [[nodiscard]] const View& view(Side side) const { return side == Side::In ? source : sink; }
  [[nodiscard]] Count lineCount() const { return elementCount(loops); }
  bool operator==(const Pass&) const = default;
};

/// Updates a tile's extents to what they are after the step.
void advance(Extents& extents, const Step& step);

/// The tile's extents as it is loaded or as it is stored.
Extents tileExtents(const Pass& pass, Side side);

/// The tile's axes, with the lengths that they have as it is loaded or as it is stored.
std::vector<Axis> tileAxes(const Pass& pass, Side side);

/// A group's data has the tile's axes and then one more dimension that counts its lines.
/// These are their strides.
std::vector<Count> dimensionStrides(const Pass& pass, Side side);

/// Those dimensions from the smallest stride to the largest.
std::vector<std::size_t> dimensionOrder(const Pass& pass, Side side);

/// The bytes that the pass reads or writes.
Count trafficBytes(const Pass& pass, Side side);

/// The local memory that the pass's callbacks asked for.
Count callbackLocalBytes(const Pass& pass);

/// Passes to run in order, and the temporary memory that they share.
struct Plan {
  std::vector<Pass> passes;
  Count scratchBytes = 0;
};

}  // namespace clfft
