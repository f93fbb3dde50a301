#include "codegen/gpu/body.hpp"

#include "codegen/gpu/exchanges.hpp"
#include "codegen/memory/elements.hpp"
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
        thread_(
            Index::computed(source_, splice("(clfft_index)get_local_id(0)"), schedule.threads - 1)),
        exchanges_(emitter, schedule, arrangements()) {}

  void emit(const std::function<void()>& whileLoading) {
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
          emitter_.access(Side::Out).scatters)
        return storeInMemoryOrder(phase, tasks);
      source_.comment("exchange through local memory");
      std::vector<Task> next = tasksOf(phase + 1);
      exchanges_.run(phase, tasks, next);
      tasks = std::move(next);
    }
    source_.comment("store the tile");
    forEitherStart(Side::Out, tasks, [&] {
      for (const Task& task : tasks) storeTask(emitter_, task);
    });
  }

 private:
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

void emitGpuTile(Emitter& emitter, const GpuSchedule& schedule,
                 const std::function<void()>& whileLoading) {
  GpuBody(emitter, schedule).emit(whileLoading);
}

}  // namespace clfft
