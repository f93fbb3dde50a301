// How the elements of a tile are found in memory: a format for each, and a map for each axis.
#pragma once

#include <algorithm>
#include <optional>

#include "model/axis.hpp"
#include "model/callback.hpp"
#include "model/table.hpp"

namespace clfft {

/// The memory of a run. An array lies in one of these.
enum class Buffer {
  Input,
  Output,
  Scratch,
  Filter,    ///< its spectrum
  Weights,   ///< the user's, of all axes
  PreData,   ///< of the pre-callback; may be null
  PostData,  ///< of the post-callback; may be null
  Counters,  ///< of a fused launch; all zeros before it and after it
  Arrays,    ///< the first of a formula's; see arrayBuffer()
};

/// Without a formula's arrays.
inline constexpr std::size_t kBufferCount = static_cast<std::size_t>(Buffer::Arrays);

constexpr Buffer arrayBuffer(std::size_t array) {
  return static_cast<Buffer>(kBufferCount + array);  // NOLINT(*EnumCastOutOfRange)
}

/// The reverse, for a buffer from Buffer::Arrays on.
constexpr std::size_t arrayIn(Buffer buffer) {
  return static_cast<std::size_t>(buffer) - kBufferCount;
}

constexpr Buffer callbackData(Side side) {
  return side == Side::In ? Buffer::PreData : Buffer::PostData;
}

/// Real samples that a tile takes two at a time, as the two parts of one element.
struct Pairs {
  Count stride = 1;       ///< from the first sample to the second
  std::size_t along = 0;  ///< see Axis
  Count position = 1;     ///< that the second is beyond the first

  bool operator==(const Pairs&) const = default;
};

/// How one complex element is stored.
struct ElementFormat {
  Layout layout = Layout::Interleaved;
  Encoding encoding = Encoding::Native;
  std::optional<Pairs> pairs;  ///< without them, a real layout has no imaginary parts
  std::optional<Accessor> accessor;

  [[nodiscard]] bool hasAdjacentPairs() const { return pairs && pairs->stride == 1; }
  bool operator==(const ElementFormat&) const = default;
};

/// A Fourier axis of a half spectrum, other than the halved one. The image of k is -k % length.
struct MirroredAxis {
  Count length = 1;
  Count stride = 1;

  bool operator==(const MirroredAxis&) const = default;
};

/// Which stored element each element is, along one axis. The segments take the index
///
///   j = period * (position in the loops + spread * position in the tile) + residue
///
/// where positions and residues are sums over the pass's axes (see Axis). Usually period and spread
/// are 1 and the residue is 0, so that j is the position. The pass's strides address memory as if
/// element j were stored at j, and the map adds (stored index - j) * stride.
struct IndexMap {
  Segments segments;
  Count stride = 1;
  std::size_t along = 0;  ///< see Axis
  Count period = 1;       ///< above 1 if a line holds every period-th bin of a longer spectrum
  Count spread = 1;       ///< 2 if the tile takes real samples in pairs, while j counts samples

  /// Unless it is 0, the line is the spectrum of this many real samples. See fold().
  Count foldedLength = 0;
  bool zeroesImaginary = false;  ///< of bins 0 and foldedLength / 2, which are real

  /// With these, it folds a spectrum of several axes: X[j, k] = conj(stored[N - j, -k]). Bins 0 and
  /// N / 2 have both an element and its image stored, and the one that lies first stands for both.
  /// The array's strides are nested, and these axes are among the pass's loops.
  std::vector<MirroredAxis> mirroredAxes;

  /// Whether tuning files mark the view as "+placed". They do not if it only folds or truncates.
  bool isPlaced = true;

  /// If this is set the map is *open*: kernels take its numbers as arguments, and know only that no
  /// segment ends above the bound. An open map has a period of 1, and stores no mirror images.
  std::optional<Count> bound;

  /// If this is set, the segments take its entry j in place of j.
  std::optional<Powers> order;

  /// Whether all that it does is to end the line: each element is at its own index, less `begin`.
  [[nodiscard]] bool onlyBounds() const;

