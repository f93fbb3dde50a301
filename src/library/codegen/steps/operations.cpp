#include "codegen/steps/operations.hpp"

#include <map>

#include "codegen/memory/elements.hpp"
#include "codegen/memory/lanes.hpp"
#include "codegen/steps/butterfly.hpp"
#include "codegen/steps/constants.hpp"
#include "codegen/steps/evaluate.hpp"
#include "codegen/steps/stored_values.hpp"

namespace clfft {
namespace {

class Applier {
 public:
  Applier(Emitter& emitter, Task& task) : emitter_(emitter), task_(task) {}

  void operator()(const Stage& stage) {
    std::vector<Complex> values;
    for (const Coordinates& at : butterfliesOf(stage, task_.at)) {
      const std::vector<Complex> own = resultsOfButterfly(stage, at, std::ssize(values));
      values.insert(values.end(), own.begin(), own.end());
    }
    rearrange(stage, values);
  }

  void operator()(const Mirror& mirror) {
    if (mirror.joinedRadix > 0)
      return mirror.givesHalfSpectrum() ? separateJoined(mirror) : combineJoined(mirror);
    Source& source = emitter_.source();
    const Index& k = task_.at[mirror.axis];
    // The first and the middle bin of a real signal are real, whatever is stored for them.
    const auto bin = [&](const Complex& value) -> Complex {
      if (mirror.givesHalfSpectrum()) return value;
      return {value.re, select(differs(k, 0), value.im, Real(), source)};
    };
    const Element& partner = task_.elements.back();
    const Complex a = bin(task_.elements.front().value);
    const Complex middle{task_.elements.front().value.im, {}};
    const Complex unpaired = mirror.isPacked ? select(differs(k, 0), a, middle, source) : a;
    const Complex b = conjugate(select(partner.used, bin(partner.value), unpaired, source));
    rearrange(mirror,
              mirror.length % 2 == 0 ? evenMirror(mirror, k, a, b) : oddMirror(mirror, a, b));
  }

  void operator()(const SplitParts& split) {
    std::vector<Element> parts;
    for (const auto& [at, used, value] : task_.elements) {
      parts.push_back({along(at, split.axis, at[split.axis] * 2), used, {value.re, {}}});
      parts.push_back({along(at, split.axis, at[split.axis] * 2 + 1), used, {value.im, {}}});
    }
    task_.elements = std::move(parts);
  }

  void operator()(const JoinParts& join) {
    const Complex a = task_.elements.front().value;
    const Complex b = task_.elements.back().value;
    rearrange(join, {a + timesI(b), conjugate(a - timesI(b))});
  }

  void operator()(const Multiply& multiply) {
    for (Element& element : task_.elements) {
      const Coordinates& at = element.at;
      const auto entry = [&](const Line& line) {
        using enum Multiply::By;
        if (multiply.by == Coordinate) return at[multiply.axis] / multiply.inner;
        if (multiply.by == Position) return emitter_.position(at, line);
        const View& view = emitter_.pass().view(multiply.by == SourceIndex ? Side::In : Side::Out);
        return emitter_.mapIndex(view.maps.front(), at, line);
      };
      element.value = element.value *
                      (multiply.tableOfStep
                           ? lookUp(emitter_, StepTableRole{*multiply.tableOfStep}, task_, entry)
                           : lookUp(emitter_, multiply.table, task_, entry));
    }
  }

  void operator()(const Twiddle& twiddle) {
    const std::vector<Complex> factors = splitTwiddles(emitter_, twiddle, task_);
    for (std::size_t i = 0; i < factors.size(); ++i) {
      task_.elements[i].value = task_.elements[i].value * factors[i];
    }
  }

  void operator()(const Product& product) {
    for (Element& element : task_.elements) {
      const Complex bin = factorOf(emitter_, product, task_, element);
      element.value = element.value * (product.conjugated ? conjugate(bin) : bin);
    }
  }

  // The tile body has gathered the elements already, as it read them.
  void operator()(const Permute& permute) {
    if (permute.direction == Permute::Direction::Gather) return;
    for (Element& element : task_.elements) {
      const Index n = element.at.front() / permute.inner;
      for (Count skipped = 0; skipped < permute.skipped; ++skipped)
        element.used = element.used && differs(n, skipped);
      element.at = permuted(emitter_, permute, element.at);
    }
  }

