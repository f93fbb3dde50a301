#include "plan/formula/junctions.hpp"

#include <algorithm>

#include "plan/formula/homes.hpp"

namespace clfft {
namespace {

bool isAmong(TermId id, const std::vector<TermId>& ids) {
  return std::find(ids.begin(), ids.end(), id) != ids.end();
}

}  // namespace

std::optional<Junction> Junctions::before(TermId transform) {
  for (const Junction& junction : found_) {
    if (isAmong(transform, junction.leaving)) return junction;
  }
  if (isTaken_[transform]) return std::nullopt;

  std::vector<Junction> offers;
  if (std::optional<Junction> all = whole(transform); all && canStack(*all)) offers.push_back(*all);
  for (const TermId result : graph_.resultsIn(graph_.argumentOf(transform))) {
    if (meets(result, transform) && graph_.readersOf(result).size() == 1)
      offers.push_back({{result}, {transform}});
  }
  isTaken_[transform] = true;
  for (Junction& junction : offers) {
    if (!pays(junction)) continue;
    for (const auto* ids : {&junction.arriving, &junction.leaving}) {
      for (const TermId id : *ids) isTaken_[id] = true;
    }
    return found_.emplace_back(junction);
  }
  return std::nullopt;
}

bool Junctions::suitsOneTile(TermId transform) {
  const double cycles = cyclesOf({transform}, true);
  return Candidate{.cycles = cycles}.possible() && cycles <= 2 * cyclesOf({transform}, false);
}

bool Junctions::meets(TermId arriving, TermId leaving) const {
  if (!graph_.isTransform(arriving) || !graph_.isTransform(leaving) || isTaken_[arriving] ||
      isTaken_[leaving] || graph_.isLong(graph_.argumentOf(leaving)))
    return false;
  const AxisTransform& first = graph_.node(arriving).transform;
  const AxisTransform& second = graph_.node(leaving).transform;
  const Count length = graph_.formula().lengthOf(first);
  // Real transforms of an odd length have stages of their own, which do not follow each other.
  const bool kindsAgree =
      first.kind == Kind::Complex
          ? second.kind == Kind::Complex
          : second.kind != Kind::Complex && second.kind != first.kind && length % 2 == 0;
  return kindsAgree && !first.isCosine() && !second.isCosine() && first.to == second.from &&
         length > 2 && length == graph_.formula().lengthOf(second) &&
         graph_.formula().storedPart(first, Side::Out) ==
             graph_.formula().storedPart(second, Side::In) &&
         graph_.node(arriving).axes == graph_.node(graph_.argumentOf(leaving)).axes;
}

/// All that meet this transform, all of their readers, and so on. Nothing if some reader cannot
/// join.
std::optional<Junction> Junctions::whole(TermId transform) const {
  Junction junction{.leaving = {transform}};
  const auto isLike = [&](TermId id, const std::vector<TermId>& others) {
    return others.empty() || graph_.node(id).transform == graph_.node(others.front()).transform;
  };
  TermId latest = 0;
  for (std::size_t i = 0; i < junction.leaving.size(); ++i) {
    const TermId leaving = junction.leaving[i];
    for (const TermId result : graph_.resultsIn(graph_.argumentOf(leaving))) {
      if (graph_.node(result).term.op != Operator::Load) latest = std::max(latest, result);
      if (isAmong(result, junction.arriving) || !meets(result, leaving) ||
          !isLike(result, junction.arriving))
        continue;
      junction.arriving.push_back(result);
      for (const TermId reader : graph_.readersOf(result)) {
        if (!meets(result, reader) || !isLike(reader, junction.leaving)) return std::nullopt;
        if (!isAmong(reader, junction.leaving)) junction.leaving.push_back(reader);
      }
    }
  }
  std::sort(junction.arriving.begin(), junction.arriving.end());
  std::sort(junction.leaving.begin(), junction.leaving.end());
  // Otherwise it might need one of its own results.
  const bool isOrdered = latest < junction.leaving.front();
  return isOrdered && junction.arriving.size() + junction.leaving.size() > 2
             ? std::optional(junction)
             : std::nullopt;
}

/// Several inputs must lie in one stack, which costs nothing only if other passes store them
/// anyway.
bool Junctions::canStack(const Junction& junction) const {
  const auto typeOf = [&](TermId id) { return graph_.node(graph_.argumentOf(id)).term.isComplex; };
  const auto isStoredAnyway = [&](TermId id) {
    const std::vector<TermId>& results = graph_.resultsIn(graph_.argumentOf(id));
    return typeOf(id) == typeOf(junction.arriving.front()) &&
           std::any_of(results.begin(), results.end(), [&](TermId result) {
             return graph_.isTransform(result) && graph_.readersOf(result).size() == 1;
           });
  };
  return junction.arriving.size() == 1 ||
         std::all_of(junction.arriving.begin(), junction.arriving.end(), isStoredAnyway);
}

bool Junctions::pays(Junction& junction) {
  const Count inputs = std::ssize(junction.arriving);
  const Count outputs = std::ssize(junction.leaving);
  const TermId first = junction.arriving.front();
  const TermId second = junction.leaving.front();
  // Apart, each transform that leaves would load several of those that arrive.
  const double loads = inputs > 1 ? 1.5 : 1;
  const double apart = toDouble(inputs) * cyclesOf({first}, false) +
                       loads * toDouble(outputs) * cyclesOf({second}, false);
  if (cyclesOf({first, second}, true, inputs, outputs) < apart) return true;
  junction.isOneTile = false;
  // A split takes scratch, which transforms apart may do without.
  return inputs == 1 && outputs == 1 && graph_.node(first).transform.kind == Kind::Complex &&
         !planner_.avoidsScratch() && cyclesOf({first, second}, false) < apart;
}

double Junctions::cyclesOf(const std::vector<TermId>& transforms, bool isOneTile, Count inputs,
                           Count outputs) {
  const auto homeFor = [&](TermId id, bool isReal, Count members) {
    return temporaryHome(graph_.orderOf(id), slice_.lengths,
                         isReal ? Layout::Real : Layout::Interleaved, planner_.spectrumPitch(),
                         members);
  };
  Sweep sweep{.source = Reading{0},
              .sink = 1,
              .inputs = inputs,
              .outputs = outputs,
              .isOneTile = isOneTile};
  for (const TermId id : transforms) sweep.transforms.push_back(graph_.node(id).transform);
  sweep.functions.resize(transforms.size() + 1);
  if (transforms.size() > 1)
    sweep.functions[1] = {{{.op = Operator::Held}},
                          std::vector<TermId>(static_cast<std::size_t>(outputs))};
  for (const AxisId axis : graph_.node(transforms.back()).axes) {
    if (axis != sweep.transforms.back().to) sweep.loops.push_back({axis, slice_.lengths[axis]});
  }
  std::vector<Home> homes{
      homeFor(graph_.argumentOf(transforms.front()), sweep.transforms.front().isReal(Side::In),
              inputs),
      homeFor(transforms.back(), sweep.transforms.back().isReal(Side::Out), outputs)};
  homes.back().offset = roundUp(homes.front().scalars, kScratchAlignment);
  sweep.scratchStart = homes.back().offset + homes.back().scalars;
  return solveSweep(planner_, graph_.formula(), sweep, homes, slice_.firsts).cycles;
}

}  // namespace clfft
