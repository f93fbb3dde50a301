// What a pass can do to its tile. In the formulas, x is an axis of the tile before the step and y
// is that axis after it, and w(N) = exp(-2 pi i / N). `axis` always counts within the tile.
//
// Every transform is a forward one: the backward transform is conj(forward(conj(x))).
//
// Some steps can work on `inner` interleaved sequences: x[n] of sequence s is at n * inner + s.
//
// A label is the step's name in a plan's description, which leaves out steps that have none.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <variant>

#include "model/expression.hpp"
#include "model/table.hpp"
#include "model/text.hpp"
#include "model/view.hpp"

namespace clfft {

/// Which side of a transform is real. The other is Hermitian, so only its first
/// H(length) = length / 2 + 1 elements are kept.
enum class Symmetry { None, RealInput, RealOutput };

/// How many of `length` bins are kept.
constexpr Count keptBins(Count length, Symmetry symmetry) {
  return symmetry == Symmetry::None ? length : hermitianLength(length);
}

/// y[k] = sum over n of x[n] w(length)^(n k). An axis that is too short is extended with zeros.
///
/// With `outer` above 1 it is one half of a Cooley-Tukey step. For each c below `outer`, with
/// B = keptBins():
///   y[c * B + k] = sum over n of x[n * outer + c] w(length)^(n k)
///   y[n * outer + c] = sum over k of x[c * B + k] w(length)^(n k), if the output is real
///
/// A real side halves the arithmetic. It needs an odd length and no `inner`.
struct Dft {
  std::size_t axis = 0;
  Count length = 1;
  Count inner = 1;
  Count outer = 1;
  Symmetry symmetry = Symmetry::None;

  /// The length of the axis on one side.
  [[nodiscard]] Count extent(Side side) const {
    const bool isReal = symmetry == (side == Side::In ? Symmetry::RealInput : Symmetry::RealOutput);
    return inner * (isReal ? length : keptBins(length, symmetry)) * outer;
  }
  [[nodiscard]] std::string label() const {
    return concat(symmetry == Symmetry::None ? "dft " : "real dft ", length);
  }
  bool operator==(const Dft&) const = default;
};

/// Combines each bin with its mirror image, for a real transform of N = `length` points.
/// For even N, Z is the transform of the N / 2 pairs of samples, and X is the real transform.
struct Mirror {
  enum class Form {
    /// X[k] = (a + b) / 2 - i w(N)^k (a - b) / 2, where a = Z[k] and b = conj(Z[N / 2 - k])
    Separate,
    /// y[k] = (a + b) + i w(N)^k (a - b), where a = x[k] and b = conj(x[N / 2 - k]). If x is
    /// conj(X), then y transforms into the pairs of samples.
    Combine,
    /// For odd N, from the half spectrum X to all bins whose residue r is below H(period):
    ///   y[q * H(period) + r] = X[q * period + r], where X[N - k] = conj(X[k])
    /// With a period of 1 that is the whole spectrum.
    Extend,
    /// The reverse of Extend.
    Fold,
    /// For odd N, from the half spectrum X to the Hartley transform, which is real:
    ///   y[k] = Re(X[k]) + Im(X[k]) and y[N - k] = Re(X[k]) - Im(X[k])
    ToHartley,
    /// From the Hartley transform of real samples to their half spectrum:
    ///   y[k] = (x[N - k] + x[k]) / 2 + i (x[N - k] - x[k]) / 2
    FromHartley,
  };
  std::size_t axis = 0;
  Count length = 2;
  Form form = Form::Separate;
  Count period = 1;         ///< a factor of an odd length
  bool addsImages = false;  ///< Separate gives X[N - k] = conj(X[k]) too, and so all N bins
  bool isPacked = false;    ///< Combine has N / 2 elements, the first of which is X[0] + i X[N / 2]

  /// A plain Dft of N / 2 points comes just before this Separate, or just after this Combine. Where
  /// the radices allow, the two share a phase, which saves an exchange. See Stage::isPaired.
  bool joinsDft = false;
  Count joinedRadix = 0;  ///< in a phase: that of the paired Stage beside it, if there is one