  bool operator==(const IndexMap&) const = default;
};

/// Presents the half spectrum of N real samples, for even N, with N / 2 bins in a row. It then fits
/// where the samples will be. Bins 0 and N / 2 become real once the other axes are transformed, so
/// they can travel as one column:
///
///   x[0, k] = h(stored[0, k]) + i h(stored[N / 2, k]),   h(a[k]) = (a[k] + conj(a[-k])) / 2
///
/// The bins have a stride of 1. Each other stride is a multiple of what the faster axes span.
struct PackedEdges {
  Count middle = 1;                ///< N / 2
  Count pitch = 2;                 ///< of the rows
  std::vector<MirroredAxis> axes;  ///< those that k counts
  bool negatesMiddle = false;      ///< so that it has its sign once the column is conjugated
  bool operator==(const PackedEdges&) const = default;
};

/// Whether a store adds to what memory holds.
enum class Adding {
  Never,
  ToEarlierTurns,  ///< only where an earlier turn of its line has stored; see Pass::turnShift()
  Always,
};

/// The strides of a view are in the pass's axes. Access sums up what the two imply.
struct View {
  Buffer buffer = Buffer::Input;
  Count offset = 0;  ///< in scalars; a kernel argument
  ElementFormat format;

  /// At most one for each axis. Only the first may fold, change signs or split the parts.
  std::vector<IndexMap> maps;

  /// Only a source without maps has them, and only in a pass whose tile has none of the bins' axis.
  std::optional<PackedEdges> edges;

  /// Its tiles are the sections of overlap-save. They overlap, and those at the edges reach beyond
  /// the data, which the maps bound.
  bool isSection = false;

  /// Unless it is 0, only this many blocks of a fused launch lie here at once: block b in the place
  /// of block b % ringBlocks.
  Count ringBlocks = 0;

  bool writeOnly = false;
  bool isReadAgain = false;  ///< so a pass that reads it may neither discard nor overwrite it
  bool mayStartOdd = false;  ///< at an odd scalar of the buffer, so that pairs are not aligned
  Count firstOrdinal = 0;    ///< of the element at `offset`; a kernel argument

  /// It holds the spectra that the filters of a bank share, and so may only be read. They lie as
  /// the filter's spectrum does: an element's bin is at its offset here, plus its `filter` weights.
  bool liesAsFilter = false;

  Adding adding = Adding::Never;

  /// Whether what one pass stores here can be loaded again by the next.
  [[nodiscard]] bool holdsIntermediates() const;

  /// Null if each element is stored at its own index along that axis.
  [[nodiscard]] const IndexMap* mapAlong(std::size_t axis) const;

  /// Whether a map moves elements along an axis of the pass.
  [[nodiscard]] bool isMapped(const Axis& axis) const {
    return axis.movesAlong(axis.along) && mapAlong(axis.along) != nullptr;
  }

  [[nodiscard]] bool hasOpenMap() const {
    return std::any_of(maps.begin(), maps.end(), [](const IndexMap& map) { return map.bound; });
  }

  /// Whether the parts are split only because an open map may end between them.
  [[nodiscard]] bool mayEndWithinPair() const;

  /// Whether a map sends the two parts of an element to different places.
  [[nodiscard]] bool splitsParts() const;

  /// Whether each imaginary part directly follows its real part.
  [[nodiscard]] bool hasAdjacentParts() const;

  /// The stride between whole elements that leaves no gap.
  [[nodiscard]] Count elementStride() const {
    return format.layout == Layout::Real && hasAdjacentParts() ? 2 : 1;
  }

  [[nodiscard]] bool isFolded() const { return !maps.empty() && maps.front().foldedLength != 0; }

  [[nodiscard]] bool isPermuted() const { return !maps.empty() && maps.front().order; }

  /// Whether a loop with this stride may lead to an element's mirror image, and so to another line.
  [[nodiscard]] bool mirrorsAlong(Count stride) const;
  bool operator==(const View&) const = default;
};

// Each of these puts one more transformation between the tile and what the view already does.

/// Along the first axis, whose stride is given, elements from position `length` on read as zero and
/// are not written.
void truncate(View& view, Count length, Count stride);

/// Presents the stored half of the spectrum of N = `length` real samples as the whole first axis:
///   X[j] = stored[j] for j <= N / 2, and conj(stored[N - j]) above.
/// `stride` is that of the stored bins.
void fold(View& view, Count length, Count period, Count stride);

/// Takes real samples in pairs along an axis: z[n] = x[2n] + i x[2n + 1]. The caller doubles the
/// axis's stride.
void pairSamples(View& view, const Axis& axis, Side side);

}  // namespace clfft
