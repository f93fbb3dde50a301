#include "nufft/point_set.hpp"

#include <bit>
#include <cmath>
#include <numbers>

namespace clfft::nufft {
namespace {

constexpr Count kIndexBytes = sizeof(cl_uint);

/// The cells of a box around the points' windows.
Count reachedCells(const Coordinates& coordinates, const Placing& placing, const Grid& grid) {
  if (!placing.axes.empty()) return product(grid.lengths);
  Count cells = 1;
  for (std::size_t axis = 0; axis < grid.dimensions(); ++axis) {
    const auto [lowest, highest] = coordinates.ranges[axis];
    const double turns = std::min((highest - lowest) / (2 * std::numbers::pi), 1.0);
    const Count length = grid.lengths[axis];
    cells *= std::min<Count>(std::llround(turns * toDouble(length)) + grid.window.width, length);
  }
  return cells;
}

}  // namespace

PointSet::PointSet(Workshop workshop, Grid grid, bool hasFactors)
    : workshop_(std::move(workshop)),
      scheme_{.tiling = Tiling(grid, workshop_.traits), .hasFactors = hasFactors} {
  scheme_.grid = std::move(grid);
}

const Kernel& PointSet::kernel(Task task, Count vectors) {
  const auto found = kernels_.find({task, vectors});
  if (found != kernels_.end()) return found->second;
  return kernels_.try_emplace({task, vectors}, workshop_, sourceOf(task, scheme_, vectors))
      .first->second;
}

void PointSet::forget() {
  buffers_ = {};
  count_ = 0;
  isSorted_ = false;
}

void PointSet::place(const Coordinates& coordinates, const Placing& placing, Commands& commands) {
  const auto& [grid, tiling, hasFactors] = scheme_;
  const Kernel& placer = kernel(Task::Place);
  count_ = coordinates.count;
  isSorted_ = false;
  interpolations_ = 0;
  ++placings_;
  const Count reached = reachedCells(coordinates, placing, grid);
  sorting_ = tiling.sorting(grid, count_, reached);
  isCompact_ = Tiling::isCompact(grid, reached);

  std::vector<double> reals{0, 1};
  if (const Window* window = placing.corrected)
    reals = {std::numbers::pi * toDouble(window->width) / (2 * window->beta), window->beta};
  for (std::size_t axis = 0; axis < 3 && hasFactors; ++axis) {
    const Scaling s = axis < placing.axes.size() ? placing.axes[axis] : Scaling();
    reals.insert(reals.end(), {s.centre, s.power, s.high, s.low, s.rate, s.origin});
  }
  const auto& [buffers, offsets] = std::tie(coordinates.buffers, coordinates.offsets);
  const Triple cells = grid.cells();
  cl_mem placed = buffers_.placed.resize(workshop_.device(), count_ * scheme_.pointBytes());
  commands.launch(placer, {tiling.groupsFor(count_, placer.threads),
                           {buffers[0], buffers[1], buffers[2], placed},
                           {count_, offsets[0], offsets[1], offsets[2], coordinates.stride,
                            grid.window.width, cells.x, cells.y, cells.z},
                           reals});
}

void PointSet::sortPairs(Commands& commands) {
  const auto& [grid, tiling, hasFactors] = scheme_;
  const Device& device = workshop_.device();
  const Count keyBits = std::bit_width(static_cast<std::uint64_t>(tiling.binCount(grid) - 1));
  const Count passes = ceilDiv(keyBits, scheme_.digitBits());
  const Count bits = ceilDiv(keyBits, passes);
  const Count digits = Count{1} << scheme_.digitBits();
  const Count spans =
      std::min(tiling.groupsFor(count_, scheme_.sortBlock()), 8 * tiling.device.computeUnits);
  cl_mem counts = buffers_.digits.resize(device, digits * (spans + 1) * kIndexBytes);

  // The buffer of the sorted points is free until then, and a point is no smaller than a pair.
  cl_mem from = buffers_.pairs.resize(device, count_ * 2 * kIndexBytes);
  cl_mem to = buffers_.sorted.get();
  if (passes % 2 == 1) std::swap(from, to);
  const Triple cells = grid.cells();
  commands.launch(kernel(Task::Bins), {tiling.groupsFor(count_, tiling.threads),
                                       {buffers_.placed.get(), from},
                                       {count_, cells.x, cells.y, cells.z}});
  for (Count shift = 0; shift < passes * bits; shift += bits) {
    commands.launch(kernel(Task::CountDigits), {spans, {from, counts}, {count_, shift, bits}});
    commands.launch(kernel(Task::ScanDigits), {tiling.isForCpu ? 1 : digits, {counts}, {spans}});
    commands.launch(kernel(Task::ScatterDigits),
                    {spans, {from, counts, to}, {count_, shift, bits}});
    std::swap(from, to);
  }
}

void PointSet::listCrowds(Commands& commands) {
  const auto& [grid, tiling, hasFactors] = scheme_;
  const Device& device = workshop_.device();
  const Count tiles = tiling.tileCount(grid);
  const Count bound = tiling.crowdBound(grid, count_);
  const Count most = std::min(bound, tiles);
  buffers_.crowds.resize(device, most * (2 + tiling.mostPlanes(grid)) * kIndexBytes);
  buffers_.largeCrowds.resize(device, most * kIndexBytes);
  buffers_.parts.resize(device, (bound + most) * 4 * kIndexBytes);
  cl_mem totals = buffers_.totals.resize(device, sizeof(Totals));
  commands.zero(totals, 0, sizeof(Totals));
  const Triple cells = grid.cells();
  commands.launch(kernel(Task::Crowds), {tiling.groupsFor(tiles, tiling.tileThreads),
                                         {starts(), crowds(), largeCrowds(), totals},
                                         {tiles, partSize(), cells.x, cells.y, cells.z}});
  commands.launch(kernel(Task::Parts),
                  {std::min(tiling.groupsFor(most, 1), 8 * tiling.device.computeUnits),
                   {crowds(), totals, parts()},
                   {1}});
  commands.read(totals, std::as_writable_bytes(std::span(&totals_, 1)));
}

void PointSet::sort() {
  if (isSorted_) return;
  const auto& [grid, tiling, hasFactors] = scheme_;
  const Device& device = workshop_.device();
  if (!queue_) queue_ = createQueue(device.context(), device.id());
  Commands commands(queue_.get(), {});
  const Count startCount = tiling.binCount(grid) + 1;
  buffers_.sorted.resize(device, count_ * scheme_.pointBytes());
  buffers_.order.resize(device, count_ * kIndexBytes);
  buffers_.starts.resize(device, startCount * kIndexBytes);
  sortPairs(commands);
  commands.launch(kernel(Task::Arrange),
                  {tiling.groupsFor(std::max(count_, startCount), tiling.threads),
                   {buffers_.pairs.get(), buffers_.placed.get(), buffers_.sorted.get(),
                    buffers_.order.get(), starts()},
                   {count_, startCount}});
  listCrowds(commands);
  isSorted_ = true;

  // Allocating takes longer than sorting. So a plan whose points have changed keeps its room.
  if (placings_ > 1) return;
  buffers_.pairs = {};
  buffers_.digits = {};
  if (sorting_ != Sorting::Never) buffers_.placed = {};
}

void PointSet::prepareInterpolation() {
  ++interpolations_;
  if (sorting_ == Sorting::AtFirstRun || (sorting_ == Sorting::AtSecondRun && interpolations_ > 1))
    sort();
}

PointList PointSet::forInterpolation() const {
  return isSorted_ && sorting_ != Sorting::Never ? sorted() : PointList{buffers_.placed.get()};
}

bool PointSet::interpolatesNearby() const {
  return forInterpolation().order != nullptr || (isCompact_ && scheme_.grid.dimensions() < 3);
}

Count PointSet::heldBytes() const {
  const Buffers& all = buffers_;
  Count bytes = 0;
  for (const Reusable* each : {&all.placed, &all.sorted, &all.order, &all.starts, &all.crowds,
                               &all.largeCrowds, &all.parts, &all.totals, &all.pairs, &all.digits})
    bytes += each->bytes();
  return bytes;
}

}  // namespace clfft::nufft
