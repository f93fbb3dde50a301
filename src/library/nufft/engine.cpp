#include "nufft/engine.hpp"

#include <cmath>

#include "model/text.hpp"

namespace clfft::nufft {
namespace {

constexpr std::size_t kMostTransforms = 8;

Workshop workshopFor(Precision precision, cl_context context, cl_device_id device) {
  Workshop workshop(context, device);
  const DeviceFacts& facts = workshop.device().facts();
  if (precision == Precision::Single || facts.hasDouble) return workshop;
  throw Error(CLFFT_DEVICE_NO_DOUBLE, concat(facts.name, " has no double precision"));
}

/// Grids are chosen for these rounded sizes, so that similar points get the same ones.
Count typicalCount(Count count) {
  return ceilDiv(3 * powerOfTwoFrom(count + 1), 4);
}

double spreadAbove(double spread) {
  return std::exp2(std::ceil(8 * std::log2(std::max(spread, 1.0))) / 8);
}

std::string describeSet(std::string_view name, const PointSet& set) {
  const auto& [grid, tiling, hasFactors] = set.scheme();
  return concat(name, " ", set.count(), ", grid ", join(grid.lengths, "x"), ", window ",
                grid.window.width, " cells of degree ", grid.window.degree(), "\n");
}

}  // namespace

Engine::Engine(Specification specification, cl_context context, cl_device_id device)
    : specification_(std::move(specification)),
      workshop_(workshopFor(specification_.precision, context, device)),
      extents_(workshop_, specification_.precision) {}

Demand Engine::demand() const {
  return {specification_.precision, specification_.tolerance, workshop_.traits,
          workshop_.device().facts().largestBuffer};
}

bool Engine::isEmpty() const {
  return pointCount_ == 0 ||
         (specification_.kind == CLFFT_NUFFT_FREQUENCIES && frequencyCount_ == 0);
}

Count Engine::lengthOf(clfftNufftOperation operation, Side side) const {
  if (operation == (side == Side::In ? CLFFT_NUFFT_FROM_POINTS : CLFFT_NUFFT_TO_POINTS))
    return pointCount_;
  return specification_.lengths.empty() ? frequencyCount_ : product(specification_.lengths);
}

void Engine::chooseGrids(const Coordinates& points, const std::optional<Coordinates>& frequencies) {
  const auto& [precision, kind, dimensions, lengths, tolerance] = specification_;
  if (!frequencies) {
    if (points_) return;
    points_ = std::make_unique<PointSet>(
        workshop_,
        kind == CLFFT_NUFFT_CELLS ? givenGrid(lengths, precision, tolerance)
                                  : gridForModes(lengths, typicalCount(points.count), demand()),
        false);
    return;
  }
  SetSizes sizes{spreadsOf(points, *frequencies, precision), typicalCount(points.count),
                 typicalCount(frequencies->count)};
  for (double& spread : sizes.spreads) spread = spreadAbove(spread);
  if (sizes == sizes_) return;
  GridPair grids = gridsBetweenSets(sizes, demand());
  auto first = std::make_unique<PointSet>(workshop_, std::move(grids.points), true);
  frequencies_ = std::make_unique<PointSet>(workshop_, std::move(grids.frequencies), true);
  points_ = std::move(first);
  sizes_ = std::move(sizes);
  transforms_.clear();
}

void Engine::setPoints(Coordinates points, std::optional<Coordinates> frequencies,
                       Commands& commands) {
  extents_.measure(points, commands);
  if (frequencies) extents_.measure(*frequencies, commands);
  const bool hasWork = points.count > 0 && (!frequencies || frequencies->count > 0);
  if (hasWork) chooseGrids(points, frequencies);

  hasPoints_ = false;
  normal_.reset();
  weights_ = {};
  // The extents have been read, so the earlier runs of this queue have ended, if it is in order.
  const bool areRunsOver =
      hasWork && !hasOtherUsers_ &&
      (!user_ || (user_.get() == commands.queue() && Run{.queue = user_.get()}.isInOrder()));
  for (PointSet* set : {points_.get(), frequencies_.get()}) {
    if (set != nullptr && !areRunsOver) set->forget();
  }
  user_ = {};
  hasOtherUsers_ = false;
  if (hasWork && frequencies) {
    const auto [ofPoints, ofFrequencies] = placingsOf(points, *frequencies, points_->scheme().grid);
    points_->place(points, ofPoints, commands);
    frequencies_->place(*frequencies, ofFrequencies, commands);
  } else if (hasWork) {
    points_->place(points, {}, commands);
  }
  commands.finish();
  pointCount_ = points.count;
  frequencyCount_ = frequencies ? frequencies->count : 0;
  hasPoints_ = true;
}

void Engine::setWeights(cl_mem weights, Count offset, Commands& commands) {
  const Count bytes = scalarBytes(specification_.precision);
  Reusable own;
  if (weights != nullptr && pointCount_ > 0) {
    Coordinates numbers{"weight", pointCount_, {weights}, {offset}, 1, {Range()}};
    extents_.measure(numbers, commands);
    commands.copy(weights, offset * bytes, own.resize(workshop_.device(), pointCount_ * bytes),
                  pointCount_ * bytes);
    commands.finish();
  }
  weights_ = std::move(own);
  normal_.reset();
}

PointSet* Engine::spreadSet(clfftNufftOperation operation) {
  return (operation == CLFFT_NUFFT_FROM_POINTS ? points_ : frequencies_).get();
}

PointSet* Engine::interpolatedSet(clfftNufftOperation operation) {
  return (operation == CLFFT_NUFFT_TO_POINTS ? points_ : frequencies_).get();
}

// The vectors of a slice share their weights and launches. On a CPU it should stay in the cache.
Count Engine::sliceOf(Count vectors) const {
  const auto& [grid, tiling, hasFactors] = (frequencies_ ? frequencies_ : points_)->scheme();
  const DeviceFacts& facts = workshop_.device().facts();
  const Count cache = workshop_.traits.cacheBytes;
  const Count quickest =
      std::max((tiling.isForCpu ? cache / 4 : 2 * cache) / grid.bytes(), tiling.mostVectors);
  const Count room = std::min(facts.largestBuffer, facts.memoryBytes / 16) / grid.bytes();
  const Count most = std::max<Count>(std::min({quickest, room, mostInSlice_}), 1);
  return ceilDiv(vectors, ceilDiv(vectors, most));
}

BakedPlan& Engine::transformFor(const Work& work, Count vectors) {
  const Side side = interpolatedSet(work.operation) == &transformedSet() ? Side::In : Side::Out;
  const std::tuple key(side, frequencies_ ? CLFFT_MODES_FFT : work.conventions.order, vectors);
  if (const auto found = transforms_.find(key); found != transforms_.end()) return *found->second;
  Modes modes = packedModes(specification_.lengths, work.conventions.order);
  if (const Grid& grid = points_->scheme().grid; frequencies_)
    modes = {grid.lengths, grid.strides, CLFFT_MODES_FFT};
  std::unique_ptr<BakedPlan> plan =
      planOfModes(workshop_, transformedSet().scheme().grid, modes, side, vectors);
  if (transforms_.size() >= kMostTransforms) transforms_.clear();
  return *(transforms_[key] = std::move(plan));
}

void Engine::prepare(const Work& work, cl_command_queue queue) {
  if (isEmpty()) return;
  if (!user_) user_ = QueueHandle::retain(queue);
  hasOtherUsers_ = hasOtherUsers_ || user_.get() != queue;
  if (work.operation == CLFFT_NUFFT_NORMAL) {
    if (!normal_ || normalConventions_ != work.conventions) {
      normal_.reset();
      normal_ = std::make_unique<NormalOperator>(
          *points_, weights_.get(), packedModes(specification_.lengths, work.conventions.order),
          work.conventions.sign, work.vectors);
      normalConventions_ = work.conventions;
    }
    normal_->planFor(work.vectors);
    return;
  }
  const Count slice = sliceOf(work.vectors);
  if (PointSet* set = spreadSet(work.operation)) prepareSpreading(*set, slice);
  if (PointSet* set = interpolatedSet(work.operation)) prepareInterpolation(*set);
  if (specification_.kind != CLFFT_NUFFT_CELLS) transformFor(work, slice);
}

Engine::Room Engine::borrow(const Work& work, const Run& run, Leases& leases) {
  Room room{sliceOf(work.vectors)};
  const auto lend = [&](BufferPool& pool, Count bytes, std::string_view purpose) {
    return bytes > 0 ? leases.lend(pool, run, static_cast<std::size_t>(bytes), purpose) : nullptr;
  };
  while (specification_.kind != CLFFT_NUFFT_CELLS && room.fine == nullptr) {
    try {
      room.fine =
          lend(fine_, room.vectors * transformedSet().scheme().grid.bytes(), "the fine grid");
    } catch (const Error& error) {
      if (error.status() != CL_MEM_OBJECT_ALLOCATION_FAILURE || room.vectors == 1) throw;
      mostInSlice_ = room.vectors / 2;
      room.vectors = sliceOf(work.vectors);
    }
  }
  if (frequencies_)
    room.coarse = lend(coarse_, room.vectors * points_->scheme().grid.bytes(), "the points' grid");
  if (PointSet* set = spreadSet(work.operation))
    room.carries = lend(carries_, prepareSpreading(*set, room.vectors), "sums of crowded tiles");
  return room;
}

void Engine::runSlice(const Work& work, const Room& room, Count first, Commands& commands) {
  const clfftNufftOperation operation = work.operation;
  const int sign =
      operation == CLFFT_NUFFT_TO_POINTS ? work.conventions.sign : -work.conventions.sign;
  Vectors from = work.input.from(first * lengthOf(operation, Side::In));
  const Vectors output = work.output.from(first * lengthOf(operation, Side::Out));
  const auto gridOf = [&](const PointSet* set) {
    if (set == nullptr || room.fine == nullptr) return output;
    return Vectors{set == &transformedSet() ? room.fine : room.coarse};
  };
  PointSet* const last = interpolatedSet(operation);
  if (PointSet* set = spreadSet(operation)) {
    spread(*set, {from, gridOf(set), room.vectors, sign}, room.carries, commands);
    from = gridOf(set);
  }
  if (room.fine != nullptr) {
    Run run{.orientation = toDouble(-sign)};
    run[Buffer::Input] = from.memory();
    from = gridOf(last);
    run[Buffer::Output] = from.memory();
    commands.run(transformFor(work, room.vectors), run);
  }
  if (last != nullptr) interpolate(*last, {output, from, room.vectors, sign}, commands);
}

std::shared_ptr<const Routine> Engine::enqueue(const Work& work, Run run, cl_event* done,
                                               std::vector<EventHandle>* each) {
  run[Buffer::Input] = work.input.memory();
  run[Buffer::Output] = work.output.memory();
  Leases leases(*workshop_.compiler);
  const bool hasSlices = !isEmpty() && work.operation != CLFFT_NUFFT_NORMAL;
  const Room room = hasSlices ? borrow(work, run, leases) : Room();
  Commands commands(run.queue, leases.waitListFor(run), done != nullptr || leases.areShared());
  const auto routine = each != nullptr ? std::make_shared<Routine>() : nullptr;
  if (each != nullptr) commands.record(*routine, *each);

  const Count complexBytes = 2 * scalarBytes(specification_.precision);
  if (hasSlices) {
    // The last slice overlaps the one before it, so that all have one size.
    for (Count first = 0; first < work.vectors; first += room.vectors)
      runSlice(work, room, std::min(first, work.vectors - room.vectors), commands);
  } else if (!isEmpty()) {
    commands.run(normal_->planFor(work.vectors), run);
  } else if (const Count count = work.vectors * lengthOf(work.operation, Side::Out); count > 0) {
    commands.zero(work.output.buffer, work.output.offset * complexBytes, count * complexBytes);
  }
  if (leases.areShared()) leases.endWith(commands.last().get());
  if (done != nullptr) *done = commands.last().detach();
  return routine;
}

std::string Engine::describe() const {
  if (isEmpty()) return "nothing to sum\n";
  std::string text = describeSet("points", *points_);
  if (frequencies_) text += describeSet("frequencies", *frequencies_);
  for (const auto& [key, plan] : transforms_) {
    const auto& [side, order, vectors] = key;
    text += concat(side == Side::In ? "to" : "from", " the fine grid, vectors ", vectors, ", ",
                   clfft::describe(plan->routine()));
  }
  return text;
}

Count Engine::heldBytes() const {
  Count bytes = extents_.heldBytes() + weights_.bytes() + (normal_ ? normal_->heldBytes() : 0);
  for (const BufferPool* pool : {&fine_, &coarse_, &carries_})
    bytes += saturated(pool->heldBytes());
  for (const PointSet* set : {points_.get(), frequencies_.get()})
    bytes += set != nullptr ? set->heldBytes() : 0;
  for (const auto& [key, plan] : transforms_) bytes += saturated(plan->heldBytes());
  return bytes;
}

}  // namespace clfft::nufft
