#include "codegen/steps/evaluate.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "codegen/memory/lanes.hpp"
#include "codegen/memory/locations.hpp"
#include "codegen/memory/scalars.hpp"
#include "codegen/steps/terms.hpp"
#include "embedded_kernels.hpp"

namespace clfft {
namespace {

/// One complex element, or one of a pair of samples, in each of a task's lines.
class Site {
 public:
  Site(Emitter& emitter, const Evaluate& step, const Task& task, const Element& element, Part part)
      : emitter_(emitter), source_(emitter.source()), step_(step), task_(task), element_(element) {
    for (const Line& line : task.lines) locations_.push_back(locationIn(line, part));
  }

  /// Otherwise each operand is loaded where it is first used.
  void loadOperands() {
    for (const Term& term : step_.terms) {
      if (term.op == Operator::Load && !isPadding()) loaded(term);
    }
  }

  /// Loads at once what lies side by side for this sample and for the second of its pair.
  void loadPairsWith(Site& second) {
    if (locations_.size() > 1 || isPadding() || wantedIn(0).code() != second.wantedIn(0).code())
      return;
    for (const Term& term : step_.terms) {
      if (term.op != Operator::Load || term.isComplex) continue;
      const Operand& operand = step_.operands[term.id];
      const Index offset = offsetOf(term, 0);
      if (operand.mayStartOdd || !offset.isMultipleOf(2) ||
          (second.offsetOf(term, 0) - offset).constant() != 1)
        continue;
      const Complex pair =
          loadPair(source_, {splice(pointerFor(term)), offset, operand.encoding}, wantedIn(0));
      loaded_[&term] = {pair.re, {}};
      second.loaded_[&term] = {pair.im, {}};
    }
  }

  std::vector<Complex> results(std::span<const Complex> held) {
    if (isPadding()) return std::vector<Complex>(step_.results.size());
    std::vector<Complex> values;
    for (const Term& term : step_.terms) values.push_back(valueOf(term, held, values));
    std::vector<Complex> all;
    for (const TermId result : step_.results) {
      const Complex value =
          withSigns(step_.side == Side::In ? realIfDue(values[result]) : values[result]);
      // A Dft may extend the tile with zeros, which must stay so.
      const Condition isInTile = step_.side == Side::In ? element_.used : Condition();
      const auto applies = [&](std::size_t lane) { return isInTile && locations_[lane].applies; };
      // What the sink does not store may be anything.
      all.push_back(step_.side == Side::Out
                        ? value
                        : Complex{either(applies, value.re, {}), either(applies, value.im, {})});
    }
    return all;
  }

 private:
  using ConditionOf = std::function<Condition(std::size_t lane)>;

  [[nodiscard]] bool isPadding() const {
    return std::all_of(locations_.begin(), locations_.end(),
                       [](const SelectedLocation& each) { return each.applies.never(); });
  }

  [[nodiscard]] SelectedLocation locationIn(const Line& line, Part part) const {
    const Condition never = Condition::known(false);
    if (!step_.lineAxis) return {{}, 0, never, never};
    if (step_.side) {
      SelectedLocation stored =
          selectStoredIndex(emitter_, *step_.side, element_.at, line, part, 0);
      if (part == Part::Im) stored.negatesRe = stored.negatesIm;  // the site sees it as a real part
      return stored;
    }
    const Index j =
        emitter_.position(element_.at, line) * (step_.inPairs ? 2 : 1) + (part == Part::Im ? 1 : 0);
    if (step_.kept.empty()) return {{}, j, never, never};
    SelectedLocation location{never, j, never, never};
    for (const Segment& segment : step_.kept) {
      const Condition inside = within(j, segment.begin, segment.end);
      location.applies = location.applies || inside;
      location.index = select(inside, j - segment.begin + segment.first, location.index, source_);
    }
    return location;
  }

  Complex valueOf(const Term& term, std::span<const Complex> held,
                  std::span<const Complex> earlier) {
    if (term.op == Operator::Held) {
      const Complex value = withSigns(held[term.id]);
      if (!term.isComplex) return {value.re, {}};
      return step_.side == Side::Out ? realIfDue(value) : value;
    }
    if (term.op == Operator::Scalar)
      return {{source_, emitter_.use(FormulaScalarRole{term.id}), Width::Scalar}, {}};
    if (term.op == Operator::Index) return {indexAsNumber(term.id), {}};
    if (term.op == Operator::Store) return store(term, earlier[term.arguments.front()]);
    return term.op == Operator::Load ? loaded(term) : valueOfTerm(term, earlier, source_);
  }

