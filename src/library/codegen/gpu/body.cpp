#include "codegen/gpu/body.hpp"

#include <algorithm>

#include "codegen/gpu/exchanges.hpp"
#include "codegen/memory/elements.hpp"
#include "codegen/steps/operations.hpp"
#include "model/describe.hpp"
#include "model/overloaded.hpp"

namespace clfft {
namespace {

/// What a work-item's results of one turn add to its result `slot` of the next.
Code sumIn(std::size_t slot) {
  return splice("sums[", slot, "]");
}

/// For each of a work-item's results, the one of the next turn that has the same place in the sink.
/// A result without one is final.
using Successors = std::vector<std::optional<std::size_t>>;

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

  void emit(const std::function<void()>& whileLoading, const std::function<void()>& beforeStores) {
    std::vector<Task> tasks = compute(whileLoading);
    if (beforeStores) beforeStores();
    store(tasks);
  }

  void emitTurns(const Index& tile) {
    const std::optional<Successors> successors = successorsInRegisters();
    if (successors) {
      source_.effect(
          splice("clfft_complex ", sumIn(successors->size()), " = {(clfft_complex)(0)};"));
      emitter_.setMeetsEarlierTurns(false);
    }
    // Compilers keep them all in registers from turn to turn, even where those then spill.
    constexpr Count kMostKeptBytes = 512;
    emitter_.setReloadsInTurns(constantsOfTurn() * complexBytes(source_.precision()) >
                               kMostKeptBytes);
    emitter_.forEachTurn(tile, [&] {
      std::vector<Task> tasks = compute({});
      successors ? carry(tasks, *successors) : storeTurn(tasks);
      // The next turn overwrites the tile, and may add to what another work-item has just stored.
      if (!successors || phases_.size() > 1)
        source_.effect(splice("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"));
    });
    if (!successors) return;
    emitter_.setTile(tile, emitter_.turnCount());
    storeSums(*successors);
  }

 private:
  /// About how many twiddles and operands a work-item needs in each turn, as complex numbers.
  [[nodiscard]] Count constantsOfTurn() const {
    const Overloaded halvesForElement{
        [](const Stage& stage) -> Count { return stage.hasTwiddles() ? 2 : 0; },
        [](const Mirror&) -> Count { return 1; }, [](const Multiply&) -> Count { return 2; },
        [](const Evaluate& step) -> Count { return 2 * std::ssize(step.operands); },
        [](const auto&) -> Count { return 0; }};
    Count halves = 0;
    for (const Phase& phase : phases_) {
      const Count tasks = ceilDiv(product(phase.tasks) * schedule_.lines, schedule_.threads);
      for (const Operation& operation : phase.operations)
        halves += tasks * phase.taskSize * std::visit(halvesForElement, operation);
    }
    return halves / 2;
  }

  /// The tasks of the last phase, with the places of their results. Their values mean nothing.
  std::vector<Task> lastTasks() {
    std::vector<Task> tasks = tasksOf(phases_.size() - 1);
    applyOperations(emitter_, phases_.back(), tasks);
    return tasks;
  }

  /// Nothing unless each work-item holds all of the results that meet in a place.
  std::optional<Successors> successorsInRegisters() {
    const std::optional<Count> shift = emitter_.pass().turnShift();
    if (!shift || (schedule_.stagedStore && emitter_.access(Side::Out).scatters))
      return std::nullopt;
    std::vector<Element> results;
    // In a scope, so that the turns do not take over its values and hold them throughout.
    source_.scope({}, [&] {
      for (const Task& task : lastTasks())
        results.insert(results.end(), task.elements.begin(), task.elements.end());
    });
    Successors successors(results.size());
    for (std::size_t slot = 0; slot < results.size(); ++slot) {
      const Coordinates& at = results[slot].at;
      const Coordinates next = along(at, 0, at.front() - *shift);
      const auto isNext = [&](const Element& other) {
        return other.used.always() &&
               std::equal(next.begin(), next.end(), other.at.begin(),
                          [](const Index& a, const Index& b) { return differs(a, b).never(); });
      };
      const auto found = std::find_if(results.begin(), results.end(), isNext);
      if (*shift == 0) {
        successors[slot] = slot;
      } else if (found != results.end() && results[slot].used.always()) {
        successors[slot] = found - results.begin();
      } else if (at.front().max() >= *shift) {
        return std::nullopt;
      }
    }
    return successors;
  }

  static bool isSuccessor(std::size_t slot, const Successors& successors) {
    return std::find(successors.begin(), successors.end(), slot) != successors.end();
  }

  /// Adds the earlier turns to the results. It stores those that are final, and keeps the others.
  void carry(std::vector<Task>& tasks, const Successors& successors) {
    for (std::size_t slot = 0; Task & task : tasks) {
      for (auto& [at, used, value] : task.elements) {
        if (isSuccessor(slot, successors)) value = value + loadComplex(source_, sumIn(slot));
        if (const std::optional<std::size_t> next = successors[slot++]) {
          source_.effect(splice(sumIn(*next), " = ", packed(value, source_), ";"));
          used = Condition::known(false);
        }
      }
    }
    store(tasks);
  }

  /// As if there were one more turn, whose own results are zeros.
  void storeSums(const Successors& successors) {
    std::vector<Task> tasks = lastTasks();
    for (std::size_t slot = 0; Task & task : tasks) {
      for (auto& [at, used, value] : task.elements) {
        used = used && Condition::known(isSuccessor(slot, successors));
        value = loadComplex(source_, sumIn(slot++));
      }
    }
    store(tasks);
  }

  /// Adds up the turns in memory.
  void storeTurn(std::vector<Task>& tasks) {
    const Count shift = emitter_.pass().turnShift().value_or(0);
    if (shift == 0 || emitter_.pass().sink.adding == Adding::Always) return store(tasks);
    for (const bool meets : {true, false}) {
      std::vector<Task> part = tasks;
      for (Task& task : part) {
        for (auto& [at, used, value] : task.elements) {
          const Condition isOld = less(at.front(), phases_.back().after.front() - shift);
          used = used && (meets ? isOld : !isOld);
        }
      }
      emitter_.setMeetsEarlierTurns(meets);
      store(part);
    }
  }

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
      applyOperations(emitter_, phases_[phase], tasks);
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
  const Index tile = groupNumber(emitter.source());
  GpuBody(emitter, schedule).emitTurns(tile);
}

void emitGpuTile(Emitter& emitter, const GpuSchedule& schedule,
                 const std::function<void()>& whileLoading,
                 const std::function<void()>& beforeStores) {
  GpuBody(emitter, schedule).emit(whileLoading, beforeStores);
}

}  // namespace clfft
