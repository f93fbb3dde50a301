#include "codegen/serial_body.hpp"

#include <algorithm>

#include "codegen/operations.hpp"
#include "codegen/serial_staging.hpp"
#include "codegen/view.hpp"

namespace clfft {
namespace {

/// Loops over a phase's units. A stage's butterflies take two loops, so that the index of their
/// twiddles needs no division.
void forEachUnit(Emitter& emitter, const Phase& phase, const std::function<void(Unit)>& body) {
  const Schedule& schedule = emitter.schedule();
  const auto* stage = std::get_if<Stage>(phase.opening());
  const Count blocks = stage != nullptr ? stage->span() / stage->done : 1;
  Extents box = serialBox(phase.units, schedule);
  box[phase.axis] /= blocks;
  forEach(emitter.source(), blocks, [&](const Index& block) {
    forEachIn(emitter.source(), box, serialOrder(box.size()), [&](Coordinates at) {
      at[phase.axis] = block * box[phase.axis] + at[phase.axis];
      body(emitter.unit(phase, at));
    });
  });
}

/// A missing tile stands for the pass's view on that side.
void emitPhase(Emitter& emitter, const Phase& phase, const SerialTile* from, const SerialTile* to) {
  forEachUnit(emitter, phase, [&](Unit unit) {
    if (from == nullptr) {
      loadUnit(emitter, unit, unit.lines.front().exists);
    } else {
      for (auto& [place, value] : unit.elements) value = from->read(place.at, place.used);
    }
    applyOperations(emitter, phase, unit);
    if (to == nullptr) return storeUnit(emitter, unit);
    for (const auto& [place, value] : unit.elements) to->write(place.at, value, place.used);
  });
  emitter.source().flush();
}

/// Each group takes an even share of consecutive tiles.
void forEachTile(Emitter& emitter, const std::function<void()>& body) {
  Source& source = emitter.source();
  const auto bound = [&](std::string_view group) {
    return source.define("clfft_index", concat("(clfft_index)(", emitter.use(Argument::Tiles),
                                               " * ", group, " / get_num_groups(0))"));
  };
  const std::string first = bound("get_group_id(0)");
  const std::string end = bound("(get_group_id(0) + 1)");
  emitter.setTile("tile");
  source.block(concat("for (clfft_index tile = ", first, "; tile < ", end, "; ++tile)"), body);
}

}  // namespace

void emitSerialBody(Emitter& emitter) {
  const Schedule& schedule = emitter.schedule();
  const std::vector<Phase> phases = phasesOf(emitter.pass(), schedule);
  const std::vector<Extents> rooms = serialRooms(phases);
  std::vector<SerialTile> tiles;  // what each phase but the last leaves
  for (std::size_t i = 0, arrays = 0; i + 1 < phases.size(); ++i) {
    if (i > 0 && runsInPlace(phases[i])) {
      tiles.push_back(tiles.back().after(phases[i]));
      continue;
    }
    const std::string name = concat("data", arrays);
    const Extents& room = rooms.at(arrays++);
    emitter.declareLocal(typeName(emitter.width()), name, 2 * product(serialBox(room, schedule)),
                         schedule.lanes * scalarBytes(emitter.pass().precision));
    const SerialTile fresh(emitter, name, room);
    // A first phase that reads the source leaves its results as if it had worked in place.
    tiles.push_back(fresh.after(phases[i]));
  }

  forEachTile(emitter, [&] {
    for (std::size_t i = 0; i < phases.size(); ++i) {
      if (i == 0 && schedule.stageLoad) {
        emitStaging(emitter, Side::In, tiles.front());
      } else if (i == tiles.size() && schedule.stageStore) {
        emitStaging(emitter, Side::Out, tiles.back());
      } else {
        emitPhase(emitter, phases[i], i > 0 ? &tiles[i - 1] : nullptr,
                  i < tiles.size() ? &tiles[i] : nullptr);
      }
    }
  });
}

}  // namespace clfft