  [[nodiscard]] bool givesHalfSpectrum() const {
    return form == Form::Separate || form == Form::Fold || form == Form::FromHartley;
  }
  [[nodiscard]] std::string label() const {
    return concat(joinsDft ? "joined mirror " : "mirror ", length);
  }
  bool operator==(const Mirror&) const = default;
};

/// y[2 n] = Re(x[n]) and y[2 n + 1] = Im(x[n]), for a real Dft. Only a GPU schedule can run it.
struct SplitParts {
  std::size_t axis = 0;

  [[nodiscard]] static std::string label() { return "split parts"; }
  bool operator==(const SplitParts&) const = default;
};

/// The spectrum of an odd number N = `length` of points, from the half spectra A and B of their
/// real and imaginary parts. For each sequence, x has A and then B.
///   y[k] = A[k] + i B[k] and y[N - k] = conj(A[k]) + i conj(B[k])
struct JoinParts {
  std::size_t axis = 0;
  Count length = 1;
  Count inner = 1;  ///< sequences, which are interleaved in y and end to end in x

  [[nodiscard]] static std::string label() { return "join parts"; }
  bool operator==(const JoinParts&) const = default;
};

/// y = x * table[i]
struct Multiply {
  /// What i is.
  enum class By {
    Coordinate,   ///< the index n along `axis`
    Position,     ///< the index along the line before it was split
    SourceIndex,  ///< the index j in the source's map
    SinkIndex,    ///< the index j in the sink's map
  };
  std::size_t axis = 0;
  Table table;
  By by = By::Coordinate;
  Count inner = 1;

  /// In an outline, `table` may be a stand-in. The kernel is then given that of this step.
  std::optional<std::size_t> tableOfStep;

  [[nodiscard]] std::string label() const { return labelOf(table); }
  bool operator==(const Multiply&) const = default;
};

/// y[k] = x[k] w(order)^(k c) in column c, between the two halves of a Cooley-Tukey step.
struct Twiddle {
  std::size_t axis = 0;
  Count order = 1;
  Count columns = 1;  ///< including the extra one of rules/rader, which is why rows() rounds up

  /// If set, the columns have this length and lie end to end on the axis. Otherwise each is a line.
  std::optional<Count> pitch;

  [[nodiscard]] Count rows() const { return pitch.value_or(ceilDiv(order, columns)); }
  [[nodiscard]] std::string label() const { return concat("twiddle ", order); }
  bool operator==(const Twiddle&) const = default;
};

/// y = x * H, or x * conj(H), where H is a complex array whose strides are the axes' `filter`.
struct Product {
  bool conjugated = false;
  Buffer factor = Buffer::Filter;
  std::optional<Count> offset;  ///< of H, in elements; a kernel argument if it is set

  [[nodiscard]] static std::string label() { return "product"; }
  bool operator==(const Product&) const = default;
};

/// Reorders a tile with one axis by a table of 16-bit indices, which has `length` entries. The
/// first `skipped` elements have no place in the table's order.
struct Permute {
  enum class Direction {
    Scatter,  ///< y[table[n]] = x[n], for n >= skipped
    Gather,   ///< y[n] = x[table[n]]
  };
  Direction direction = Direction::Scatter;
  Table table;
  Count length = 1;
  Count skipped = 0;
  Count inner = 1;

  /// The elements are real, and in the table's order they come in pairs: number m is the real part
  /// of element m / 2 if m is even, and otherwise its imaginary part.
  bool inPairs = false;

  [[nodiscard]] Count extent() const {
    if (direction == Direction::Gather) return length * inner;
    return (length - skipped) * inner / (inPairs ? 2 : 1);
  }
  [[nodiscard]] static std::string label() { return "permute"; }
  bool operator==(const Permute&) const = default;
};

/// Each sequence of a tile with one axis can keep this many numbers, saved[0] and saved[1], for a
/// later phase.
inline constexpr Count kSavedNumbers = 2;

/// saved[to] = x[0], or x[0] + saved[plus]
struct SaveFirst {
  Count to = 0;
  std::optional<Count> plus;
  Count inner = 1;

  [[nodiscard]] static std::string label() { return ""; }
  bool operator==(const SaveFirst&) const = default;
};

/// y[0] = saved[from], or x[0] + saved[from] if it `adds`
struct RestoreFirst {
  Count from = 0;
  bool adds = false;
  Count inner = 1;