  /// One number if the lanes agree.
  Real joined(const std::function<Real(std::size_t lane)>& numberOf) {
    std::vector<Real> numbers;
    for (std::size_t lane = 0; lane < locations_.size(); ++lane) numbers.push_back(numberOf(lane));
    const auto isFirst = [&](const Real& each) {
      return each.code(source_) == numbers.front().code(source_);
    };
    if (std::all_of(numbers.begin(), numbers.end(), isFirst)) return numbers.front();
    return gatherLanes(source_, numbers, emitter_.laneOrder());
  }

  [[nodiscard]] bool lanesAgree(const ConditionOf& conditionOf) const {
    for (std::size_t lane = 1; lane < locations_.size(); ++lane) {
      if (conditionOf(lane).code() != conditionOf(0).code()) return false;
    }
    return true;
  }

  Real either(const ConditionOf& conditionOf, const Real& a, const Real& b) {
    if (a.isZero() && b.isZero()) return {};
    if (lanesAgree(conditionOf)) return select(conditionOf(0), a, b, source_);
    const Real flag = joined(
        [&](std::size_t lane) { return select(conditionOf(lane), Real(1.0L), Real(), source_); });
    return choose(flag, a, b, source_);
  }

  /// See SelectedLocation::withSigns().
  Complex withSigns(const Complex& z) {
    return {either([&](std::size_t lane) { return locations_[lane].negatesRe; }, -z.re, z.re),
            either([&](std::size_t lane) { return locations_[lane].negatesIm; }, -z.im, z.im)};
  }

  Complex realIfDue(const Complex& z) {
    const auto isComplex = [&](std::size_t lane) {
      return hasImaginaryPart(emitter_, step_.side.value(), element_.at, task_.lines[lane]);
    };
    return {z.re, either(isComplex, z.im, {})};
  }

  /// Without the step's first index.
  [[nodiscard]] Index indexAlong(std::size_t axis, std::size_t lane) const {
    if (step_.lineAxis == axis) return locations_[lane].index;
    const Line& line = task_.lines[lane];
    Index index;
    for (std::size_t i = 0; i < line.loops.size(); ++i) {
      if (line.loops[i].counted == axis && line.loops[i].ordinal != 0)
        index = index + line.indices[i] * line.loops[i].ordinal;
    }
    const Axis& row = emitter_.pass().tile.front();
    return row.counted == axis ? index + element_.at.front() * row.ordinal : index;
  }

  Real indexAsNumber(std::size_t axis) {
    const auto converted = [&](const Code& code, Width width) -> Real {
      return {source_,
              source_.define(typeName(width), splice("(", typeName(width), ")(", code, ")")),
              width};
    };
    const Index own = indexAlong(axis, 0);
    const Real first = step_.lineAxis == axis
                           ? Real()
                           : converted(splice(emitter_.use(EvaluateRole{
                                           step_.number, EvaluateRole::What::FirstIndex, axis})),
                                       Width::Scalar);
    const std::optional<Count> step =
        stepBetweenLanes([&](std::size_t lane) { return indexAlong(axis, lane); });
    if (!step)
      return first + joined([&](std::size_t lane) {
               return converted(indexAlong(axis, lane).code(), Width::Scalar);
             });
    return first + converted(own.code(), Width::Scalar) + joined([&](std::size_t lane) {
             return Real(toDouble(static_cast<Count>(lane) * *step));
           });
  }

  /// Nothing unless the lanes' indices are evenly spaced.
  [[nodiscard]] std::optional<Count> stepBetweenLanes(
      const std::function<Index(std::size_t lane)>& indexOf) const {
    if (locations_.size() == 1) return 0;
    const Index first = indexOf(0);
    const std::optional<Count> step = (indexOf(1) - first).constant();
    for (std::size_t lane = 2; step && lane < locations_.size(); ++lane) {
      if ((indexOf(lane) - first).constant() != static_cast<Count>(lane) * *step)
        return std::nullopt;
    }
    return step;
  }

