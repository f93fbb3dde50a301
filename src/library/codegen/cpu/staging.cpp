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

void Staging::copyColumns() {
  if (lanes_ > 1 && access_.throughAccessor) return copyThroughAccessor();
  loopOver(box_, [&](const Coordinates& at) {
    prefetch();
    const ColumnAccess column(emitter_, side_, at);
    const auto asVectors = [&] {
      if (side_ == Side::In) return tile_.write(at, column.load());
      column.store(tile_.read(at));
    };
    branch(source_, column.isWhole(), asVectors, [&] { copyByLane(at); });
  });
}

void emitStaging(Emitter& emitter, const CpuSchedule& schedule, Side side, const LocalTile& tile,
                 std::span<const Prefetch> prefetches) {
  Staging staging(emitter, schedule, side, tile, prefetches);
  if (movesRuns(emitter.access(side), schedule, side)) {
    copyRuns(staging);
  } else if (!copyRows(staging)) {
    staging.copyColumns();
  }
  emitter.source().flush();
}

}  // namespace clfft
