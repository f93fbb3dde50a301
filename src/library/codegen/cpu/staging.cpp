#include "codegen/cpu/staging.hpp"

#include "codegen/cpu/columns.hpp"
#include "codegen/memory/lanes.hpp"

namespace clfft {

Staging::Staging(Emitter& emitter, const CpuSchedule& schedule, Side side, const LocalTile& tile)
    : emitter_(emitter),
      source_(emitter.source()),
      side_(side),
      view_(emitter.pass().view(side)),
      access_(emitter.access(side)),
      tile_(tile),
      box_(localBox(tileExtents(emitter.pass(), side), emitter)),
      lanes_(emitter.lanes()),
      mayStream_(side == Side::Out && schedule.sinkUse == CacheUse::Bypassed) {}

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

void Staging::callForLanes(const Coordinates& at) {
  const auto line = [&](Count number) { return emitter_.line(at.back() * lanes_ + number); };
  if (side_ == Side::In) {
    std::vector<Complex> numbers;
    for (Count i = 0; i < lanes_; ++i) numbers.push_back(loadElement(emitter_, at, line(i), {}));
    return tile_.write(at, gatherPairs(source_, numbers, emitter_.laneOrder()));
  }
  const std::vector<Complex> numbers = scatterPairs(source_, tile_.read(at), emitter_.laneOrder());
  for (Count i = 0; i < lanes_; ++i) storeElement(emitter_, at, line(i), {}, numbers[i]);
}

void Staging::copyColumns() {
  forEachIn(source_, box_, access_.order, [&](const Coordinates& at) {
    if (lanes_ > 1 && access_.throughCallback) {
      return branch(
          source_, emitter_.lineInLane(at, lanes_ - 1).exists, [&] { callForLanes(at); },
          [&] { copyByLane(at); });
    }
    const ColumnAccess column(emitter_, side_, at);
    const auto asVectors = [&] {
      if (side_ == Side::In) return tile_.write(at, column.load());
      column.store(tile_.read(at));
    };
    branch(source_, column.isWhole(), asVectors, [&] { copyByLane(at); });
  });
}

void emitStaging(Emitter& emitter, const CpuSchedule& schedule, Side side, const LocalTile& tile) {
  Staging staging(emitter, schedule, side, tile);
  if (movesRuns(emitter.access(side), schedule, side)) {
    stageRuns(staging);
  } else if (!stageRows(staging)) {
    staging.copyColumns();
  }
  emitter.source().flush();
}

}  // namespace clfft
