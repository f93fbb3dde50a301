// FFTW's functions by precision. FFTW is GPL, so nothing that includes this reaches a library.
#pragma once

#include <fftw3.h>

#include <array>

#include "report/axis_kinds.hpp"

namespace clfft::tools {

template <class Real>
struct Fftw;

// FFTW tells its precisions apart by a prefix.
#define CLFFT_DEFINE_FFTW(Real, prefix)                                  \
  template <>                                                            \
  struct Fftw<Real> {                                                    \
    using Complex = prefix##_complex;                                    \
    static constexpr auto kComplex = prefix##_plan_guru64_dft;           \
    static constexpr auto kRealToComplex = prefix##_plan_guru64_dft_r2c; \
    static constexpr auto kComplexToReal = prefix##_plan_guru64_dft_c2r; \
    static constexpr auto kCosine = prefix##_plan_guru64_r2r;            \
    static constexpr auto kExecute = prefix##_execute;                   \
    static constexpr auto kDestroy = prefix##_destroy_plan;              \
  }
CLFFT_DEFINE_FFTW(float, fftwf);
CLFFT_DEFINE_FFTW(double, fftw);
CLFFT_DEFINE_FFTW(long double, fftwl);
#undef CLFFT_DEFINE_FFTW

/// FFTW's name for a cosine or sine axis.
inline fftw_r2r_kind fftwKindOf(clfftAxisKind kind) {
  constexpr std::array kKinds{FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                              FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
  return kKinds.at(kindOf(kind).type - 1 + (kindOf(kind).isSine ? 4 : 0));
}

}  // namespace clfft::tools
