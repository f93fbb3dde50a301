#include "codegen/cpu/body.hpp"

#include "codegen/cpu/nest.hpp"
#include "codegen/cpu/staging.hpp"
#include "model/describe.hpp"

namespace clfft {
namespace {

/// It has no array if there is only one phase.
std::vector<LocalTile> declareTiles(Emitter& emitter, const TileRoom& room) {
  const Count vectorBytes = emitter.lanes() * scalarBytes(emitter.pass().precision);
  const Code array = room.vectors == 0
                         ? Code()
                         : emitter.scope().localArray(typeName(emitter.width()), "data",
                                                      room.vectors, vectorBytes);
  std::vector<LocalTile> tiles;
  for (const TileRoom::Layout& layout : room.layouts) tiles.emplace_back(emitter, array, layout);
  return tiles;
}

/// The phase finds the tile as `before`, and leaves it as `after`.
Nest nestOf(const std::vector<Phase>& phases, std::size_t index, const LocalTile& before,
            const LocalTile& after) {
  const Phase& phase = phases[index];
  const bool followsDigits =
      phase.worksInPlace() && std::get_if<Mirror>(phase.opening()) == nullptr;
  const auto asUsed = [&](const LocalTile& tile) {
    return followsDigits ? tile : tile.inAnyOrder(phase.axis);
  };
  Nest nest{.phase = &phase, .title = describePhase(phases, index), .loops = before.loopsOf(phase)};
  if (index > 0) nest.from = asUsed(before);
  if (index + 1 < phases.size()) nest.to = asUsed(after);
  return nest;
}

}  // namespace

void emitCpuTile(Emitter& emitter, const CpuSchedule& schedule,
                 std::span<const Prefetch> prefetches) {
  const std::vector<Phase> phases = phasesOf(emitter.pass(), schedule);
  const std::vector<LocalTile> tiles =
      declareTiles(emitter, roomFor(phases, schedule, emitter.pass().precision));
  const LocalTile& first = tiles.front();
  LocalTile last = first;
  std::size_t moves = 0;
  std::vector<Nest> nests;
  for (std::size_t i = schedule.stagedLoad ? 1 : 0;
       i + (schedule.stagedStore ? 1 : 0) < phases.size(); ++i) {
    const bool inPlace = phases[i].worksInPlace();
    if (!inPlace && i > 0 && i + 1 < phases.size()) ++moves;
    LocalTile next = inPlace ? last.after(phases[i]) : tiles[moves];
    nests.push_back(nestOf(phases, i, last, next));
    last = std::move(next);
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
