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
    emitStaging(emitter, schedule, Side::In, first, {});
  }
  // A staged store takes as long as a phase, so it has a share too. In a staged load, prefetches
  // would hold up the loads themselves.
  const bool storeShares = schedule.stagedStore && mayPrefetchInStaging(emitter.access(Side::Out));
  const auto shareOf = [&](std::size_t i) {
    std::vector<Prefetch> share;
    for (const Prefetch& whole : prefetches)
      share.push_back(
          whole.share(static_cast<Count>(i), std::ssize(nests) + (storeShares ? 1 : 0)));
    return share;
  };
  for (std::size_t i = 0; i < nests.size(); ++i) nests[i].prefetches = shareOf(i);
  emitNests(emitter, nests);
  if (schedule.stagedStore) {
    emitter.source().comment(describePhase(phases, phases.size() - 1));
    emitStaging(emitter, schedule, Side::Out, last,
                storeShares ? shareOf(nests.size()) : std::vector<Prefetch>());
  }
}

}  // namespace clfft
