#include "codegen/gpu/body.hpp"

#include "codegen/gpu/exchanges.hpp"
#include "codegen/memory/elements.hpp"
#include "codegen/steps/operations.hpp"
#include "model/describe.hpp"

namespace clfft {
namespace {

/// The values of the last phase that stay in a work-item's registers from turn to turn.
Code sumIn(Count slot) {
  return splice("sums[", slot, "]");
}

class GpuBody {
 public:
  GpuBody(Emitter& emitter, const GpuSchedule& schedule)
      : emitter_(emitter),
        source_(emitter.source()),
        schedule_(schedule),
        phases_(phasesOf(emitter.pass(), schedule)),
        thread_(
            Index::computed(source_, splice("(clfft_index)get_local_id(0)"), schedule.threads - 1)),
        exchanges_(emitter, schedule, arrangements()) {}

  void emit(const std::function<void()>& whileLoading) {
    std::vector<Task> tasks = compute(whileLoading);
    store(tasks);
  }

  /// In place of emit(), for one of the turns that add to the same elements.
  void addToSums() {
    for (Count slot = 0; const Task& task : compute({})) {
      for (const Element& element : task.elements) {
        const Code sum = sumIn(slot++);
        source_.effect(
            splice(sum, " = ", packed(element.value + loadComplex(source_, sum), source_), ";"));
      }
    }
  }

  /// After the last of those turns.
  void storeSums() {
    std::vector<Task> tasks = tasksOf(phases_.size() - 1);
    for (Count slot = 0; Task & task : tasks) {
      applyOperations(emitter_, phases_.back(), task);  // only to learn the places of its results
      for (Element& element : task.elements) element.value = loadComplex(source_, sumIn(slot++));
    }
    store(tasks);
  }

 private:
  /// Gives the results that are still to be stored.
  std::vector<Task> compute(const std::function<void()>& whileLoading) {
    source_.comment("load the tile");
    std::vector<Task> tasks = tasksOf(0);
    load(tasks);
    if (whileLoading) {
      whileLoading();
      if (phases_.size() == 1) source_.effect(splice("barrier(CLK_GLOBAL_MEM_FENCE);"));
    }
    for (std::size_t phase = 0; phase < phases_.size(); ++phase) {
      source_.comment(describePhase(phases_, phase));
      for (Task& task : tasks) applyOperations(emitter_, phases_[phase], task);
      if (phase + 1 == phases_.size()) break;
      if (phase + 2 == phases_.size() && schedule_.stagedStore &&
          emitter_.access(Side::Out).scatters) {
        storeInMemoryOrder(phase, tasks);
        return {};
      }
      source_.comment("exchange through local memory");
      std::vector<Task> next = tasksOf(phase + 1);
      exchanges_.run(phase, tasks, next);
      tasks = std::move(next);
    }
    return tasks;
  }

  void store(std::vector<Task>& tasks) {
    if (tasks.empty()) return;
    source_.comment("store the tile");
    forEitherStart(Side::Out, tasks, [&] {
      for (const Task& task : tasks) storeTask(emitter_, task);
    });
  }

  /// Neighbouring work-items follow the smallest stride in memory, so that accesses coalesce.
  [[nodiscard]] Arrangement arrangement(std::size_t phase) const {
    const Side side = phase + 1 == phases_.size() ? Side::Out : Side::In;
    return {&phases_[phase], emitter_.access(side).order};
  }