  [[nodiscard]] static std::string label() { return ""; }
  bool operator==(const RestoreFirst&) const = default;
};

/// Brings sample 0 into a split Rader convolution of M = `cycle` points, and takes bin 0 out. Both
/// travel in an extra element e, which follows each line in memory. In the line at position 0:
///   y[0] = x[0] - M e, and e becomes e + x[0]
/// In all other lines e becomes 0. The product that comes next divides y[0] by -M, so the second
/// transform adds sample 0 to every result.
struct TradeFirst {
  Count cycle = 2;
  Count length = 1;  ///< of a line

  [[nodiscard]] static std::string label() { return ""; }
  bool operator==(const TradeFirst&) const = default;
};

/// y[n] = x[n] for n < length, and the rest is dropped.
struct Crop {
  std::size_t axis = 0;
  Count length = 1;

  [[nodiscard]] std::string label() const { return concat("crop ", length); }
  bool operator==(const Crop&) const = default;
};

/// y[0] = Re(x[0]), as bin 0 is in the spectrum of a real signal.
struct RealFirstBin {
  std::size_t axis = 0;

  [[nodiscard]] static std::string label() { return ""; }
  bool operator==(const RealFirstBin&) const = default;
};

/// y = conj(x)
struct Conjugate {
  [[nodiscard]] static std::string label() { return ""; }
  bool operator==(const Conjugate&) const = default;
};

/// y = x if the run is forward, and conj(x) if it is backward.
struct Orient {
  [[nodiscard]] static std::string label() { return ""; }
  bool operator==(const Orient&) const = default;
};

/// y = x * the run's scale. It may do Orient in the same multiplication.
struct Scale {
  bool orient = false;

  [[nodiscard]] static std::string label() { return ""; }
  bool operator==(const Scale&) const = default;
};

/// y = x / divisor
struct Divide {
  Count divisor = 1;

  [[nodiscard]] static std::string label() { return ""; }
  bool operator==(const Divide&) const = default;
};

/// y = x * weights[first + s], where s is the element's stored index along one axis.
/// The weights are the user's, and real. Each of a pair of samples has its own.
struct Weigh {
  Side side = Side::In;
  Count first = 0;
  std::size_t along = 0;  ///< see Axis

  [[nodiscard]] static std::string label() { return "weights"; }
  bool operator==(const Weigh&) const = default;
};

/// y = |x|, or |x|^2
struct Magnitude {
  bool squared = false;
  bool ofParts = false;  ///< each part of x is a real result, and is treated alone

  [[nodiscard]] std::string label() const { return squared ? "power" : "magnitude"; }
  bool operator==(const Magnitude&) const = default;
};

/// y = f(x, indices), for the user's function f. It sees what one side's view stores.
struct Call {
  Side side = Side::In;
  ValueFunction function;

  /// The weight in the ordinal of the stored index along each axis of the subproblem.
  std::vector<Count> ordinals;

  [[nodiscard]] static std::string label() { return ""; }
  bool operator==(const Call&) const = default;
};

/// The list of all steps. Transform is Dft in a pass, and Stage in a phase.
template <class Transform>
using StepWith = std::variant<Transform, Mirror, SplitParts, JoinParts, Multiply, Twiddle, Product,
                              Permute, SaveFirst, RestoreFirst, TradeFirst, Crop, RealFirstBin,
                              Conjugate, Orient, Scale, Divide, Weigh, Magnitude, Call, Evaluate>;

using Step = StepWith<Dft>;

/// The first step of a type, or null.
template <class Wanted>
const Wanted* findStep(const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    if (const auto* wanted = std::get_if<Wanted>(&step)) return wanted;
  }
  return nullptr;
}

template <class Wanted>
bool hasStep(const std::vector<Step>& steps) {
  return findStep<Wanted>(steps) != nullptr;
}

/// Whether the step reads Emitter::position() along an axis. In a pass without such a step, and
/// without a map there, those positions are 0.
bool needsPositions(const Step& step, std::size_t along);

/// The length of each axis of a tile.
using Extents = std::vector<Count>;

/// Updates a tile's extents to what they are after the step.
void advance(Extents& extents, const Step& step);

/// Whether only a GPU schedule can run the step.
bool needsGpuSchedule(const Step& step);

}  // namespace clfft
