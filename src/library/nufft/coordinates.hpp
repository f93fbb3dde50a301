// The caller's coordinates: their extent, and the angles on a grid that they stand for.
#pragma once

#include "clFFT.nufft.h"
#include "nufft/commands.hpp"

namespace clfft::nufft {

struct Range {
  double lowest = 0;
  double highest = 0;
};

struct Coordinates {
  std::string_view name;  ///< of one of them, for messages
  Count count = 0;
  std::array<cl_mem, 3> buffers{};
  std::array<Count, 3> offsets{};
  Count stride = 1;
  std::vector<Range> ranges;  ///< one for each axis, once they are measured
};

/// Throws unless the buffers hold that many coordinates.
Coordinates checkedCoordinates(const clfftPoints& given, std::string_view name,
                               std::size_t dimensions, Precision precision, cl_context context);

/// Throws unless kernels can read, or write, this many packed elements from `offset` on.
Region checkedRegion(cl_mem buffer, Count offset, const Array& array, Precision precision,
                     std::string name, Side side, cl_context context);

class ExtentFinder {
 public:
  ExtentFinder(const Workshop& workshop, Precision precision);

  /// Fills in the ranges, and waits for that. Throws if a coordinate is not finite.
  void measure(Coordinates& coordinates, Commands& commands);

  [[nodiscard]] Count heldBytes() const { return extents_.bytes(); }

 private:
  Kernel kernel_;
  Count mostGroups_;
  Reusable extents_;
};

/// Type 3, along one axis. With the centres C of the points and D of the frequencies,
///
///   s x = D x + C (s - D) + (s - D) (x - C)
///
/// The first two terms are factors of the points' and the frequencies' values. The third is small
/// enough for a grid: a coordinate x lies at the angle (x - centre) 2^power (high + low).
struct Scaling {
  double centre = 0;
  double power = 0;
  double high = 0;
  double low = 0;
  double rate = 0;  ///< the factor is exp(i rate (x - origin))
  double origin = 0;
};

/// Types 1 and 2 leave it empty, as their coordinates are angles already.
struct Placing {
  std::vector<Scaling> axes;
  const Window* corrected = nullptr;  ///< the factors also undo this window of the other set
};

/// For each axis, the product of the two sets' half-widths. Throws if a phase would overflow.
std::vector<double> spreadsOf(const Coordinates& points, const Coordinates& frequencies,
                              Precision precision);

/// For the points, and for the frequencies.
std::array<Placing, 2> placingsOf(const Coordinates& points, const Coordinates& frequencies,
                                  const Grid& pointsGrid);

}  // namespace clfft::nufft
