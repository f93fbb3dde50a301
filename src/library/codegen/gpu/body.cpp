#include "codegen/gpu/body.hpp"

#include <algorithm>

#include "codegen/gpu/tile_layout.hpp"
#include "codegen/memory/elements.hpp"
#include "codegen/steps/constants.hpp"
#include "codegen/steps/operations.hpp"
#include "model/describe.hpp"

namespace clfft {
namespace {

class GpuBody {
 public:
  GpuBody(Emitter& emitter, const GpuSchedule& schedule)
      : emitter_(emitter),
        source_(emitter.source()),
        schedule_(schedule),
        phases_(phasesOf(emitter.pass(), schedule)),
        thread_(Index::computed(source_, splice("(clfft_index)get_local_id(0)"),
                                schedule.threads - 1)) {}

  void emit() {
    const std::vector<TileLayout> layouts = declareTile();
    source_.comment("load the tile");
    std::vector<Task> tasks = tasksOf(0);
    load(tasks);
    for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
      source_.comment(describePhase(phases_, phase));
      for (Task& task : tasks) applyOperations(emitter_, phases_[phase], task);
      if (phase == layouts.size()) break;
      if (phase + 1 == layouts.size() && schedule_.stageStore &&
          emitter_.access(Side::Out).scatters) {
        return storeInMemoryOrder(tasks, layouts[phase], partsTakenBy(phases_.back()).front());
      }
      source_.comment("exchange through local memory");
      std::vector<Task> next = tasksOf(phase + 1);
      exchange(tasks, next, layouts[phase], phases_[phase + 1]);
      tasks = std::move(next);
    }
    source_.comment("store the tile");
    forEitherStart(startsEven(emitter_, Side::Out), [&] {
      for (const Task& task : tasks) storeTask(emitter_, task);
    });
  }

 private:
  /// Neighbouring work-items follow the smallest stride in memory, so that accesses coalesce.
  [[nodiscard]] Arrangement arrangement(std::size_t phase) const {
    const Side side = phase + 1 == phases_.size() ? Side::Out : Side::In;
    return {&phases_[phase], emitter_.access(side).order};
  }

  /// The exchange before this phase has one round for each of these.
  [[nodiscard]] std::vector<Part> partsTakenBy(const Phase& phase) const {
    if (phase.takesReals) return {Part::Re};
    return schedule_.splitExchange ? std::vector{Part::Re, Part::Im} : std::vector{Part::Whole};
  }

  [[nodiscard]] Count bytesOf(Part part) const {
    return scalarBytes(source_.precision()) * (part == Part::Whole ? 2 : 1);
  }

  /// The tile, as an array of whole elements or of single parts.
  [[nodiscard]] Code arrayOf(Part part) const {
    if (part == Part::Whole || schedule_.splitExchange) return array_;
    return splice("((__local clfft_real*)", array_, ")");
  }

  std::vector<TileLayout> declareTile() {
    std::vector<TileLayout> layouts;
    Count paddedBytes = 0;
    for (std::size_t phase = 1; phase < phases_.size(); ++phase) {
      const Count bytes = bytesOf(partsTakenBy(phases_[phase]).front());
      layouts.push_back(chooseLayout(arrangement(phase - 1), arrangement(phase), schedule_, bytes));
      paddedBytes = std::max(paddedBytes, layouts.back().size() * bytes);
    }
    if (paddedBytes > 0) {
      const bool split = schedule_.splitExchange;
      const Count bytes = exchangedScalars(phases_, split) * schedule_.lines * bytesOf(Part::Re);
      source_.comment(
          concat("the tile holds ", bytes, " bytes, and ", paddedBytes - bytes, " of padding"));
      const Count each = bytesOf(split ? Part::Re : Part::Whole);
      array_ = emitter_.scope().localArray(split ? "clfft_real" : "clfft_complex", "tile",
                                           ceilDiv(paddedBytes, each), each);
    }
    return layouts;
  }

  /// The work-item's number, in a form that no compiler recognises. Otherwise it would hold equal
  /// indices in registers all the way from an early phase to a late one.
  Index freshThread() {
    const Code zero = splice("(clfft_index)(", emitter_.use(CountRole::Lines), " >> 63)");
    return Index::computed(source_, splice(thread_.code(), " + ", zero), schedule_.threads - 1);
  }

  /// This work-item's share of a phase. One with nothing left to do repeats the last task, so
  /// that it reaches every barrier and reads only what exists.
  std::vector<Task> tasksOf(std::size_t phase) {
    const Extents box = withLines(phases_[phase].tasks, schedule_.lines);
    const std::vector<std::size_t> order = arrangement(phase).order;
    const Count count = product(box);
    // Butterflies are few, and need their ranges. Other tasks are many, and need cheap addresses.
    const bool butterflies = phases_[phase].hasButterflies();
    const bool repeatsFirst = phase > 0 && !butterflies && !phases_.front().hasButterflies();
    const Index thread = repeatsFirst ? freshThread() : thread_;
    std::vector<Task> tasks;
    for (Count first = 0; first < count; first += schedule_.threads) {
      const Condition active = less(thread + first, count);
      const Coordinates at =
          butterflies || !active.always()
              ? unflatten(minimum(thread + first, count - 1, source_), box, order)
              : advanced(unflatten(thread, box, order), first, box, order, source_);
      tasks.push_back(emitter_.task(phases_[phase], at, butterflies));
      tasks.back().active = active;
    }
    return tasks;
  }

