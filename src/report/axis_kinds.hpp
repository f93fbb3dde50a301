// The kinds of axis: the one table that the library, its reports and the tools decide by.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "clFFT.ext.h"

namespace clfft {

/// Beside batch axes, a plan has Fourier and cosine axes, or convolutions, or correlations.
enum class Family { Batch, Fourier, Cosine, Convolution, Correlation };

constexpr bool hasFilter(Family family) {
  return family == Family::Convolution || family == Family::Correlation;
}

struct AxisKind {
  clfftAxisKind value = CLFFT_AXIS_FOURIER;
  std::string_view name;  ///< in the name of a case
  Family family = Family::Fourier;
  int type = 0;  ///< of a cosine or sine transform: 1 to 4
  bool isSine = false;
  bool isLinear = false;  ///< the data is zero beyond its ends, and does not repeat
};

inline constexpr auto kAxisKinds = std::to_array<AxisKind>({
    {CLFFT_AXIS_FOURIER, "c2c", Family::Fourier},
    {CLFFT_AXIS_BATCH, "batch", Family::Batch},
    {CLFFT_AXIS_DCT1, "dct1", Family::Cosine, 1},
    {CLFFT_AXIS_DCT2, "dct2", Family::Cosine, 2},
    {CLFFT_AXIS_DCT3, "dct3", Family::Cosine, 3},
    {CLFFT_AXIS_DCT4, "dct4", Family::Cosine, 4},
    {CLFFT_AXIS_DST1, "dst1", Family::Cosine, 1, true},
    {CLFFT_AXIS_DST2, "dst2", Family::Cosine, 2, true},
    {CLFFT_AXIS_DST3, "dst3", Family::Cosine, 3, true},
    {CLFFT_AXIS_DST4, "dst4", Family::Cosine, 4, true},
    {CLFFT_AXIS_CIRCULAR_CONVOLUTION, "conv", Family::Convolution},
    {CLFFT_AXIS_LINEAR_CONVOLUTION, "lconv", Family::Convolution, 0, false, true},
    {CLFFT_AXIS_CIRCULAR_CORRELATION, "corr", Family::Correlation},
    {CLFFT_AXIS_LINEAR_CORRELATION, "lcorr", Family::Correlation, 0, false, true},
});

static_assert(std::all_of(kAxisKinds.begin(), kAxisKinds.end(),
                          [](const AxisKind& kind) { return &kind == &kAxisKinds.at(kind.value); }),
              "each row is at the index of its value");

inline const AxisKind& kindOf(clfftAxisKind value) {
  return kAxisKinds.at(value);
}

inline Family familyOf(clfftAxisKind value) {
  return kindOf(value).family;
}

/// Of a plan with these kinds of axis. Cosines beside a Fourier axis, or batch axes alone, make a
/// Fourier plan.
template <class Kinds>
Family familyOfPlan(const Kinds& kinds) {
  Family family = Family::Batch;
  for (const clfftAxisKind kind : kinds) {
    if (family != Family::Fourier && kind != CLFFT_AXIS_BATCH) family = familyOf(kind);
  }
  return family == Family::Batch ? Family::Fourier : family;
}

}  // namespace clfft
