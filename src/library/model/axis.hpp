// The indices of the data: their lengths and strides, and what is computed along them.
#pragma once

#include <cstdlib>
#include <optional>
#include <span>
#include <vector>

#include "model/encoding.hpp"
#include "model/segments.hpp"

namespace clfft {

/// Which scalars an element has, and where.
enum class Layout { Interleaved, Planar, Real };

enum class Kind {
  Complex,  ///< neither side is half of a spectrum; so cosines and real convolutions count too
  RealToComplex,
  ComplexToReal,
};

/// How the output buffers lie relative to the input buffers.
enum class Overlap {
  None,
  SameStart,  ///< each output buffer is the corresponding input buffer
  Arbitrary,
};

/// The reading or the writing end of a problem or a pass.
enum class Side { In, Out };

/// How many scalars one unit of stride spans.
constexpr Count scalarsPerStride(Layout layout) {
  return layout == Layout::Interleaved ? 2 : 1;
}

constexpr Count bufferCount(Layout layout) {
  return layout == Layout::Planar ? 2 : 1;
}

/// The number of bins stored for a real transform.
constexpr Count hermitianLength(Count realLength) {
  return realLength / 2 + 1;
}

/// One index of the data. A kernel finds an element's offset in the source as the sum over all axes
/// of index * `in`, and its position, column and so on as the same sum with those weights.
/// A program gives the strides and the ordinal; the planner adds the rest when it splits a line.
struct Axis {
  Count length = 1;
  Count in = 0;           ///< stride in the memory that is read; may be negative
  Count out = 0;          ///< stride in the memory that is written; may be negative
  Count position = 0;     ///< weight in the index along an axis of the subproblem, before any split
  Count column = 0;       ///< weight in the column number of a Twiddle
  Count residue = 0;      ///< weight in k % period, for bin k of a long real line
  Count filter = 0;       ///< stride in the factor of a Product. See also Problem::loops.
  Count ordinal = 0;      ///< weight in the element's ordinal. See ValueFunction::lengths.
  std::size_t along = 0;  ///< which axis that position is on. Each has its own sum.
  std::size_t counted = 0;  ///< which axis of a formula that ordinal is on. See Evaluate.

  [[nodiscard]] Count stride(Side side) const { return side == Side::In ? in : out; }

  /// How far apart neighbours lie, in either direction.
  [[nodiscard]] Count spacing(Side side) const { return std::abs(stride(side)); }

  /// Whether a loop moves along an axis that is being transformed.
  [[nodiscard]] bool isTransformed() const { return position != 0 || column != 0 || residue != 0; }
  [[nodiscard]] bool isPartOfLine() const { return isTransformed() || filter != 0; }

  /// Whether it is, or is a factor of, that axis of the subproblem.
  [[nodiscard]] bool movesAlong(std::size_t axis) const {
    return along == axis && (position != 0 || residue != 0);
  }

  /// An axis of `count` indices, each of which steps as far as `factor` of these.
  [[nodiscard]] Axis timesWeights(Count factor, Count count) const {
    return {count,           in * factor,      out * factor,    position * factor,
            column * factor, residue * factor, filter * factor, ordinal * factor,
            along,           counted};
  }
  bool operator==(const Axis&) const = default;
};

/// What is computed along an axis. Cosines and sines have FFTW's definitions.
enum class Basis { Fourier, Cosine, Sine, CircularFilter, LinearFilter };

/// A transformed axis.
struct Dimension : Axis {
  Basis basis = Basis::Fourier;
  Segments input;  ///< empty if each element is stored at its own index
  Segments output;
  std::optional<Count> inWeights;  ///< where those of the stored elements start, among all weights
  std::optional<Count> outWeights;
  int type = 0;      ///< of a cosine or sine transform: 1 to 4
  Count taps = 1;    ///< of a filter
  Count origin = 0;  ///< the tap that has no delay

  /// Whether kernels should take its stored lengths as arguments. The planner sets this.
  bool opensBounds = false;

  [[nodiscard]] const Segments& segments(Side side) const {
    return side == Side::In ? input : output;
  }
  [[nodiscard]] std::optional<Count> weights(Side side) const {
    return side == Side::In ? inWeights : outWeights;
  }
  [[nodiscard]] bool isWeighted() const { return inWeights || outWeights; }
  [[nodiscard]] bool isMapped() const { return !input.empty() || !output.empty() || isWeighted(); }
  [[nodiscard]] bool isCosine() const { return basis == Basis::Cosine || basis == Basis::Sine; }
  [[nodiscard]] bool isFiltered() const {
    return basis == Basis::CircularFilter || basis == Basis::LinearFilter;
  }

  /// The axis with the length that is stored on one side, which may hold half of a spectrum.
  [[nodiscard]] Axis stored(Side side, bool halved = false) const;

  /// The highest index that is stored on one side, plus one.
  [[nodiscard]] Count storedEnd(Side side) const {
    return segments(side).empty() ? length : segments(side).back().end;
  }

  /// Whether it is a linear filter whose two sides are stored from index 0 on. Only such an axis
  /// can be cut into overlapping sections.
  [[nodiscard]] bool allowsSections() const;
  bool operator==(const Dimension&) const = default;
};

/// The same axis with its map and its weights on one side only.
Dimension oneSided(const Dimension& whole, Side side);

template <class Axes>
Count elementCount(const Axes& axes) {
  Count count = 1;
  for (const Axis& axis : axes) count = saturatingProduct(count, axis.length);
  return count;
}

/// The highest offset that the axes address, less the lowest, plus one. Saturates at kUnbounded.
Count extent(std::span<const Axis> axes, Side side);

/// How much of that lies before offset 0, because of negative strides.
Count extentBefore(std::span<const Axis> axes, Side side);

/// The places of the axes, from the smallest spacing to the largest.
std::vector<std::size_t> orderOfSpacing(std::span<const Axis> axes, Side side);

/// True if each axis steps over all that the faster ones cover, starting from runs of
/// `runLength`. That proves that no two runs overlap.
bool isNested(std::span<const Axis> axes, Side side, Count runLength = 1);

}  // namespace clfft
