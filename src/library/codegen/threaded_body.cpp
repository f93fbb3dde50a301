#include "codegen/threaded_body.hpp"

#include <algorithm>

#include "codegen/operations.hpp"
#include "codegen/tile_layout.hpp"
#include "codegen/view.hpp"

namespace clfft {
namespace {

/// What one round of an exchange carries.
enum class Part { Whole, Re, Im };

class ThreadedBody {
 public:
  explicit ThreadedBody(Emitter& emitter)
      : emitter_(emitter),
        source_(emitter.source()),
        schedule_(emitter.schedule()),
        phases_(phasesOf(emitter.pass(), schedule_)),
        thread_(Index::variable(source_,
                                source_.define("clfft_index", "(clfft_index)get_local_id(0)"),
                                schedule_.threads - 1)) {}

  void emit() {
    emitter_.setTile(source_.define("clfft_index", "(clfft_index)get_group_id(0)"));
    const std::vector<TileLayout> layouts = declareTile();
    std::vector<Unit> units = unitsOf(0);
    load(units);
    for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
      for (Unit& unit : units) applyOperations(emitter_, phases_[phase], unit);
      if (phase == layouts.size()) break;
      std::vector<Unit> next = unitsOf(phase + 1);
      exchange(units, next, layouts[phase]);
      units = std::move(next);
    }
    for (const Unit& unit : units) storeUnit(emitter_, unit);
  }

 private:
  /// Neighbouring work-items follow the smallest stride in memory, so that accesses coalesce.
  [[nodiscard]] Arrangement arrangement(std::size_t phase) const {
    const Side side = phase + 1 == phases_.size() ? Side::Out : Side::In;
    return {&phases_[phase], dimensionOrder(emitter_.pass(), side)};
  }

  std::vector<TileLayout> declareTile() {
    const Precision precision = source_.precision();
    const Count bytes = schedule_.splitExchange ? scalarBytes(precision) : complexBytes(precision);
    std::vector<TileLayout> layouts;
    Count size = 0;
    for (std::size_t phase = 1; phase < phases_.size(); ++phase) {
      layouts.push_back(chooseLayout(arrangement(phase - 1), arrangement(phase), schedule_, bytes));
      size = std::max(size, layouts.back().size());
    }
    if (size > 0) {
      emitter_.declareLocal(schedule_.splitExchange ? "clfft_real" : "clfft_complex", "tile", size,
                            bytes);
    }
    return layouts;
  }

  /// This work-item's share of a phase. One with nothing left to do repeats the last unit, so
  /// that it reaches every barrier and reads only what exists.
  std::vector<Unit> unitsOf(std::size_t phase) {
    const Extents box = withLines(phases_[phase].units, schedule_.lines);
    const std::vector<std::size_t> order = arrangement(phase).order;
    const Count count = product(box);
    std::vector<Unit> units;
    for (Count first = 0; first < count; first += schedule_.threads) {
      const Index number = thread_ + first;
      const Condition active = less(number, count);
      const Index clamped = active.always() ? number : minimum(number, count - 1, source_);
      units.push_back(emitter_.unit(phases_[phase], unflatten(clamped, box, order)));
      units.back().active = active;
    }
    return units;
  }

  void load(std::vector<Unit>& units) {
    // A repeated load is cheaper than a guard. But a callback would see it, and without a barrier
    // it could race with a store in place.
    const bool exact = emitter_.pass().source.callback || phases_.size() == 1;
    for (Unit& unit : units) {
      loadUnit(emitter_, unit, exact ? unit.active && unit.lines.front().exists : Condition());
    }
  }

  void barrier() {
    // The first barrier also orders all loads before any store to the same memory.
    source_.effect(tileInUse_ ? "barrier(CLK_LOCAL_MEM_FENCE);"
                              : "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
    source_.flush();
    tileInUse_ = true;
  }

  void exchange(const std::vector<Unit>& from, std::vector<Unit>& to, const TileLayout& layout) {
    for (const Part part :
         schedule_.splitExchange ? std::vector{Part::Re, Part::Im} : std::vector{Part::Whole}) {
      if (tileInUse_) barrier();
      for (const Unit& unit : from) write(unit, layout, part);
      barrier();
      for (Unit& unit : to) read(unit, layout, part);
    }
  }

  void write(const Unit& unit, const TileLayout& layout, Part part) {
    for (const auto& [place, value] : unit.elements) {
      const std::string text = part == Part::Whole
                                   ? packed(value, source_)
                                   : (part == Part::Re ? value.re : value.im).text(source_);
      runIf(source_, unit.active && place.used,
            concat(layout.address(place.at).subscript("tile"), " = ", text, ";"));
    }
  }

  void read(Unit& unit, const TileLayout& layout, Part part) {
    for (auto& [place, value] : unit.elements) {
      const std::string slot = layout.address(place.at).subscript("tile");
      if (part == Part::Whole) {
        value = loadComplex(source_, slot, place.used);
      } else {
        (part == Part::Re ? value.re : value.im) = loadReal(source_, slot, place.used);
      }
    }
  }

  Emitter& emitter_;
  Source& source_;
  const Schedule& schedule_;
  std::vector<Phase> phases_;
  Index thread_;
  bool tileInUse_ = false;
};

}  // namespace

void emitThreadedBody(Emitter& emitter) {
  ThreadedBody(emitter).emit();
}

}  // namespace clfft
