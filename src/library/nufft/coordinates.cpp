#include "nufft/coordinates.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "model/text.hpp"

namespace clfft::nufft {
namespace {

/// As in kernels/nufft/nufft_extent.cl.
template <class Real>
struct SpanExtent {
  Real lowest;
  Real highest;
  cl_ulong firstBad;
};

template <class Real>
void readExtents(cl_mem buffer, Count groups, Coordinates& coordinates, Commands& commands) {
  std::vector<SpanExtent<Real>> extents(groups * coordinates.ranges.size());
  commands.read(buffer, std::as_writable_bytes(std::span(extents)));
  for (std::size_t axis = 0; axis < coordinates.ranges.size(); ++axis) {
    Range& range = coordinates.ranges[axis] = {HUGE_VAL, -HUGE_VAL};
    for (const auto& [lowest, highest, firstBad] :
         std::span(extents).subspan(axis * groups, groups)) {
      range = {std::min<double>(range.lowest, lowest), std::max<double>(range.highest, highest)};
      if (saturated(firstBad) >= coordinates.count) continue;
      throw Error(
          CLFFT_INVALID_ARG_VALUE,
          concat(coordinates.name, " ", firstBad, " is NaN or infinite",
                 coordinates.ranges.size() > 1 ? concat(" along the ", nth(axis), " axis") : "",
                 ", read as a ", std::is_same_v<Real, float> ? "float" : "double"));
    }
  }
}

double rounded(double value, Precision precision) {
  return precision == Precision::Single ? static_cast<float>(value) : value;
}

struct Interval {
  double centre = 0;  ///< a number of the plan's precision
  double halfWidth = 0;
};

Interval intervalOf(Range range, Precision precision) {
  const double centre = rounded(range.lowest / 2 + range.highest / 2, precision);
  return {centre, std::max(range.highest - centre, centre - range.lowest)};
}

/// A number with twice the digits of a double.
struct Wide {
  double high = 0;
  double low = 0;
};

Wide quotient(Wide a, Wide b) {
  const double high = a.high / b.high;
  return {high, (std::fma(-high, b.high, a.high) + a.low - high * b.low) / b.high};
}

/// For the angle (x - centre) 2^power factor.
Scaling scalingOf(double centre, int power, Wide factor, Precision precision) {
  const double high = rounded(factor.high, precision);
  return {centre, static_cast<double>(power), high, factor.high - high + factor.low};
}

}  // namespace

Region checkedRegion(cl_mem buffer, Count offset, const Array& array, Precision precision,
                     std::string name, Side side, cl_context context) {
  BufferNeeds needs = needsOf(array, precision, std::move(name), side);
  needs.alignment = needs.scalarBytes * needs.scalarsPerStride;
  const Region region =
      regionOf(buffer, saturatingProduct(offset, needs.scalarsPerStride), needs, context);
  const auto refuse = [&](std::string_view fault) {
    throw Error(CLFFT_INVALID_MEM_OBJECT, concat(needs.name, " buffer ", fault));
  };
  if (side == Side::In && !region.readable) refuse("is write-only");
  if (side == Side::Out && !region.writable) refuse("is read-only");
  if (!region.aligned)
    refuse(concat("is in host memory that is not aligned to ", needs.alignment, " bytes"));
  return region;
}

Coordinates checkedCoordinates(const clfftPoints& given, std::string_view name,
                               std::size_t dimensions, Precision precision, cl_context context) {
  Coordinates coordinates{.name = name,
                          .count = saturated(given.count),
                          .stride = std::max<Count>(saturated(given.stride), 1),
                          .ranges = std::vector<Range>(dimensions)};
  if (coordinates.count > kMostPoints) {
    throw Error(CLFFT_INVALID_ARG_VALUE, concat("a ", name, " count of ", given.count,
                                                " is above the limit of ", kMostPoints));
  }
  Array array{.shape = {{coordinates.count, coordinates.stride}}};
  array.view.format.layout = Layout::Real;
  for (std::size_t axis = 0; axis < dimensions && coordinates.count > 0; ++axis) {
    coordinates.buffers.at(axis) = std::span(given.buffers)[axis];
    coordinates.offsets.at(axis) = saturated(std::span(given.offsets)[axis]);
    checkedRegion(coordinates.buffers.at(axis), coordinates.offsets.at(axis), array, precision,
                  concat("the ", nth(axis), " axis's ", name), Side::In, context);
  }
  return coordinates;
}

ExtentFinder::ExtentFinder(const Workshop& workshop, Precision precision)
    : kernel_(workshop, extentSource(precision, workshop.traits)),
      mostGroups_(std::min(8 * workshop.traits.computeUnits, kMostCpuGroups)) {
  extents_.resize(workshop.device(), 3 * mostGroups_ * Count{sizeof(SpanExtent<double>)});
}

void ExtentFinder::measure(Coordinates& coordinates, Commands& commands) {
  if (coordinates.count == 0) return;
  const Count groups = std::min(ceilDiv(coordinates.count, 4096), mostGroups_);
  const auto& [name, count, buffers, offsets, stride, ranges] = coordinates;
  commands.launch(kernel_,
                  {groups,
                   {buffers[0], buffers[1], buffers[2], extents_.get()},
                   {count, offsets[0], offsets[1], offsets[2], stride, std::ssize(ranges)}});
  (kernel_.precision == Precision::Single
       ? readExtents<float>
       : readExtents<double>)(extents_.get(), groups, coordinates, commands);
}

std::vector<double> spreadsOf(const Coordinates& points, const Coordinates& frequencies,
                              Precision precision) {
  const double largest = precision == Precision::Single ? std::numeric_limits<float>::max()
                                                        : std::numeric_limits<double>::max();
  const auto sizeOf = [](Range range) { return std::max(-range.lowest, range.highest); };
  std::vector<double> spreads;
  for (std::size_t axis = 0; axis < points.ranges.size(); ++axis) {
    const Range x = points.ranges[axis];
    const Range s = frequencies.ranges[axis];
    if (sizeOf(x) * sizeOf(s) > largest) {
      throw Error(CLFFT_INVALID_ARG_VALUE,
                  concat("along the ", nth(axis), " axis, a point times a frequency overflows"));
    }
    spreads.push_back(intervalOf(x, precision).halfWidth * intervalOf(s, precision).halfWidth);
  }
  return spreads;
}

std::array<Placing, 2> placingsOf(const Coordinates& points, const Coordinates& frequencies,
                                  const Grid& pointsGrid) {
  constexpr Wide kTurn{2 * std::numbers::pi, 2.4492935982947064e-16};
  const Precision precision = pointsGrid.precision;
  std::array<Placing, 2> placings;
  placings[1].corrected = &pointsGrid.window;
  for (std::size_t axis = 0; axis < points.ranges.size(); ++axis) {
    const Interval x = intervalOf(points.ranges[axis], precision);
    const Interval s = intervalOf(frequencies.ranges[axis], precision);
    // A cell is as long as the frequencies allow. If they are all but equal, any length serves.
    const double longest = std::numbers::pi / pointsGrid.window.upsampling / s.halfWidth;
    int power = 0;
    const double cell = std::frexp(std::min(longest, std::max(x.halfWidth, 1.0)), &power);
    const Wide perCell = quotient(kTurn, {toDouble(pointsGrid.lengths[axis])});

    Scaling& ofPoints = placings[0].axes.emplace_back(
        scalingOf(x.centre, -power, quotient(perCell, {cell}), precision));
    ofPoints.rate = s.centre;
    Scaling& ofFrequencies =
        placings[1].axes.emplace_back(scalingOf(s.centre, power, {cell}, precision));
    ofFrequencies.rate = x.centre;
    ofFrequencies.origin = s.centre;
  }
  return placings;
}

}  // namespace clfft::nufft
