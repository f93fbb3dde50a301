// What the user asked for, free of the C API's conventions.
#pragma once

#include <cstdlib>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/encoding.hpp"
#include "model/segments.hpp"

namespace clfft {

/// Which scalars an element has, and where. The API calls this a layout; its "storage" is an
/// Encoding.
enum class Storage { Interleaved, Planar, Real };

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
constexpr Count scalarsPerStride(Storage storage) {
  return storage == Storage::Interleaved ? 2 : 1;
}

constexpr Count bufferCount(Storage storage) {
  return storage == Storage::Planar ? 2 : 1;
}

/// The number of bins stored for a real transform.
constexpr Count hermitianLength(Count realLength) {
  return realLength / 2 + 1;
}

/// One index of the data. A kernel finds an element's offset in the source as the sum over all axes
/// of index * `in`, and its position, column and so on as the same sum with those weights.
/// A Problem sets the strides and the ordinal; the planner adds the rest when it splits a line.
struct Axis {
  Count length = 1;
  Count in = 0;        ///< stride in the memory that is read; may be negative
  Count out = 0;       ///< stride in the memory that is written; may be negative
  Count position = 0;  ///< weight in the index along the line before it was split
  Count column = 0;    ///< weight in the column number of a Twiddle
  Count residue = 0;   ///< weight in k % period, for bin k of a long real line
  Count filter = 0;    ///< stride in a filter's spectrum. See also Problem::loops.
  Count row = 0;       ///< weight in the row number of a 2D Section
  Count ordinal = 0;   ///< weight in the element's ordinal. See Callback::lengths.

  [[nodiscard]] Count stride(Side side) const { return side == Side::In ? in : out; }

  /// How far apart neighbours lie, in either direction.
  [[nodiscard]] Count spacing(Side side) const { return std::abs(stride(side)); }

  [[nodiscard]] bool isPartOfLine() const {
    return position != 0 || column != 0 || residue != 0 || filter != 0 || row != 0;
  }

  /// An axis of `count` indices, each of which steps as far as `factor` of these.
  [[nodiscard]] Axis timesWeights(Count factor, Count count) const {
    return {count,           in * factor,      out * factor,    position * factor,
            column * factor, residue * factor, filter * factor, row * factor,
            ordinal * factor};
  }
  bool operator==(const Axis&) const = default;
};

/// What is computed along an axis. Cosines and sines have FFTW's definitions.
enum class Basis {
  Fourier,
  Identity,  ///< nothing; only the maps apply
  Cosine1,
  Cosine2,
  Cosine3,
  Cosine4,
  Sine1,
  Sine2,
  Sine3,
  Sine4,
  CircularFilter,
  LinearFilter,
};

/// From 0 for Cosine1 to 7 for Sine4, which is the order of the API's kinds.
constexpr Basis cosineBasis(int number) {
  return static_cast<Basis>(static_cast<int>(Basis::Cosine1) + number);
}

/// A transformed axis.
struct Dimension : Axis {
  Basis basis = Basis::Fourier;
  Segments input;  ///< empty if each element is stored at its own index
  Segments output;
  std::optional<Count> inWeights;  ///< where those of the stored elements start, among all weights
  std::optional<Count> outWeights;
  Count taps = 1;          ///< of a filter
  Count origin = 0;        ///< the tap that has no delay
  Count paddedLength = 0;  ///< of the filter's spectrum here; 0 lets the planner choose

  [[nodiscard]] const Segments& segments(Side side) const {
    return side == Side::In ? input : output;
  }
  [[nodiscard]] std::optional<Count> weights(Side side) const {
    return side == Side::In ? inWeights : outWeights;
  }
  [[nodiscard]] bool isWeighted() const { return inWeights || outWeights; }
  [[nodiscard]] bool isMapped() const { return !input.empty() || !output.empty() || isWeighted(); }
  [[nodiscard]] bool isCosine() const { return basis >= Basis::Cosine1 && basis <= Basis::Sine4; }
  [[nodiscard]] bool isFiltered() const { return basis >= Basis::CircularFilter; }

  /// The axis with the length that is stored on one side, which may hold half of a spectrum.
  [[nodiscard]] Axis stored(Side side, bool halved = false) const;

  /// The highest index that is stored on one side, plus one.
  [[nodiscard]] Count storedEnd(Side side) const {
    return segments(side).empty() ? length : segments(side).back().end;
  }
  bool operator==(const Dimension&) const = default;
};

/// What is stored of each result z.
enum class ResultForm { Plain, Magnitude, Power };

/// How many numbers an indexed callback gets with each run.
inline constexpr std::size_t kCallbackScalars = 8;

/// User code that replaces a load or a store. If it `isIndexed`, it only changes the value.
struct Callback {
  std::string name;
  std::string source;
  Count localBytes = 0;
  std::string borrowed;  ///< of a post-callback: the pre-callback's source, if it uses that
  std::vector<std::string> renamed;  ///< of a post-callback: names that the pre-callback has too
  bool isIndexed = false;

