#include "model/phase.hpp"

#include <algorithm>

#include "model/overloaded.hpp"

namespace clfft {
namespace {

bool rearranges(const Operation& operation) {
  if (const auto* evaluate = std::get_if<Evaluate>(&operation))
    return evaluate->mixes() && !evaluate->joinsDfts;
  return std::holds_alternative<Stage>(operation) || std::holds_alternative<Mirror>(operation) ||
         std::holds_alternative<JoinParts>(operation);
}

/// Whether the operation gives elements new places, which only an exchange takes them to.
bool scatters(const Operation& operation) {
  const auto* permute = std::get_if<Permute>(&operation);
  return std::holds_alternative<SplitParts>(operation) ||
         (permute != nullptr && permute->direction == Permute::Direction::Scatter);
}

Phase elementwisePhase(const Extents& extents) {
  return {.tasks = extents, .before = extents, .after = extents};
}

/// The last stage of one transform leaves each task holding what the first stage of the next
/// needs, if their radices agree. A convolution saves an exchange that way.
bool continues(const Phase& phase, const Stage& next) {
  const Stage* last = std::get_if<Stage>(phase.closing());
  if (last == nullptr || last->axis != next.axis || last->radix != next.radix ||
      last->length != next.length || phase.after[next.axis] != last->extentAfter()) {
    return false;
  }
  if (last->symmetry == Symmetry::RealInput) return next.symmetry == Symmetry::RealOutput;
  return last->symmetry == Symmetry::None && next.symmetry == Symmetry::None && !next.hasTwiddles();
}

void addRearrangement(std::vector<Phase>& phases, const Operation& operation, std::size_t axis,
                      Count taskSize, Count tasks) {
  const std::vector<Operation>& earlier = phases.back().operations;
  if (phases.back().opening() != nullptr || std::any_of(earlier.begin(), earlier.end(), scatters))
    phases.push_back(elementwisePhase(phases.back().after));
  Phase& phase = phases.back();
  phase.axis = axis;
  phase.taskSize = taskSize;
  phase.tasks[axis] = tasks;
  phase.operations.push_back(operation);
}

/// Makes one task of a Mirror and the stage beside it, if the stage's butterflies pair up.
bool pairUp(Phase& phase, Stage& stage, Mirror& mirror) {
  constexpr Count kLargestPairedRadix = 16;
  if (!mirror.joinsDft || stage.radix > kLargestPairedRadix || stage.radix % 2 != 0 ||
      stage.span() % 2 != 0)
    return false;
  stage.isPaired = true;
  mirror.joinedRadix = stage.radix;
  phase.taskSize = 2 * stage.radix;
  phase.tasks[stage.axis] = stage.span() / 2;
  return true;
}

bool joinsMembers(const Phase& phase) {
  return std::any_of(phase.operations.begin(), phase.operations.end(), [](const Operation& each) {
    const auto* evaluate = std::get_if<Evaluate>(&each);
    return evaluate != nullptr && evaluate->joinsDfts;
  });
}

void addStages(std::vector<Phase>& phases, const Dft& dft, const std::vector<Count>& radices) {
  const Count length = dft.inner * dft.length * dft.outer;
  Count earlier = 1;
  for (const Count radix : radices) {
    const Count done =
        dft.symmetry == Symmetry::RealOutput ? dft.length / earlier / radix : dft.inner * earlier;
    Stage stage{dft.axis, length, radix, done, dft.inner, dft.symmetry};
    Phase& last = phases.back();
    auto* mirror = last.operations.empty() ? nullptr : std::get_if<Mirror>(&last.operations.back());
    const bool combines = mirror != nullptr && mirror->form == Mirror::Form::Combine;
    if (continues(last, stage)) {
      if (joinsMembers(last)) stage.members = last.after[Evaluate::kMixedAxis];
      last.operations.emplace_back(stage);
    } else if (combines && pairUp(last, stage, *mirror)) {
      last.operations.emplace_back(stage);
    } else {
      addRearrangement(phases, stage, dft.axis, radix, stage.span());
    }
    phases.back().after[dft.axis] = stage.extentAfter();
    earlier *= radix;
  }
}

void addMirror(std::vector<Phase>& phases, Mirror mirror) {
  if (mirror.joinsDft && mirror.form == Mirror::Form::Separate &&
      pairUp(phases.back(), std::get<Stage>(phases.back().operations.back()), mirror)) {
    phases.back().operations.emplace_back(mirror);
    return;
  }
  // A real convolution combines the very pairs that it has just separated.
  if (const auto* last = std::get_if<Mirror>(phases.back().closing());
      last != nullptr && last->form == Mirror::Form::Separate && last->axis == mirror.axis) {
    phases.back().operations.emplace_back(mirror);
    return;
  }
  const Count pairs = mirror.length % 2 == 0 ? hermitianLength(mirror.length / 2)
                                             : hermitianLength(mirror.length / mirror.period) *
                                                   hermitianLength(mirror.period);
  addRearrangement(phases, mirror, mirror.axis, 2, pairs);
}

void addJoin(std::vector<Phase>& phases, const JoinParts& join) {
  addRearrangement(phases, join, join.axis, 2, hermitianLength(join.length) * join.inner);
}

/// Gives each task of a phase the same butterfly of all members, if that is all that it has yet.
bool joinMembers(Phase& phase, const Evaluate& evaluate, Count members) {
  constexpr Count kMostJoinedPoints = 48;
  const auto found = std::find_if(phase.operations.begin(), phase.operations.end(), rearranges);
  auto* stage = phase.opening() == phase.closing() ? std::get_if<Stage>(&*found) : nullptr;
  if (stage == nullptr || !stage->hasTwiddles() || stage->radix * members > kMostJoinedPoints)
    return false;
  stage->members = evaluate.inputs;
  phase.taskSize = stage->radix * members;
  phase.tasks[Evaluate::kMixedAxis] = 1;
  return true;
}

void addEvaluate(std::vector<Phase>& phases, Evaluate evaluate) {
  const Count members = std::max<Count>(evaluate.inputs, std::ssize(evaluate.results));
  evaluate.joinsDfts = evaluate.joinsDfts && joinMembers(phases.back(), evaluate, members);
  if (!rearranges(evaluate)) return phases.back().operations.push_back(evaluate);
  addRearrangement(phases, evaluate, Evaluate::kMixedAxis, members, 1);
}

void addPermute(std::vector<Phase>& phases, const Permute& permute) {
  if (permute.direction == Permute::Direction::Gather)
    phases.push_back(elementwisePhase({permute.extent()}));
  phases.back().operations.emplace_back(permute);
}

bool hasButterfliesWith(const Operation* operation, Symmetry symmetry) {
  const auto* stage = std::get_if<Stage>(operation);
  return stage != nullptr && stage->butterflySymmetry() == symmetry;
}

bool permutesPairs(const Phase& phase, Permute::Direction direction) {
  const Permute* permute = phase.permute(direction);
  return permute != nullptr && permute->inPairs;
}

/// Real butterflies and permutations in pairs hold real numbers, and so does a phase that stages
/// their samples.
void markReals(std::vector<Phase>& phases) {
  for (std::size_t i = 0; i < phases.size(); ++i) {
    Phase& phase = phases[i];
    const bool gathersReals = permutesPairs(phase, Permute::Direction::Gather);
    if (gathersReals || permutesPairs(phase, Permute::Direction::Scatter)) phase.holdsReals = true;
    if (hasButterfliesWith(phase.opening(), Symmetry::RealInput)) {
      phase.takesReals = phase.holdsReals = true;
      if (i > 0 && phases[i - 1].operations.empty()) phases[i - 1].holdsReals = true;
    }
    if (hasButterfliesWith(phase.closing(), Symmetry::RealOutput) ||
        (gathersReals && phase.opening() == nullptr)) {
      phase.holdsReals = true;
      if (i + 1 < phases.size()) phases[i + 1].takesReals = phases[i + 1].holdsReals = true;
    }
  }
}

}  // namespace

const Permute* Phase::permute(Permute::Direction direction) const {
  for (const Operation& operation : operations) {
    const auto* found = std::get_if<Permute>(&operation);
    if (found != nullptr && found->direction == direction) return found;
  }
  return nullptr;
}

bool Phase::worksInPlace() const {
  const Overloaded inPlace{[](const Stage& stage) { return stage.symmetry == Symmetry::None; },
                           [](const Mirror& mirror) { return mirror.period == 1; },
                           [](const Permute&) { return false; }, [](const auto&) { return true; }};
  return std::all_of(operations.begin(), operations.end(),
                     [&](const Operation& operation) { return std::visit(inPlace, operation); });
}

const Operation* Phase::opening() const {
  const auto found = std::find_if(operations.begin(), operations.end(), rearranges);
  return found == operations.end() ? nullptr : &*found;
}

const Operation* Phase::closing() const {
  const auto found = std::find_if(operations.rbegin(), operations.rend(), rearranges);
  return found == operations.rend() ? nullptr : &*found;
}

std::vector<Phase> phasesOf(const Pass& pass, const Tiling& tiling) {
  constexpr std::size_t kUsualMost = 8;
  std::vector<Phase> phases;
  phases.reserve(kUsualMost);
  phases.push_back(elementwisePhase(tileExtents(pass, Side::In)));
  auto radices = tiling.radices.begin();
  for (const Step& step : pass.steps) {
    std::visit(Overloaded{[&](const Dft& dft) { addStages(phases, dft, *radices++); },
                          [&](const Mirror& mirror) { addMirror(phases, mirror); },
                          [&](const JoinParts& join) { addJoin(phases, join); },
                          [&](const Permute& permute) { addPermute(phases, permute); },
                          [&](const Evaluate& evaluate) { addEvaluate(phases, evaluate); },
                          [&](const auto& other) { phases.back().operations.emplace_back(other); }},
               step);
    advance(phases.back().after, step);
  }
  if (tiling.stagedLoad) phases.insert(phases.begin(), elementwisePhase(phases.front().before));
  if (tiling.stagedStore) phases.push_back(elementwisePhase(phases.back().after));
  markReals(phases);
  return phases;
}

Count exchangedScalars(const std::vector<Phase>& phases, bool split) {
  Count most = 0;
  for (std::size_t i = 1; i < phases.size(); ++i)
    most = std::max(most, product(phases[i - 1].after) * (split || phases[i].takesReals ? 1 : 2));
  return most;
}

}  // namespace clfft
