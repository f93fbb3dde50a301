// Puts the files of kernels/nufft together into kernels.
#pragma once

#include "codegen/kernel.hpp"
#include "nufft/tiling.hpp"

namespace clfft::nufft {

enum class Task {
  Place,
  Modulate,
  Bins,
  CountDigits,
  ScanDigits,
  ScatterDigits,
  Arrange,
  Crowds,
  Parts,
  Spread,
  Merge,
  InterpolateScattered,
  InterpolateNear,  ///< for neighbours in the list that are neighbours on the grid
};

struct Source {
  KernelSource kernel;
  Count threads = 1;
};

/// What kernels are made for.
struct Scheme {
  Grid grid;
  Tiling tiling;
  bool hasFactors = false;  ///< each point has a complex factor for its value, as type 3 needs

  [[nodiscard]] Count pointBytes() const;

  /// The sort takes this many bits of the keys in a pass, and a group this many pairs at once.
  [[nodiscard]] Count digitBits() const;
  [[nodiscard]] Count sortBlock() const;
};

/// `vectors` are those that a group spreads together.
Source sourceOf(Task task, const Scheme& scheme, Count vectors = 1);

/// Extents come before there is a grid.
Source extentSource(Precision precision, const DeviceTraits& device);

}  // namespace clfft::nufft