  Value pointerFor(const Term& term) {
    const Operand& operand = step_.operands[term.id];
    const std::string type = concat(term.op == Operator::Load ? "const " : "",
                                    pointerType({.format = {operand.layout, operand.encoding}}));
    const EvaluateRole offset{step_.number, EvaluateRole::What::OperandOffset, term.id};
    return source_.define(
        type, emitter_.constantsAt(splice("(", type, ")", emitter_.use(BufferRole{operand.buffer}),
                                          " + ", emitter_.use(offset))));
  }

  /// In scalars.
  [[nodiscard]] Index offsetOf(const Term& term, std::size_t lane) const {
    const Operand& operand = step_.operands[term.id];
    Index offset = term.number;
    for (std::size_t axis = 0; axis < operand.strides.size(); ++axis) {
      if (operand.strides[axis] != 0)
        offset = offset + indexAlong(axis, lane) * operand.strides[axis];
    }
    return offset * scalarsPerStride(operand.layout);
  }

  [[nodiscard]] Condition isStoredIn(std::size_t lane) const {
    return element_.used && locations_[lane].applies;
  }

  [[nodiscard]] Condition wantedIn(std::size_t lane) const {
    return isStoredIn(lane) && (task_.clamped ? Condition() : task_.lines[lane].exists);
  }

  const Complex& loaded(const Term& term) {
    if (!loaded_.contains(&term)) loaded_[&term] = load(term);
    return loaded_[&term];
  }

  Complex store(const Term& term, const Complex& value) {
    const Address address{splice(pointerFor(term)), offsetOf(term, 0)};
    const Condition wanted = task_.active && task_.lines.front().exists;
    term.isComplex ? storePair(source_, address, value, wanted)
                   : storeScalar(source_, address, value.re, wanted);
    return value;
  }

  Complex load(const Term& term) {
    const Operand& operand = step_.operands[term.id];
    const Value pointer = pointerFor(term);
    const auto offsetIn = [&](std::size_t lane) { return offsetOf(term, lane); };
    const auto isStored = [&](std::size_t lane) { return isStoredIn(lane); };
    const auto loadIn = [&](std::size_t lane) -> Complex {
      const Address address{splice(pointer), offsetIn(lane), operand.encoding};
      return term.isComplex ? loadPair(source_, address, wantedIn(lane))
                            : Complex{loadScalar(source_, address, wantedIn(lane)), {}};
    };
    const std::optional<Count> step =
        lanesAgree(isStored) ? stepBetweenLanes(offsetIn) : std::nullopt;
    if (step == 0) return loadIn(0);
    if (step && operand.encoding == Encoding::Native)
      return loadSpaced({splice(pointer), offsetIn(0)}, *step, term.isComplex, isStored(0));
    std::vector<Complex> numbers;
    for (std::size_t lane = 0; lane < locations_.size(); ++lane) numbers.push_back(loadIn(lane));
    return {joined([&](std::size_t lane) { return numbers[lane].re; }),
            joined([&](std::size_t lane) { return numbers[lane].im; })};
  }

  /// One element for each lane, `step` scalars apart.
  Complex loadSpaced(const Address& first, Count step, bool isComplex, const Condition& wanted) {
    const Count lanes = emitter_.lanes();
    const Condition& isWhole = task_.lines.back().exists;
    Code existing = splice("0");
    for (const Line& line : task_.lines)
      append(existing,
             line.exists.always() ? splice(" + 1") : splice(" + (", line.exists.code(), ")"));
    const Index count = Index::computed(source_, existing, lanes);

    const auto vector = [&](Count start, Count stride, const Index& filled) {
      const Value pointer = source_.define("__global const clfft_real*",
                                           (first.offset + start).pointerInto(first.pointer));
      std::vector<Code> each;
      for (Count lane = 0; lane < lanes; ++lane)
        each.push_back(splice(pointer, "[", lane * stride, "]"));
      const Code whole = stride == 1 ? splice("CLFFT_LOAD_LANES(", pointer, ")")
                                     : splice("(clfft_lanes)(", commaList(each), ")");
      const Code any = isWhole.always()
                           ? whole
                           : splice("(", isWhole.code(), " ? ", whole, " : clfft_some_lanes(",
                                    pointer, ", ", stride, ", ", filled.code(), "))");
      return loadReal(source_, any, wanted, Width::Lanes);
    };
    if (!isComplex) return {vector(0, step, count), {}};
    if (step != 2) return {vector(0, step, count), vector(1, step, count)};
    const Real low = vector(0, 1, count * 2);
    return parted(source_, low, vector(lanes, 1, count * 2 - lanes), emitter_.laneOrder());
  }

