#include "codegen/cpu/body.hpp"

#include "codegen/cpu/nest.hpp"
#include "codegen/cpu/staging.hpp"
#include "model/describe.hpp"

namespace clfft {
namespace {

/// The tile before any phase. It has no array if there is only one phase.
LocalTile declareTile(Emitter& emitter, const TileRoom& room) {
  const Count vectorBytes = emitter.lanes() * scalarBytes(emitter.pass().precision);
  return {emitter,
          room.vectors == 0 ? Code()
                            : emitter.scope().localArray(typeName(emitter.width()), "data",
                                                         room.vectors, vectorBytes),
          room};
}

/// `before` is the tile as the phase finds it.
Nest nestOf(const std::vector<Phase>& phases, std::size_t index, const LocalTile& before) {
  const Phase& phase = phases[index];
  const auto* mirror = std::get_if<Mirror>(phase.opening());
  const auto asUsed = [&](const LocalTile& tile) {
    return mirror != nullptr ? tile.inAnyOrder(mirror->axis) : tile;
  };
  Nest nest{.phase = &phase, .title = describePhase(phases, index), .loops = before.loopsOf(phase)};
  if (index > 0) nest.from = asUsed(before);
  if (index + 1 < phases.size()) nest.to = asUsed(before.after(phase));
  return nest;
}

}  // namespace

void emitCpuTile(Emitter& emitter, const CpuSchedule& schedule,
                 std::span<const Prefetch> prefetches) {
  const std::vector<Phase> phases = phasesOf(emitter.pass(), schedule);
  const LocalTile first = declareTile(emitter, roomFor(phases, schedule, emitter.pass().precision));
  LocalTile last = first;
  std::vector<Nest> nests;
  for (std::size_t i = schedule.stagedLoad ? 1 : 0;
       i + (schedule.stagedStore ? 1 : 0) < phases.size(); ++i) {
    nests.push_back(nestOf(phases, i, last));
    last = last.after(phases[i]);
  }

  if (schedule.stagedLoad) {
    emitter.source().comment(describePhase(phases, 0));
    emitStaging(emitter, schedule, Side::In, first);
  }
  for (std::size_t i = 0; i < nests.size(); ++i) {
    for (const Prefetch& prefetch : prefetches)
      nests[i].prefetches.push_back(prefetch.share(static_cast<Count>(i), std::ssize(nests)));
  }
  emitNests(emitter, nests);
  if (schedule.stagedStore) {
    emitter.source().comment(describePhase(phases, phases.size() - 1));
    emitStaging(emitter, schedule, Side::Out, last);
  }
}

}  // namespace clfft
