#include "nufft/grid.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "clFFT.h"
#include "model/text.hpp"
#include "opencl/error.hpp"

namespace clfft::nufft {
namespace {

/// The likeliest first, so that most others need no window.
constexpr std::array kUpsamplings{2.0, 1.5, 1.25, 1.75, 2.25, 2.5, 3.0};
constexpr double kNever = std::numeric_limits<double>::infinity();

struct RatedGrid {
  Grid grid;
  double cost = kNever;  ///< in units of the time that a cell takes in the transform
};

/// A multiple of 4 keeps rows aligned.
Count fastLengthFrom(double least) {
  if (!(least < toDouble(kMostCells))) return 2 * kMostCells;
  return 4 * smoothFrom(ceilDiv(std::llround(std::ceil(least)), 4));
}

/// Rows that lie a power of two apart would share a few sets of the cache.
Lengths stridesOf(const Lengths& lengths, bool pads) {
  Lengths strides{1};
  for (const Count length : lengths) {
    const Count packed = saturatingProduct(strides.back(), length);
    const bool isLast = strides.size() == lengths.size();
    strides.push_back(packed + (pads && !isLast && packed % 64 == 0 ? 8 : 0));
  }
  return strides;
}

double pointCost(Count width, std::size_t dimensions, const Demand& demand) {
  const double rows = std::pow(toDouble(width), static_cast<double>(dimensions - 1));
  if (demand.device.kind == DeviceKind::Gpu)
    return (rows + 2) * toDouble(width) / (demand.precision == Precision::Single ? 14 : 18);
  const Count rowBytes = 2 * width * scalarBytes(demand.precision);
  const Count vectorBytes = std::max(demand.device.vectorBytes, 2 * scalarBytes(demand.precision));
  // Half a vector seldom straddles two cache lines.
  const double vectors =
      2 * rowBytes <= vectorBytes ? 0.7 : toDouble(ceilDiv(rowBytes, vectorBytes));
  return (rows + toDouble(width)) * vectors * 0.3;
}

/// `cellCost` is that of the work on the grid. The cost is kNever if it is too large.
RatedGrid rated(const Lengths& lengths, Count width, Count points, double cellCost,
                const Demand& demand) {
  RatedGrid candidate{{demand.precision, demand.tolerance}};
  candidate.grid.lengths = lengths;
  candidate.grid.strides = stridesOf(lengths, true);
  const Count cells = product(lengths);
  if (cells <= kMostCells && candidate.grid.bytes() <= demand.largestBuffer) {
    candidate.cost =
        toDouble(cells) * cellCost + toDouble(points) * pointCost(width, lengths.size(), demand);
  }
  return candidate;
}

RatedGrid bestForModes(const Lengths& modes, Count points, double error, const Demand& demand) {
  const Accuracy accuracy{demand.precision, modes.size(), error};
  RatedGrid best;
  for (const double upsampling : kUpsamplings) {
    const auto ofWidth = [&](Count width) {
      Lengths lengths;
      for (const Count count : modes)
        lengths.push_back(fastLengthFrom(std::max(upsampling * toDouble(count), toDouble(width))));
      // A larger grid than usual must be worth its memory too.
      return rated(lengths, width, points, std::max(2 * upsampling - 3, 1.0), demand);
    };
    if (ofWidth(leastWidth(upsampling, accuracy)).cost >= best.cost) continue;
    std::optional<Window> window = windowFor(upsampling, accuracy);
    if (!window || ofWidth(window->width).cost >= best.cost) continue;
    best = ofWidth(window->width);
    best.grid.window = std::move(*window);
  }
  return best;
}

[[noreturn]] void refuseSize(std::string_view cause, const Demand& demand) {
  throw Error(
      CLFFT_INVALID_BUFFER_SIZE,
      concat(cause, " need a fine grid of more than ", kMostCells, " cells, or of more than ",
             demand.largestBuffer, " bytes, which is the most that one buffer may take"));
}

}  // namespace

Triple Grid::cells() const {
  return {lengths.front(), dimensions() == 3 ? lengths[1] : 1,
          dimensions() > 1 ? lengths.back() : 1};
}

Grid givenGrid(const Lengths& cells, Precision precision, double tolerance) {
  const Window window = windowFor(2, {precision, cells.size(), 2 * tolerance}).value();
  for (std::size_t axis = 0; axis < cells.size(); ++axis) {
    if (cells[axis] >= window.width) continue;
    throw Error(CLFFT_INVALID_ARG_VALUE,
                concat("the ", nth(axis), " axis has ", cells[axis],
                       " cells, but this tolerance spreads a point over ", window.width));
  }
  return {precision, tolerance, window, cells, stridesOf(cells, false)};
}

Grid gridForModes(const Lengths& modes, Count points, const Demand& demand) {
  RatedGrid best = bestForModes(modes, points, 2 * demand.tolerance, demand);
  if (best.cost == kNever) refuseSize(concat(join(modes, " x "), " modes"), demand);
  return std::move(best.grid);
}

GridPair gridsBetweenSets(const SetSizes& sizes, const Demand& demand) {
  const auto& [spreads, points, frequencies] = sizes;
  // Each grid has half of the error. The correction for the first multiplies that of the second.
  GridPair best;
  double least = kNever;
  for (const double upsampling : kUpsamplings) {
    if (upsampling > 2 && least < kNever) break;
    std::optional<Window> window =
        windowFor(upsampling, {demand.precision, spreads.size(), demand.tolerance});
    if (!window) continue;
    Lengths lengths;
    for (const double spread : spreads)
      lengths.push_back(
          fastLengthFrom(2 * upsampling * spread / std::numbers::pi + toDouble(window->width + 4)));
    RatedGrid first = rated(lengths, window->width, points, 0.5, demand);
    if (first.cost == kNever) continue;
    const double gain = std::pow(window->gain, static_cast<double>(spreads.size()));
    RatedGrid second = bestForModes(lengths, frequencies, demand.tolerance / gain, demand);
    if (first.cost + second.cost >= least) continue;
    least = first.cost + second.cost;
    first.grid.window = std::move(*window);
    best = {std::move(first.grid), std::move(second.grid)};
  }
  if (least == kNever) refuseSize("points and frequencies that spread so far", demand);
  return best;
}

}  // namespace clfft::nufft
