#include "plan/rules/overlap_save.hpp"

#include <algorithm>

#include "plan/rules/filter_spectrum.hpp"
#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// How one axis is divided.
struct Sections {
  Count length = 1;
  Count lead = 0;   ///< the samples before the first result
  Count trail = 0;  ///< and those after the last

  [[nodiscard]] Count hop() const { return length - lead - trail; }
};

bool isRealAxis(const Problem& problem, std::size_t axis) {
  return problem.input == Storage::Real && axis == 0;
}

/// Real samples go in pairs, so their sections start at even ones.
Sections sectionsOf(const Problem& problem, std::size_t index, Count length) {
  const Dimension& axis = problem.axes[index];
  const Count unit = isRealAxis(problem, index) ? 2 : 1;
  const Count early = roundUp(axis.origin, unit);
  const Count late = roundUp(axis.taps - 1 - axis.origin, unit);
  return problem.correlates ? Sections{length, early, late} : Sections{length, late, early};
}

/// The taps are shifted so that a section's results come first. That is done for the problem
/// itself, and its adjoint has to make up the difference.
Preparation preparationOf(const Problem& problem, std::span<const std::size_t> order,
                          std::span<const Sections> sections) {
  std::vector<CyclicFilter> cycles;
  for (const Dimension& axis : problem.axes)
    cycles.push_back({1, {{.end = 1, .first = axis.origin}}});
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Dimension& axis = problem.axes[order[i]];
    const Sections& own = sections[i];
    const Count lead = problem.isAdjoint ? own.trail : own.lead;
    const Count shift = problem.correlates != problem.isAdjoint ? lead : -lead;
    cycles[order[i]] = {own.length, wrapped(shift - axis.origin, axis.taps, own.length)};
  }
  Preparation preparation = preparationFor(problem, cycles, false);
  preparation.inSections = true;
  return preparation;
}

/// Bounds a view of the data, for sections along the axes of `sub`.
void bound(Subproblem& sub, Side side, std::span<const Axis> data,
           std::span<const Sections> sections) {
  const auto lead = [&](std::size_t i) { return side == Side::In ? sections[i].lead : 0; };
  IndexMap map{.segments = {{.begin = lead(0), .end = lead(0) + data[0].length}},
               .stride = data[0].stride(side),
               .ordinal = data[0].ordinal,
               .section = Section{}};
  if (sections.size() > 1) map.section = {lead(1), lead(1) + data[1].length, data[1].stride(side)};
  (side == Side::In ? sub.source : sub.sink).map = map;
}

/// `read` and `written` are the data's axes, and then its loops.
PassDraft sectionPass(Planner& planner, Subproblem sub, std::span<const Axis> read,
                      std::span<const Axis> written, std::span<const Sections> sections) {
  for (std::size_t i = 0; i < written.size(); ++i) {
    Axis axis = written[i];
    axis.in = read[i].in;
    if (i >= sections.size()) {
      sub.loops.push_back(axis);
      continue;
    }
    (i == 0 ? axis.position : axis.row) = 1;
    if (i == 0) axis.ordinal = 0;  // it is in the map
    sub.axes.push_back(axis.timesWeights(1, sections[i].length));
    axis.filter = 0;
    sub.loops.push_back(
        axis.timesWeights(sections[i].hop(), ceilDiv(axis.length, sections[i].hop())));
  }
  bound(sub, Side::In, read, sections);
  bound(sub, Side::Out, written, sections);

  PassDraft pass = tilePass(planner, sub);
  for (std::size_t i = 0; i < sections.size(); ++i) {
    const Count length = sections[i].length;
    const Count hop = sections[i].hop();
    if (planner.problem().isAdjoint) {
      // Bin k times w(length)^(hop k) moves the results from the section's end to its start.
      const auto product =
          std::find(pass.steps.begin(), pass.steps.end(), Step(sub.filter.value()));
      pass.steps.emplace(product + 1,
                         Multiply{.axis = i, .table = RootGrid{length, hop, 1, 1, length}});
    }
    pass.steps.emplace_back(Crop{i, sub.kind != Kind::Complex && i == 0 ? hop / 2 : hop});
  }
  return pass;
}

