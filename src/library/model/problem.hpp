// What the user asked for, free of the C API's conventions.
#pragma once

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
/// A Problem sets only the memory strides; the planner adds the rest when it splits a line.
struct Axis {
  Count length = 1;
  Count in = 0;        ///< stride in the memory that is read
  Count out = 0;       ///< stride in the memory that is written
  Count position = 0;  ///< weight in the index along the line before it was split
  Count column = 0;    ///< weight in the column number of a Twiddle
  Count residue = 0;   ///< weight in k % period, for bin k of a long real line
  Count filter = 0;    ///< stride in a filter's spectrum

  [[nodiscard]] Count stride(Side side) const { return side == Side::In ? in : out; }
  [[nodiscard]] bool isPartOfLine() const {
    return position != 0 || column != 0 || residue != 0 || filter != 0;
  }

  /// An axis of `count` indices, each of which steps as far as `factor` of these.
  [[nodiscard]] Axis timesWeights(Count factor, Count count) const {
    return {count,           in * factor,      out * factor,   position * factor,
            column * factor, residue * factor, filter * factor};
  }
  bool operator==(const Axis&) const = default;
};

/// What is computed along an axis. Cosines and sines have FFTW's definitions.
enum class Basis {
  Fourier,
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

/// A transformed axis.
struct Dimension : Axis {
  Basis basis = Basis::Fourier;
  Segments input;  ///< empty if each element is stored at its own index
  Segments output;
  Count taps = 1;          ///< of a filter
  Count origin = 0;        ///< the tap that has no delay
  Count paddedLength = 0;  ///< of the filter's spectrum here; 0 lets the planner choose

  [[nodiscard]] const Segments& segments(Side side) const {
    return side == Side::In ? input : output;
  }
  [[nodiscard]] bool isMapped() const { return !input.empty() || !output.empty(); }
  [[nodiscard]] bool isFiltered() const { return basis >= Basis::CircularFilter; }

  /// The axis with the length that is stored on one side, which may hold half of a spectrum.
  [[nodiscard]] Axis stored(Side side, bool halved = false) const;
  bool operator==(const Dimension&) const = default;
};

/// User code that replaces a load or a store.
struct Callback {
  std::string name;
  std::string source;
  Count localBytes = 0;
  std::string borrowed;  ///< of a post-callback: the pre-callback's source, if it uses that
  std::vector<std::string> renamed;  ///< of a post-callback: names that the pre-callback has too

  bool operator==(const Callback&) const = default;
};

/// A batch of transforms. Direction and scale are not here: they are kernel arguments.
struct Problem {
  Precision precision = Precision::Single;
  Storage input = Storage::Interleaved;
  Storage output = Storage::Interleaved;
  std::vector<Dimension> axes;  ///< all Fourier, all filtered, or all cosines and sines
  std::vector<Axis> loops;      ///< repeated over
  Overlap overlap = Overlap::None;
  std::optional<Callback> pre;
  std::optional<Callback> post;
  Encoding inputEncoding = Encoding::Native;
  Encoding outputEncoding = Encoding::Native;
  bool correlates = false;           ///< rather than convolves, if it is filtered
  bool keepsAllBins = false;         ///< of a real input's spectrum
  bool separateCallbacks = false;    ///< no kernel may contain both callbacks
  bool avoidScratch = false;         ///< prefer a slower plan to one that needs scratch
  bool writeOnlyOutput = false;      ///< no pass may read it back
  bool spectrumMayStartOdd = false;  ///< at an odd scalar, as in place if its samples do
  Count scratchLimit = kUnbounded;   ///< in bytes; beyond it, the work is cut into slices

  /// Unless it is Complex, the spectrum is halved along the first axis.
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] Encoding encoding(Side side) const {
    return side == Side::In ? inputEncoding : outputEncoding;
  }
  [[nodiscard]] Count storedBytes(Side side) const {
    return factsOf(encoding(side), precision).bytes;
  }
  [[nodiscard]] Storage storage(Side side) const { return side == Side::In ? input : output; }
  [[nodiscard]] const std::optional<Callback>& callback(Side side) const {
    return side == Side::In ? pre : post;
  }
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

/// The last offset that the axes address, plus one. Saturates at kUnbounded.
Count extent(std::span<const Axis> axes, Side side);

/// The size that each buffer on one side must have. Saturates at kUnbounded.
Count bufferBytes(const Problem& problem, Side side);

/// True if each axis steps over all that the faster ones cover, starting from blocks of
/// `blockSize`. That proves that no two blocks overlap.
bool isNested(std::span<const Axis> axes, Side side, Count blockSize = 1);

}  // namespace clfft