  void operator()(const SaveFirst& step) {
    Source& source = emitter_.source();
    for (const Element& element : task_.elements) {
      const Condition first = isFirst(element, step.inner);
      const Complex addend = step.plus ? loadSaved(element, *step.plus, step.inner) : Complex();
      const Complex sum = addend + element.value;
      const auto store = [&](Count part, const Real& value) {
        runIf(source, task_.active && first,
              splice(saved(element, step.to, step.inner, part), " = ",
                     value.code(source, emitter_.width()), ";"));
      };
      store(0, sum.re);
      store(1, sum.im);
    }
  }

  void operator()(const RestoreFirst& step) {
    Source& source = emitter_.source();
    for (Element& element : task_.elements) {
      const Condition first = isFirst(element, step.inner);
      const Complex kept = loadSaved(element, step.from, step.inner);
      element.value = step.adds ? element.value + kept : select(first, kept, element.value, source);
    }
  }

  void operator()(const TradeFirst& step) {
    Source& source = emitter_.source();
    for (Element& element : task_.elements) {
      const Condition first = task_.active && isFirst(element, 1);
      if (first.never()) continue;
      const Coordinates extra = along(element.at, 0, step.length);
      const bool hasLanes = emitter_.lanes() > 1;
      std::vector<Complex> values = hasLanes
                                        ? scatterPairs(source, element.value, emitter_.laneOrder())
                                        : std::vector{element.value};
      for (std::size_t i = 0; i < values.size(); ++i) {
        const Line& line = task_.lines[i];
        const Condition leads = !differs(line.position(), 0);
        const Complex sample = loadElement(emitter_, extra, line, first && line.exists && leads);
        storeElement(emitter_, extra, line, first && line.exists,
                     select(leads, sample + values[i], Complex(), source));
        values[i] = sample;
      }
      const Complex samples =
          hasLanes ? gatherPairs(source, values, emitter_.laneOrder()) : values.front();
      element.value =
          multiplyAdd(samples, Real(-static_cast<long double>(step.cycle)), element.value);
    }
  }

  void operator()(const Crop& crop) {
    for (Element& element : task_.elements) {
      element.used = element.used && less(element.at[crop.axis], crop.length);
    }
    std::erase_if(task_.elements, [](const Element& element) { return element.used.never(); });
  }

  void operator()(const RealFirstBin& step) {
    for (auto& [at, used, value] : task_.elements)
      value.im = select(differs(at[step.axis], 0), value.im, Real(), emitter_.source());
  }

  void operator()(const Conjugate& /*step*/) { multiplyParts(Real(1.0L), Real(-1.0L)); }

  void operator()(const Orient& /*step*/) {
    multiplyParts(Real(1.0L), argument(RealRole::Orientation));
  }

  void operator()(const Scale& step) {
    const Real scale = argument(RealRole::Scale);
    multiplyParts(scale, step.orient ? scale * argument(RealRole::Orientation) : scale);
  }

  void operator()(const Divide& step) {
    const Real factor(1 / static_cast<long double>(step.divisor));
    multiplyParts(factor, factor);
  }

  void operator()(const Weigh& weigh) { applyWeights(emitter_, weigh, task_); }

  void operator()(const Magnitude& step) {
    const auto size = [&](const Real& re, const Real& im) {
      return step.squared ? multiplyAdd(re, re, im * im) : hypotenuse(re, im, emitter_.source());
    };
    for (auto& [at, used, value] : task_.elements) {
      value = step.ofParts ? Complex{size(value.re, {}), size(value.im, {})}
                           : Complex{size(value.re, value.im), {}};
    }
  }

  void operator()(const Call& call) { applyCallback(emitter_, call, task_); }

  void operator()(const Evaluate& step) {
    if (step.joinsDfts) return mixJoined(step);
    if (step.mixes()) return rearrange(step, evaluated(emitter_, step, task_, task_.elements));
    applyEvaluate(emitter_, step, {&task_, 1});
  }