  [[nodiscard]] std::vector<Arrangement> arrangements() const {
    std::vector<Arrangement> all;
    for (std::size_t phase = 0; phase < phases_.size(); ++phase) all.push_back(arrangement(phase));
    return all;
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

  /// Each branch places the tasks' lines anew, since one of them knows that open strides are even.
  void forEitherStart(Side side, std::vector<Task>& tasks, const std::function<void()>& body) {
    const auto bodyFor = [&](std::optional<Side> evenSide) {
      emitter_.setEvenSide(evenSide);
      for (Task& task : tasks) emitter_.place(task.lines.front());
      body();
      emitter_.setEvenSide(std::nullopt);
    };
    branch(
        source_, startsEven(emitter_, side), [&] { bodyFor(side); },
        [&] { bodyFor(std::nullopt); });
  }

  void loadAll(std::vector<Task>& tasks) {
    // A repeated load is cheaper than a guard. But a callback would see it, and without a barrier
    // it could race with a store in place.
    const bool exact = emitter_.pass().source.format.accessor || phases_.size() == 1;
    for (Task& task : tasks) {
      const Condition exists = exact || !task.clamped ? task.lines.front().exists : Condition();
      loadTask(emitter_, task, exact ? task.active && exists : exists);
    }
  }

  void load(std::vector<Task>& tasks) {
    loadAll(tasks);
    if (startsEven(emitter_, Side::In).never()) return;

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
    forEitherStart(Side::In, loaded, [&] {
      loadAll(loaded);
      for (const auto& [name, value] : variables) {
        source_.effect(splice(name, " = ", packed(*value, source_), ";"));
      }
    });
  }

  /// Takes the place of the last exchange and the store. It is for an access that scatters: each
  /// work-item stores single scalars, in the order of memory.
  void storeInMemoryOrder(std::size_t phase, const std::vector<Task>& from) {
    source_.comment("store the tile through local memory, in the order of the sink");
    exchanges_.publish(phase, from);
    const View& view = emitter_.pass().sink;
    const Count length = emitter_.access(Side::Out).box.front().length;
    const Count count = length * schedule_.lines;
    for (Count first = 0; first < count; first += schedule_.threads) {
      const auto [number, stored] = minimum(thread_ + first, count - 1, source_).divide(length);
      std::optional<Index> slot;
      Condition negated = Condition::known(false);
      for (const Preimage& preimage : preimagesOf(view.maps.front(), stored)) {
        const Index own = exchanges_.scalarAt(phase, {preimage.coordinate, number}, preimage.part);
        slot = slot ? select(preimage.applies, own, *slot, source_) : own;
        if (preimage.negated) negated = negated || preimage.applies;
      }
      const Real value = exchanges_.loadScalar(slot.value());
      const Line line = emitter_.line(number);
      storeSample(emitter_, line.out + stored, less(thread_ + first, count) && line.exists,
                  negatedIf(negated, value, source_));
    }
  }

  Emitter& emitter_;
  Source& source_;
  const GpuSchedule& schedule_;
  std::vector<Phase> phases_;
  Index thread_;
  Exchanges exchanges_;
};

}  // namespace

Index groupNumber(Source& source) {
  return Index::computed(source, splice("(clfft_index)get_group_id(0)"));
}

void emitGpuTurns(Emitter& emitter, const GpuSchedule& schedule) {
  const Pass& pass = emitter.pass();
  Source& source = emitter.source();
  const std::vector<Phase> phases = phasesOf(pass, schedule);
  const bool inRegisters = pass.sink.adding == Adding::AfterFirstTurn &&
                           !(schedule.stagedStore && emitter.access(Side::Out).scatters);
  if (inRegisters) {
    const Count tasks = ceilDiv(product(phases.back().tasks) * schedule.lines, schedule.threads);
    source.effect(splice("clfft_complex ", sumIn(tasks * phases.back().taskSize),
                         " = {(clfft_complex)(0)};"));
    emitter.keepSums();
  }
  const Index tile = groupNumber(source);
  GpuBody body(emitter, schedule);
  emitter.forEachTurn(tile, [&] {
    inRegisters ? body.addToSums() : body.emit({});
    // The next turn overwrites the tile, and may add to what another work-item has just stored.
    if (!inRegisters || phases.size() > 1)
      source.effect(splice("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"));
  });
  emitter.setTile(tile);
  if (inRegisters) body.storeSums();
}

void emitGpuTile(Emitter& emitter, const GpuSchedule& schedule,
                 const std::function<void()>& whileLoading) {
  GpuBody(emitter, schedule).emit(whileLoading);
}

}  // namespace clfft
