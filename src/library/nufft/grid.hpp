// The fine grid that points are spread on, and how its size is chosen.
#pragma once

#include <array>

#include "model/device_traits.hpp"
#include "nufft/window.hpp"

namespace clfft::nufft {

/// A point keeps its cell in 32 bits, and a tile counts its visits in as many.
inline constexpr Count kMostCells = Count{1} << 30;
inline constexpr Count kMostPoints = 500'000'000;

/// One for each of the user's axes, with the fastest first.
using Lengths = std::vector<Count>;

/// Along the kernels' axes. A line has only x, and a plane x and z.
struct Triple {
  Count x = 1;
  Count y = 1;
  Count z = 1;

  [[nodiscard]] Count product() const { return x * y * z; }
};

struct Grid {
  Precision precision = Precision::Single;
  double tolerance = 1;
  Window window;
  Lengths lengths;
  Lengths strides;  ///< in cells, and one more from a vector to the next

  [[nodiscard]] std::size_t dimensions() const { return lengths.size(); }
  [[nodiscard]] Triple cells() const;
  [[nodiscard]] Count complexBytes() const { return 2 * scalarBytes(precision); }
  [[nodiscard]] Count bytes() const { return strides.back() * complexBytes(); }
};

/// What a grid is chosen for.
struct Demand {
  Precision precision = Precision::Single;
  double tolerance = 1;
  DeviceTraits device;
  Count largestBuffer = kUnbounded;
};

/// The caller's own grid. Throws if it is too small for the window.
Grid givenGrid(const Lengths& cells, Precision precision, double tolerance);

/// The grid on which this many points are transformed soonest. Throws if none is small enough.
Grid gridForModes(const Lengths& modes, Count points, const Demand& demand);

/// Type 3 takes the cells of the points' grid for the modes of the frequencies' grid.
struct GridPair {
  Grid points;
  Grid frequencies;
};

struct SetSizes {
  std::vector<double> spreads;  ///< along each axis, the product of the two sets' half-widths
  Count points = 0;
  Count frequencies = 0;

  bool operator==(const SetSizes&) const = default;
};

GridPair gridsBetweenSets(const SetSizes& sizes, const Demand& demand);

}  // namespace clfft::nufft