 private:
  /// Its inputs are the task's elements from `first` on.
  std::vector<Complex> resultsOfButterfly(const Stage& stage, const Coordinates& at, Count first) {
    const Index k = at[stage.axis] % stage.shortSpectrum() / stage.inner;
    const bool backwards = stage.symmetry == Symmetry::RealOutput;
    std::vector<Complex> values;
    for (Count j = 0; j < stage.radix; ++j) {
      values.push_back(backwards
                           ? hermitianInput(stage, j)
                           : task_.elements[first + j].value * stageTwiddle(emitter_, stage, k, j));
    }
    emitter_.source().butterfly([&] { values = butterfly(values, stage.butterflySymmetry()); });
    for (Count j = 0; j < stage.radix; ++j) {
      if (backwards) values[j] = values[j] * stageTwiddle(emitter_, stage, k, j);
      if (!backwards && isMirrored(stage, j)) values[j] = conjugate(values[j]);
    }
    return values;
  }

  /// Where a bin below the middle one and its mirror image are, among the elements of a paired
  /// stage. The butterflies of task 0 are their own images, and the others are each other's.
  struct Images {
    Count own = 0;
    Count usual = 0;
    Count inFirstTask = 0;
  };

  static std::vector<Images> imagesIn(Count radix) {
    std::vector<Images> all;
    for (Count j = 0; j < radix / 2; ++j)
      all.push_back({j, 2 * radix - 1 - j, (radix - j) % radix});
    for (Count j = 0; j < radix / 2; ++j)
      all.push_back({radix + j, radix - 1 - j, 2 * radix - 1 - j});
    return all;
  }

  void separateJoined(const Mirror& mirror) {
    const Operation operation = mirror;
    const std::vector<Element> bins = outputsOf(&operation, task_.at);
    const Condition isUsual = differs(task_.at[mirror.axis], 0);
    const auto held = [&](Count place) { return task_.elements[place].value; };
    std::vector<Complex> values;
    for (const auto& [own, usual, inFirstTask] : imagesIn(mirror.joinedRadix)) {
      const Complex image = select(isUsual, held(usual), held(inFirstTask), emitter_.source());
      const std::vector<Complex> pair =
          evenMirror(mirror, bins[values.size()].at[mirror.axis], held(own), conjugate(image));
      values.insert(values.end(), pair.begin(), pair.end());
    }
    values.push_back(conjugate(held(mirror.joinedRadix / 2)));
    rearrange(operation, values);
  }

  /// It leaves the values in the order of the stage's inputs, which is all that the stage reads.
  void combineJoined(const Mirror& mirror) {
    Source& source = emitter_.source();
    const std::vector<Element> bins = task_.elements;
    const Count radix = mirror.joinedRadix;
    const Condition isUsual = differs(task_.at[mirror.axis], 0);
    std::vector<Complex> usuals(2 * radix);
    std::vector<Complex> firsts(2 * radix);
    firsts[radix / 2] = bins.back().value * Real(2.0L);
    for (std::size_t i = 0; const auto& [own, usual, inFirstTask] : imagesIn(radix)) {
      const Index& k = bins[i].at[mirror.axis];
      // As for a lone pair, the first and the last bin are real.
      const auto bin = [&](const Complex& value) -> Complex {
        return {value.re, select(differs(k, 0), value.im, Real(), source)};
      };
      const std::vector<Complex> pair =
          evenMirror(mirror, k, bin(bins[i].value), conjugate(bin(bins[i + 1].value)));
      task_.elements[own].value = pair.front();
      usuals[usual] = firsts[inFirstTask] = pair.back();
      i += 2;
    }
    for (const Images& images : imagesIn(radix)) {
      task_.elements[images.usual].value =
          select(isUsual, usuals[images.usual], firsts[images.usual], source);
    }
  }

  /// The task has a butterfly's results for one member after another, and keeps that order.
  void mixJoined(const Evaluate& step) {
    const std::size_t radix = task_.elements.size() / step.inputs;
    std::vector<Element> mixed(radix * step.results.size());
    for (std::size_t j = 0; j < radix; ++j) {
      std::vector<Element> inputs;
      for (std::size_t i = j; i < task_.elements.size(); i += radix)
        inputs.push_back(task_.elements[i]);
      for (Count member = 0; const Complex& value : evaluated(emitter_, step, task_, inputs)) {
        mixed[member * radix + j] = {
            along(inputs.front().at, Evaluate::kMixedAxis, member), {}, value};
        ++member;
      }
    }
    task_.elements = std::move(mixed);
  }

