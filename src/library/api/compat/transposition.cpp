#include "api/compat/transposition.hpp"

#include <algorithm>

#include "clFFT.h"
#include "opencl/error.hpp"

namespace clfft {

void transposeOutput(Problem& problem) {
  const auto isSpecial = [](const Dimension& axis) {
    return axis.basis != Basis::Fourier || axis.isMapped();
  };
  if (problem.kind() != Kind::Complex || problem.axes.size() == 1) {
    throw Error(CLFFT_TRANSPOSED_NOTIMPLEMENTED,
                "only complex 2D and 3D plans can have a transposed result");
  }
  if (std::any_of(problem.axes.begin(), problem.axes.end(), isSpecial)) {
    throw Error(CLFFT_TRANSPOSED_NOTIMPLEMENTED,
                "only whole Fourier transforms without weights can have a transposed result; set "
                "the output strides instead");
  }
  Count packed = 1;
  for (const Axis& axis : problem.axes) {
    if (axis.length > 1 && axis.out != packed) {
      throw Error(CLFFT_TRANSPOSED_NOTIMPLEMENTED,
                  "a transposed result needs the default, packed output strides");
    }
    packed = saturatingProduct(packed, axis.length);
  }
  packed = 1;
  for (auto axis = problem.axes.rbegin(); axis != problem.axes.rend(); ++axis) {
    if (axis->length > 1) axis->out = packed;
    packed = saturatingProduct(packed, axis->length);
  }
}

}  // namespace clfft
