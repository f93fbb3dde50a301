// What the user asked for, free of the C API's conventions.
#pragma once

#include "model/program.hpp"

namespace clfft {

/// What is stored of each result z.
enum class ResultForm { Plain, Magnitude, Power };

/// A batch of transforms. Direction and scale are not here: they are kernel arguments.
struct Problem {
  Precision precision = Precision::Single;
  Layout input = Layout::Interleaved;
  Layout output = Layout::Interleaved;
  std::vector<Dimension> axes;  ///< all filtered, or none
  std::vector<Axis> loops;      ///< repeated over. Unless `filter` is 0, each index has its own.
  std::optional<Callback> pre;
  std::optional<Callback> post;
  Encoding inputEncoding = Encoding::Native;
  Encoding outputEncoding = Encoding::Native;
  ResultForm form = ResultForm::Plain;
  bool correlates = false;           ///< rather than convolves, if it is filtered
  bool storesWholeSpectrum = false;  ///< of real samples: each bin, and its exact mirror image
  bool conjugatesBins = false;       ///< of a half spectrum, as the opposite exponent does

  /// Unless it is Complex, half of the spectrum along the first axis is computed, or given.
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] Encoding encoding(Side side) const {
    return side == Side::In ? inputEncoding : outputEncoding;
  }
  [[nodiscard]] Count storedBytes(Side side) const {
    return scalarBytes(encoding(side), precision);
  }

  /// What a stride of 1 spans.
  [[nodiscard]] Count strideBytes(Side side) const {
    return scalarsPerStride(layout(side)) * storedBytes(side);
  }
  [[nodiscard]] bool isHalved(Side side) const {
    return !storesWholeSpectrum &&
           kind() == (side == Side::In ? Kind::ComplexToReal : Kind::RealToComplex);
  }

  /// Whether it takes cosines or sines of complex data, because other axes are Fourier ones.
  [[nodiscard]] bool isMixed() const;

  /// As it is in memory. Magnitudes are real, whatever `output` says of the results.
  [[nodiscard]] Layout layout(Side side) const {
    if (side == Side::In) return input;
    return form == ResultForm::Plain ? output : Layout::Real;
  }
  [[nodiscard]] const std::optional<Callback>& callback(Side side) const {
    return side == Side::In ? pre : post;
  }

  /// Null unless the side's callback has this form.
  template <class Form>
  [[nodiscard]] const Form* callbackAs(Side side) const {
    const std::optional<Callback>& own = callback(side);
    return own ? std::get_if<Form>(&*own) : nullptr;
  }
  [[nodiscard]] bool hasAccessor(Side side) const { return callbackAs<Accessor>(side) != nullptr; }

  bool operator==(const Problem&) const = default;
};

/// Axes and then loops, with the lengths that are stored on one side.
std::vector<Axis> storedAxes(const Problem& problem, Side side);

/// The input or the output. Its indices are the problem's axes, and then its loops.
Array arrayOf(const Problem& problem, Side side);

/// The problem as three nodes:
///   the pre-callback and the orientation
///   the transform or the convolution
///   the orientation and the scale, the magnitude, and the post-callback
Program programOf(const Problem& problem);

/// The problem that reads what this filtered one writes, and computes its conjugate transpose.
Problem adjointOf(Problem problem);

}  // namespace clfft