  /// For this and the next, a is bin k and b the conjugate of its mirror image.
  std::vector<Complex> evenMirror(const Mirror& mirror, const Index& k, const Complex& a,
                                  const Complex& b) {
    const Complex root =
        lookUp(emitter_, RootGrid{mirror.length, 1, 1, 1, mirror.length / 4 + 1}, k);
    // Halving comes before adding, so that (a + b) / 2 overflows only if its value does.
    const bool separates = mirror.form == Mirror::Form::Separate;
    const Real weight(separates ? 0.5L : 1.0L);
    const Complex even = multiplyAdd(b, weight, a * weight);
    const Complex odd = timesI(multiplyAdd(b, -weight, a * weight) * root);
    const Real sign(separates ? -1.0L : 1.0L);
    const Complex low = multiplyAdd(odd, sign, even);
    const Complex high = conjugate(multiplyAdd(odd, -sign, even));
    if (!mirror.addsImages) return {low, high};
    return {low, high, conjugate(low), conjugate(high)};
  }

  static std::vector<Complex> oddMirror(const Mirror& mirror, const Complex& a, const Complex& b) {
    if (mirror.form == Mirror::Form::ToHartley) return {{a.re + a.im, {}}, {a.re - a.im, {}}};
    if (mirror.form != Mirror::Form::FromHartley) return {a, b};
    const Real half(0.5L);
    return {{multiplyAdd(b.re, half, a.re * half), multiplyAdd(b.re, half, -a.re * half)}};
  }

  /// Bin k + j * done of a long spectrum of which only half is kept.
  [[nodiscard]] Complex hermitianInput(const Stage& stage, Count j) const {
    const Element& element = task_.elements[j];
    if (!isMirrored(stage, j)) return element.value;
    const Complex& forFirstBin = task_.elements[stage.radix - j].value;
    return conjugate(select(element.used, element.value, forFirstBin, emitter_.source()));
  }

  static Condition isFirst(const Element& element, Count inner) {
    return element.used && !differs(element.at.front() / inner, 0);
  }

  /// One part of saved[number] of the element's sequence, in local memory.
  Code saved(const Element& element, Count number, Count inner, Count part) {
    const Count bytes = scalarBytes(emitter_.pass().precision) * emitter_.lanes();
    const Code array = emitter_.scope().localArray(
        typeName(emitter_.width()), "firsts",
        savedLocalBytes(emitter_.pass(), emitter_.tiling()) / bytes, bytes);
    const Index sequence = task_.at.back() * inner + element.at.front() % inner;
    return ((sequence * kSavedNumbers + number) * 2 + part).subscript(array);
  }

  /// Zero unless the element is the first of its sequence. What a phase reads was saved by an
  /// earlier one, so one load serves all of its steps.
  Complex loadSaved(const Element& element, Count number, Count inner) {
    const Condition wanted = isFirst(element, inner);
    const auto load = [&](Count part) {
      const Code slot = saved(element, number, inner, part);
      const auto [entry, isNew] = loaded_.try_emplace(splice(wanted.code(), " ? ", slot).text);
      if (isNew) entry->second = loadReal(emitter_.source(), slot, wanted, emitter_.width());
      return entry->second;
    };
    return {load(0), load(1)};
  }

  Real argument(RealRole which) { return {emitter_.source(), emitter_.use(which), Width::Scalar}; }

  void multiplyParts(const Real& re, const Real& im) {
    for (Element& element : task_.elements) {
      element.value = {element.value.re * re, element.value.im * im};
    }
  }

  void rearrange(const Operation& operation, const std::vector<Complex>& values) {
    task_.elements = outputsOf(&operation, task_.at);
    for (std::size_t i = 0; i < values.size(); ++i) task_.elements[i].value = values[i];
  }

  Emitter& emitter_;
  Task& task_;
  std::map<std::string, Real> loaded_;
};

}  // namespace

void applyOperations(Emitter& emitter, const Phase& phase, Task& task) {
  Applier applier(emitter, task);
  for (const Operation& operation : phase.operations) std::visit(applier, operation);
}

void applyOperations(Emitter& emitter, const Phase& phase, std::span<Task> tasks) {
  std::span operations(phase.operations);
  const auto* first = operations.empty() ? nullptr : std::get_if<Evaluate>(&operations.front());
  if (first != nullptr && !first->mixes()) {
    applyEvaluate(emitter, *first, tasks);
    operations = operations.subspan(1);
  }
  for (Task& task : tasks) {
    Applier applier(emitter, task);
    for (const Operation& operation : operations) std::visit(applier, operation);
  }
}

}  // namespace clfft