  void forEitherStart(const Condition& even, const std::function<void()>& body) {
    const auto bodyIfEven = [&] {
      emitter_.setStartsEven(true);
      body();
      emitter_.setStartsEven(false);
    };
    branch(source_, even, bodyIfEven, body);
  }

  void loadAll(std::vector<Task>& tasks) {
    // A repeated load is cheaper than a guard. But a callback would see it, and without a barrier
    // it could race with a store in place.
    const bool exact = emitter_.pass().source.format.callback || phases_.size() == 1;
    for (Task& task : tasks) {
      const Condition exists = exact || !task.clamped ? task.lines.front().exists : Condition();
      loadTask(emitter_, task, exact ? task.active && exists : exists);
    }
  }

  void load(std::vector<Task>& tasks) {
    loadAll(tasks);
    const Condition even = startsEven(emitter_, Side::In);
    if (even.never()) return;

    // Those loads have shown which elements are padding. Each branch makes its own for the others.
    std::vector<Task> loaded = tasks;
    std::vector<std::pair<Value, const Complex*>> variables;
    for (std::size_t u = 0; u < tasks.size(); ++u) {
      for (std::size_t e = 0; e < tasks[u].elements.size(); ++e) {
        Complex& value = tasks[u].elements[e].value;
        if (value.re.isZero()) continue;
        variables.emplace_back(source_.declare("clfft_complex"), &loaded[u].elements[e].value);
        value = partsOf(source_, variables.back().first);
      }
    }
    forEitherStart(even, [&] {
      loadAll(loaded);
      for (const auto& [name, value] : variables) {
        source_.effect(splice(name, " = ", packed(*value, source_), ";"));
      }
    });
  }

  /// Takes the place of the last exchange and the store. It is for an access that scatters: each
  /// work-item stores single scalars, in the order of memory.
  void storeInMemoryOrder(const std::vector<Task>& from, const TileLayout& layout, Part part) {
    source_.comment("store the tile through local memory, in the order of the sink");
    publish(from, layout, part);
    const Count scalars = part == Part::Whole ? 2 : 1;
    const View& view = emitter_.pass().sink;
    const Count length = emitter_.access(Side::Out).box.front().length;
    const Count count = length * schedule_.lines;
    for (Count first = 0; first < count; first += schedule_.threads) {
      const auto [number, stored] = minimum(thread_ + first, count - 1, source_).divide(length);
      std::optional<Index> slot;
      Condition negated = Condition::known(false);
      for (const Preimage& preimage : preimagesOf(view, stored)) {
        const Index own =
            layout.address({preimage.coordinate, number}, source_) * scalars + preimage.part;
        slot = slot ? select(preimage.applies, own, *slot, source_) : own;
        if (preimage.negated) negated = negated || preimage.applies;
      }
      const Real value = loadReal(source_, slot.value().subscript(arrayOf(Part::Re)));
      const Line line = emitter_.line(number);
      storeSample(emitter_, line.out + stored, less(thread_ + first, count) && line.exists,
                  negatedIf(negated, value, source_));
    }
  }

  void barrier() {
    // The first barrier also orders all loads before any store to the same memory.
    source_.effect(splice(tileInUse_ ? "barrier(CLK_LOCAL_MEM_FENCE);"
                                     : "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"));
    source_.flush();
    tileInUse_ = true;
  }

  void exchange(const std::vector<Task>& from, std::vector<Task>& to, const TileLayout& layout,
                const Phase& next) {
    const Permute* gather = next.permute(Permute::Direction::Gather);
    for (const Part part : partsTakenBy(next)) {
      publish(from, layout, part);
      for (Task& task : to) read(task, layout, part, gather);
    }
  }

  void publish(const std::vector<Task>& tasks, const TileLayout& layout, Part part) {
    if (tileInUse_) barrier();
    for (const Task& task : tasks) write(task, layout, part);
    barrier();
  }

  void write(const Task& task, const TileLayout& layout, Part part) {
    for (const auto& [at, used, value] : task.elements) {
      const Code code = part == Part::Whole
                            ? packed(value, source_)
                            : (part == Part::Re ? value.re : value.im).code(source_);
      runIf(source_, task.active && used,
            splice(layout.address(at, source_).subscript(arrayOf(part)), " = ", code, ";"));
    }
  }

  void read(Task& task, const TileLayout& layout, Part part, const Permute* gather) {
    for (auto& [at, used, value] : task.elements) {
      const Coordinates from = gather != nullptr ? permuted(emitter_, *gather, at) : at;
      const Code slot = layout.address(from, source_).subscript(arrayOf(part));
      if (part == Part::Whole) {
        value = loadComplex(source_, slot, used);
      } else {
        (part == Part::Re ? value.re : value.im) = loadReal(source_, slot, used);
      }
    }
  }

  Emitter& emitter_;
  Source& source_;
  const GpuSchedule& schedule_;
  std::vector<Phase> phases_;
  Index thread_;
  Code array_;  ///< in local memory
  bool tileInUse_ = false;
};

}  // namespace

Index groupNumber(Source& source) {
  return Index::computed(source, splice("(clfft_index)get_group_id(0)"));
}

void emitGpuTile(Emitter& emitter, const GpuSchedule& schedule) {
  GpuBody(emitter, schedule).emit();
}

}  // namespace clfft
