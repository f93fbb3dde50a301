// Spreading values from points onto a grid, and its adjoint, interpolation.
#pragma once

#include "nufft/point_set.hpp"

namespace clfft::nufft {

/// Vectors of complex numbers, one after another.
struct Vectors {
  cl_mem buffer = nullptr;
  Count offset = 0;

  [[nodiscard]] Vectors from(Count element) const { return {buffer, offset + element}; }
  [[nodiscard]] Memory memory() const { return {{buffer}, 2 * offset}; }
};

struct Gridding {
  Vectors values;
  Vectors grid;
  Count vectors = 1;
  int sign = 1;  ///< of the exponents in the points' factors
};

/// Builds the kernels and sorts the points. Gives the bytes that the parts' carries need.
Count prepareSpreading(PointSet& points, Count vectors);
void spread(PointSet& points, const Gridding& gridding, cl_mem carries, Commands& commands);

void prepareInterpolation(PointSet& points);
void interpolate(PointSet& points, const Gridding& gridding, Commands& commands);

}  // namespace clfft::nufft
