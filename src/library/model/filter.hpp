// A convolution's filter: as the user gives it, as its spectrum, and the way between.
#pragma once

#include "model/problem.hpp"

namespace clfft {

/// A filter along one axis, as that of a cyclic convolution.
struct CyclicFilter {
  Count length = 1;
  Segments taps;  ///< each tap is at j = its delay

  bool operator==(const CyclicFilter&) const = default;
};

/// How the planner chose to keep a filter. Every routine of a baked plan reads the same spectrum.
struct FilterSpectrum {
  std::vector<CyclicFilter> cycles;  ///< for each of the convolution's axes
  Shape shape;                       ///< of the bins
  bool isHalved = false;             ///< along the first axis, as the filter is real
  bool inSections = false;           ///< the cycles are those of overlap-save
  bool isForAdjoint = false;         ///< it was chosen for the adjoint of this convolution

  [[nodiscard]] Array array() const { return {{.buffer = Buffer::Filter}, shape}; }
  [[nodiscard]] Count bytes(Precision precision) const;

  /// What its preparation must be scaled by, so that convolutions need not be.
  [[nodiscard]] double scale() const;

  bool operator==(const FilterSpectrum&) const = default;
};

/// How the user gives a filter.
enum class FilterForm { Taps, Spectrum };

/// The filter as the user gives it, which is packed.
Array filterOf(const Problem& problem, FilterForm form);

/// From that array to the spectrum. A filter that is given as a spectrum has circular axes with
/// full filters.
Program preparationOf(const Problem& problem, const FilterSpectrum& spectrum, FilterForm form);

}  // namespace clfft
