#include "codegen/cpu/staging.hpp"

#include "codegen/cpu/columns.hpp"
#include "codegen/memory/lanes.hpp"

namespace clfft {

Staging::Staging(Emitter& emitter, const CpuSchedule& schedule, Side side, const LocalTile& tile,
                 std::span<const Prefetch> prefetches)
    : emitter_(emitter),
      source_(emitter.source()),
      side_(side),
      view_(emitter.pass().view(side)),
      access_(emitter.access(side)),
      tile_(tile),
      box_(localBox(tileExtents(emitter.pass(), side), emitter)),
      lanes_(emitter.lanes()),
      mayStream_(side == Side::Out && schedule.sinkUse == CacheUse::Bypassed),
      prefetches_(prefetches.begin(), prefetches.end()) {}

Extents Staging::beside(const Strip& strip) const {
  Extents box = box_;
  for (const std::size_t axis : strip.axes) {
    if (axis < access_.box.size()) box[axis] = 1;
  }
  return box;
}

std::pair<Coordinates, Index> Staging::within(const Strip& strip, Coordinates at,
                                              const Index& number) const {
  Index rest = number;
  Index sample;
  for (const std::size_t axis : strip.axes) {
    const bool isPair = axis == access_.box.size();
    const Index::Division parts =
        axis == strip.axes.back() ? Index::Division{0, rest} : rest.divide(isPair ? 2 : box_[axis]);
    (isPair ? sample : at[axis]) = parts.remainder;
    rest = parts.quotient;
  }
  return {std::move(at), sample};
}

void Staging::withShare(const Index& number, Count count, const std::function<void()>& body) {
  const std::vector<Prefetch> whole = prefetches_;
  for (Prefetch& each : prefetches_) each = each.share(number, count);
  body();
  prefetches_ = whole;
}

void Staging::loop(Count count, const std::function<void(const Index&)>& body) {
  forEach(source_, count, [&](const Index& turn) { withShare(turn, count, [&] { body(turn); }); });
}

void Staging::loopOver(const Extents& box, const std::function<void(const Coordinates&)>& body) {
  forEachIn(source_, box, access_.order, [&](const Coordinates& at) {
    Index turn;
    Count count = 1;
    for (const std::size_t dimension : access_.order) {
      turn = turn + at[dimension] * count;
      count *= box[dimension];
    }
    withShare(turn, count, [&] { body(at); });
  });
}

void Staging::prefetch() const {
  for (const Prefetch& each : prefetches_) each.emit();
}

std::vector<Address> Staging::vectorsAt(const Index& offset, Part part, bool streamed) {
  return clfft::vectorsAt(emitter_, side_, offset, part,
                          streamed ? CacheUse::Bypassed : CacheUse::Plain);
}

void Staging::copyByLane(const Coordinates& at) {
  forEach(source_, lanes_, [&](const Index& lane) {
    const Line line = emitter_.lineInLane(at, lane);
    if (side_ == Side::In) {
      tile_.writeLane(at, lane, loadElement(emitter_, at, line, line.exists));
    } else {
      storeElement(emitter_, at, line, line.exists, tile_.readLane(at, lane));
    }
  });
}

void Staging::copyByLane(const Coordinates& at, const Strip& strip) {
  Extents own = beside(strip);
  for (std::size_t i = 0; i < own.size(); ++i) own[i] = box_[i] / own[i];
  forEachIn(source_, own, access_.order, [&](Coordinates element) {
    for (std::size_t i = 0; i < own.size(); ++i) element[i] = element[i] + at[i];
    copyByLane(element);
  });
}

void Staging::callForLanes(const Coordinates& at, Count first, Count end) {
  const auto line = [&](Count number) { return emitter_.line(at.back() * lanes_ + number); };
  if (side_ == Side::In) {
    std::vector<Complex> numbers;
    for (Count i = first; i < end; ++i) numbers.push_back(loadElement(emitter_, at, line(i), {}));
    return tile_.write(at, gatherPairs(source_, numbers, emitter_.laneOrder()));
  }
  const std::vector<Complex> numbers = scatterPairs(source_, tile_.read(at), emitter_.laneOrder());
  for (Count i = first; i < end; ++i) storeElement(emitter_, at, line(i), {}, numbers[i]);
}

void Staging::copyThroughAccessor() {
  // Rows that are whole pages apart share a set of the first cache. With more of them than it has
  // ways, each store would evict the cache line of another row. So a loop takes only so many.
  const bool collide =
      side_ == Side::Out && access_.lineStride * access_.strideBytes % kCpuPageBytes == 0;
  const Count together = collide ? std::min(lanes_, kCpuCacheWays) : lanes_;
  for (Count first = 0; first < lanes_; first += together) {
    forEachIn(source_, box_, access_.order, [&](const Coordinates& at) {
      const auto ofPartialVector = [&] {
        if (first == 0) copyByLane(at);
      };
      branch(
          source_, emitter_.lineInLane(at, lanes_ - 1).exists,
          [&] { callForLanes(at, first, first + together); }, ofPartialVector);
    });
  }
}

void Staging::copyColumns(const Strip& run) {
  if (lanes_ > 1 && access_.throughAccessor) return copyThroughAccessor();
  loopOver(beside(run), [&](const Coordinates& at) {
    prefetch();
    const ColumnAccess column(emitter_, side_, at, run.length);
    const auto load = [&] {
      for (Count i = 0; const Complex& value : column.load())
        tile_.write(within(run, at, i++).first, value);
    };
    const auto store = [&] {
      std::vector<Complex> values;
      for (Count i = 0; i < run.length; ++i) values.push_back(tile_.read(within(run, at, i).first));
      column.store(values);
    };
    branch(
        source_, column.isWhole(), [&] { side_ == Side::In ? load() : store(); },
        [&] { copyByLane(at, run); });
  });
}

void emitStaging(Emitter& emitter, const CpuSchedule& schedule, Side side, const LocalTile& tile,
                 std::span<const Prefetch> prefetches) {
  Staging staging(emitter, schedule, side, tile, prefetches);
  const Strip run = runStrip(emitter.pass(), emitter.access(side), schedule, side);
  const Strip row = rowStrip(emitter.pass(), emitter.access(side), schedule, side);
  row.exists() && !run.exists() ? copyRows(staging, row) : staging.copyColumns(run);
  emitter.source().flush();
}

}  // namespace clfft