  Emitter& emitter_;
  Source& source_;
  const Evaluate& step_;
  const Task& task_;
  const Element& element_;
  std::vector<SelectedLocation> locations_;  ///< along the transformed axis, for each line
  std::map<const Term*, Complex> loaded_;
};

/// The step at one element of a task, which is one site or a pair of them.
class ElementSites {
 public:
  ElementSites(Emitter& emitter, const Evaluate& step, const Task& task, const Element& element) {
    const auto holdsTwo = [](const View& view) { return view.format.pairs || view.splitsParts(); };
    if (!(step.side ? holdsTwo(emitter.pass().view(*step.side)) : step.inPairs)) {
      sites_.emplace_back(emitter, step, task, element, Part::Whole);
      return;
    }
    for (const Part part : {Part::Re, Part::Im})
      sites_.emplace_back(emitter, step, task, element, part);
    sites_.front().loadPairsWith(sites_.back());
  }

  void loadOperands() {
    for (Site& site : sites_) site.loadOperands();
  }

  std::vector<Complex> results(std::span<const Element> inputs) {
    std::vector<Complex> held;
    for (const Element& input : inputs) held.push_back(input.value);
    std::vector<Complex> all = sites_.front().results(held);
    if (sites_.size() == 1) return all;
    for (Complex& value : held) value = {value.im, {}};
    const std::vector<Complex> seconds = sites_.back().results(held);
    for (std::size_t i = 0; i < all.size(); ++i) all[i].im = seconds[i].re;
    return all;
  }

 private:
  std::vector<Site> sites_;
};

/// An elementary function may branch, and a compiler moves no load across that. A GPU's work-item
/// would then wait for memory once for each element.
bool loadsAhead(const Emitter& emitter, const Evaluate& step) {
  constexpr Count kMostHeld = 2;
  const auto isLoad = [](const Term& term) { return term.op == Operator::Load; };
  return std::holds_alternative<GpuSchedule>(emitter.schedule()) &&
         std::any_of(step.terms.begin(), step.terms.end(), std::mem_fn(&Term::isElementary)) &&
         std::count_if(step.terms.begin(), step.terms.end(), isLoad) <= kMostHeld;
}

}  // namespace

std::vector<Complex> evaluated(Emitter& emitter, const Evaluate& step, const Task& task,
                               std::span<const Element> inputs) {
  return ElementSites(emitter, step, task, inputs.front()).results(inputs);
}

void applyEvaluate(Emitter& emitter, const Evaluate& step, std::span<Task> tasks) {
  std::vector<std::pair<ElementSites, Element*>> waiting;
  const auto finish = [&] {
    for (auto& [sites, element] : waiting) element->value = sites.results({element, 1}).front();
    waiting.clear();
  };
  const bool ahead = loadsAhead(emitter, step);
  for (std::size_t i = 0; i < tasks.front().elements.size(); ++i) {
    for (Task& task : tasks) {
      Element& element = task.elements[i];
      waiting.emplace_back(ElementSites(emitter, step, task, element), &element);
      ahead ? waiting.back().first.loadOperands() : finish();
    }
  }
  finish();
}

std::string functionsForTerms(std::span<const ScheduledPass> passes) {
  std::set<Operator> operators;
  for (const ScheduledPass& each : passes) {
    for (const Step& step : each.pass.steps) {
      const auto* evaluate = std::get_if<Evaluate>(&step);
      if (evaluate == nullptr) continue;
      for (const Term& term : evaluate->terms) operators.insert(term.op);
    }
  }
  const Count lanes = laneCount(passes.front().schedule);
  std::string text(lanes > 1 && operators.contains(Operator::Load) ? kernels::kSomeLanes : "");
  if (!operators.contains(Operator::Cis)) return text;
  text += kernels::kPhase;
  if (lanes == 1) return text;
  const bool single = passes.front().pass.precision == Precision::Single;
  return concat(text, "#define CLFFT_SINGLE_PHASES ", single ? 1 : 0,
                "\n#define CLFFT_ANY CLFFT_ANY_OF_", lanes, "\n", kernels::kPhases);
}

}  // namespace clfft