Solution solveWith(Planner& planner, std::span<const std::size_t> order,
                   std::span<const Sections> sections) {
  const Preparation preparation = preparationOf(planner.problem(), order, sections);
  const Problem problem = withFilterOf(planner.problem(), preparation);
  const auto dataOn = [&](Side side) {
    std::vector<Axis> axes;
    for (const std::size_t i : order)
      axes.emplace_back(problem.axes[i].stored(side)).filter = problem.axes[i].filter;
    axes.insert(axes.end(), problem.loops.begin(), problem.loops.end());
    return axes;
  };
  const bool real = problem.input == Storage::Real;
  Subproblem sub{.kind = real ? Kind::RealToComplex : Kind::Complex,
                 .source = endpointOf(problem, Side::In),
                 .sink = endpointOf(problem, Side::Out),
                 .filter = Filter{.conjugated = problem.correlates}};
  std::vector<Axis> written = dataOn(Side::Out);
  if (problem.overlap == Overlap::None)
    return {planner.rate(sectionPass(planner, sub, dataOn(Side::In), written, sections)),
            preparation};

  // A section reads where its neighbours write, so the results wait in scratch.
  const WorkArray scratch = layOutScratch(written, Side::Out, 0, Pitch::Packed,
                                          real ? Storage::Real : Storage::Interleaved);
  Subproblem copy{.source = scratch.endpoint, .sink = std::exchange(sub.sink, scratch.endpoint)};
  for (std::size_t i = 0; i < written.size(); ++i) {
    (i == 0 ? copy.axes : copy.loops).emplace_back(written[i]).in = scratch.strides[i];
    written[i].out = scratch.strides[i];
  }
  adopt(copy, {{written.front().length}});
  Candidate candidate{.scratchEnd = scratch.scratchEnd};
  candidate += planner.rate(sectionPass(planner, sub, dataOn(Side::In), written, sections));
  return {candidate += planner.rate(copyPass(copy)), preparation};
}

/// Powers of two of which at least half is the hop, up to one that covers the whole axis.
std::vector<Sections> choicesFor(const Planner& planner, std::size_t index) {
  const Problem& problem = planner.problem();
  const Dimension& axis = problem.axes[index];
  if (problem.inSections) return {sectionsOf(problem, index, axis.paddedLength)};
  constexpr Count kShortest = 16;
  const Count results = axis.stored(Side::Out).length;
  std::vector<Sections> choices;
  for (Count length = kShortest; length <= 2 * planner.largestTile(); length *= 2) {
    const Sections sections = sectionsOf(problem, index, length);
    if (sections.hop() >= std::min(length / 2, results)) choices.push_back(sections);
    if (sections.hop() >= results) break;
  }
  // Beyond this the overlap is next to nothing, and longer transforms only cost more.
  constexpr std::size_t kMostChoices = 5;
  if (choices.size() > kMostChoices) choices.resize(kMostChoices);
  return choices;
}

bool allowsSections(const Planner& planner, std::span<const std::size_t> order) {
  const Problem& problem = planner.problem();
  const auto isPlain = [&](std::size_t i) {
    const Dimension& axis = problem.axes[i];
    const auto startsAtZero = [&](Side side) {
      return axis.segments(side).empty() || axis.segments(side) == prefix(axis.storedEnd(side));
    };
    return axis.basis == Basis::LinearFilter && !axis.isWeighted() && startsAtZero(Side::In) &&
           startsAtZero(Side::Out);
  };
  // AMD's and Intel's compilers spill registers over the many phases of a 2D section.
  const std::size_t mostAxes = planner.device().unit.registerUse == RegisterUse::Lavish ? 1 : 2;
  // A pre-callback would see the overlap twice.
  return order.size() <= mostAxes && !problem.pre &&
         std::all_of(order.begin(), order.end(), isPlain);
}

}  // namespace

std::vector<Solution> solveInSections(Planner& planner, std::span<const std::size_t> order) {
  const Problem& problem = planner.problem();
  if (!allowsSections(planner, order)) return {};
  const std::vector<Sections> rows =
      order.size() > 1 ? choicesFor(planner, order.back()) : std::vector<Sections>(1);
  const Count mostPoints = planner.largestTile() * (problem.input == Storage::Real ? 2 : 1);
  std::vector<Solution> solutions;
  for (const Sections& along : choicesFor(planner, order.front())) {
    for (const Sections& across : rows) {
      const std::array both{along, across};
      if (along.length * across.length <= mostPoints)
        solutions.push_back(solveWith(planner, order, std::span(both).first(order.size())));
    }
  }
  return solutions;
}

}  // namespace clfft