  /// Of the user's axes but the last, if it is indexed. The indices are the digits of the element's
  /// ordinal: i[0] + lengths[0] * (i[1] + lengths[1] * (i[2] + ...)).
  std::vector<Count> lengths;

  bool operator==(const Callback&) const = default;
};

inline bool isIndexed(const std::optional<Callback>& callback) {
  return callback && callback->isIndexed;
}

/// A batch of transforms. Direction and scale are not here: they are kernel arguments.
struct Problem {
  Precision precision = Precision::Single;
  Storage input = Storage::Interleaved;
  Storage output = Storage::Interleaved;
  std::vector<Dimension> axes;  ///< all filtered, or none
  std::vector<Axis> loops;      ///< repeated over. Unless `filter` is 0, each index has its own.
  Overlap overlap = Overlap::None;
  std::optional<Callback> pre;
  std::optional<Callback> post;
  Encoding inputEncoding = Encoding::Native;
  Encoding outputEncoding = Encoding::Native;
  ResultForm form = ResultForm::Plain;
  bool correlates = false;           ///< rather than convolves, if it is filtered
  bool isAdjoint = false;            ///< of the problem that the filter's spectrum was made for
  bool inSections = false;           ///< the padded lengths are those of overlap-save
  bool takesRealAsComplex = false;   ///< a real input is transformed as complex data
  bool storesWholeSpectrum = false;  ///< of real samples: each bin, and its exact mirror image
  bool conjugatesBins = false;       ///< of a half spectrum, as the opposite exponent does
  bool separateCallbacks = false;    ///< no kernel may contain both callbacks
  bool avoidScratch = false;         ///< prefer a slower plan to one that needs scratch
  bool writeOnlyOutput = false;      ///< no pass may read it back
  bool spectrumMayStartOdd = false;  ///< at an odd scalar, as in place if its samples do
  Count scratchLimit = kUnbounded;   ///< in bytes; beyond it, the work is cut into slices

  /// Unless it is Complex, half of the spectrum along the first axis is computed, or given.
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] Encoding encoding(Side side) const {
    return side == Side::In ? inputEncoding : outputEncoding;
  }
  [[nodiscard]] Count storedBytes(Side side) const {
    return factsOf(encoding(side), precision).bytes;
  }
  [[nodiscard]] bool isHalved(Side side) const {
    return !storesWholeSpectrum &&
           kind() == (side == Side::In ? Kind::ComplexToReal : Kind::RealToComplex);
  }

  /// Whether it takes cosines or sines of complex data, because other axes are Fourier ones.
  [[nodiscard]] bool isMixed() const;

  /// As it is in memory. Magnitudes are real, whatever `output` says of the results.
  [[nodiscard]] Storage storage(Side side) const {
    if (side == Side::In) return input;
    return form == ResultForm::Plain ? output : Storage::Real;
  }
  [[nodiscard]] const std::optional<Callback>& callback(Side side) const {
    return side == Side::In ? pre : post;
  }

  /// Whether the user's code does the loading or the storing.
  [[nodiscard]] bool delegatesAccess(Side side) const {
    return callback(side) && !isIndexed(callback(side));
  }

  /// Whether its filter's spectrum has been laid out already. See withFilterOf().
  [[nodiscard]] bool hasFixedSpectrum() const { return axes.front().paddedLength != 0; }
  bool operator==(const Problem&) const = default;
};

struct ProblemHash {
  std::size_t operator()(const Problem& problem) const noexcept;
};

/// Axes and then loops, with the lengths that are stored on one side.
std::vector<Axis> storedAxes(const Problem& problem, Side side);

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

/// How the user gives a filter.
enum class FilterForm { Taps, Spectrum };

/// The filter as the user gives it: the problem's axes, and then the loops along which it varies.
/// Their `in` strides are packed.
std::vector<Axis> filterAxes(const Problem& problem, FilterForm form);

/// The problem that reads what this filtered one writes, and computes its conjugate transpose.
Problem adjointOf(Problem problem);

/// The size that each buffer on one side must have. Saturates at kUnbounded.
Count bufferBytes(const Problem& problem, Side side);

/// True if each axis steps over all that the faster ones cover, starting from blocks of
/// `blockSize`. That proves that no two blocks overlap.
bool isNested(std::span<const Axis> axes, Side side, Count blockSize = 1);

}  // namespace clfft
