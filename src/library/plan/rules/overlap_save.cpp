#include "plan/rules/overlap_save.hpp"

#include <algorithm>

#include "plan/aliasing.hpp"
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

/// Real samples go in pairs, so their sections start at even ones.
Sections sectionsOf(const Filtering& filtering, std::size_t index, Count length) {
  const Dimension& axis = filtering.node.axes[index];
  const Count unit = filtering.isReal() && index == 0 ? 2 : 1;
  const Count early = roundUp(axis.origin, unit);
  const Count late = roundUp(axis.taps - 1 - axis.origin, unit);
  return filtering.node.correlates ? Sections{length, early, late} : Sections{length, late, early};
}

/// The taps are shifted so that a section's results come first. An adjoint, which reads the same
/// spectrum, has to make up the difference.
FilterSpectrum spectrumFor(const Filtering& filtering, std::span<const Sections> sections) {
  const Convolution& node = filtering.node;
  std::vector<CyclicFilter> cycles;
  for (const Dimension& axis : node.axes) cycles.push_back({1, {{.end = 1, .first = axis.origin}}});
  for (std::size_t i = 0; i < sections.size(); ++i) {
    const Dimension& axis = node.axes[filtering.order[i]];
    const Sections& own = sections[i];
    const Count shift = node.correlates ? own.lead : -own.lead;
    cycles[filtering.order[i]] = {own.length, wrapped(shift - axis.origin, axis.taps, own.length)};
  }
  FilterSpectrum spectrum = layOutSpectrum(filtering.job, node, cycles, filtering.isReal());
  spectrum.inSections = true;
  return spectrum;
}

/// Bounds a view of the data, for sections along the axes of `sub`.
void bound(Subproblem& sub, Side side, std::span<const Axis> data,
           std::span<const Sections> sections, bool opens) {
  View& view = side == Side::In ? sub.source : sub.sink;
  view.isSection = true;
  for (std::size_t i = 0; i < sections.size(); ++i) {
    const Count lead = side == Side::In ? sections[i].lead : 0;
    view.maps.push_back({{{.begin = lead, .end = lead + data[i].length}}, data[i].stride(side), i});
    if (opens) view.maps.back().bound = kUnbounded;
  }
}

/// `read` and `written` are the data's axes, and then its loops.
PassDraft sectionPass(Planner& planner, Subproblem sub, std::span<const Axis> read,
                      std::span<const Axis> written, std::span<const Sections> sections,
                      std::span<const Dimension> weights) {
  for (std::size_t i = 0; i < written.size(); ++i) {
    Axis axis = written[i];
    axis.in = read[i].in;
    if (i >= sections.size()) {
      sub.loops.push_back(axis);
      continue;
    }
    sub.axes.push_back(axis.timesWeights(1, sections[i].length));
    adopt(sub, i, weights[i]);
    const Count hop = sections[i].hop();
    sub.loops.emplace_back(sub.axes[i].timesWeights(hop, ceilDiv(axis.length, hop))).filter = 0;
  }
  bound(sub, Side::In, read, sections, weights.front().opensBounds);
  bound(sub, Side::Out, written, sections, weights.front().opensBounds);

  PassDraft pass = tilePass(planner, sub);
  for (std::size_t i = 0; i < sections.size(); ++i) {
    const Count length = sections[i].length;
    const Count hop = sections[i].hop();
    if (const auto& given = planner.demands().spectrum; given && given->isForAdjoint) {
      // Bin k times w(length)^(hop k) moves the results from the section's end to its start.
      const auto product = std::find(pass.steps.begin(), pass.steps.end(), sub.between.front());
      pass.steps.emplace(product + 1,
                         Multiply{.axis = i, .table = RootGrid{length, hop, 1, 1, length}});
    }
    pass.steps.emplace_back(Crop{i, sub.kind != Kind::Complex && i == 0 ? hop / 2 : hop});
  }
  return pass;
}

Candidate solveWith(Planner& planner, const Filtering& filtering,
                    std::span<const Sections> sections) {
  const FilterSpectrum spectrum =
      filtering.spectrum.inSections ? filtering.spectrum : spectrumFor(filtering, sections);
  Job job = filtering.job;
  job.factor = spectrum.shape;
  const auto dataOn = [&](Side side) {
    std::vector<Axis> axes;
    for (const std::size_t i : filtering.order) {
      const Along& axis = filtering.node.axes[i];
      axes.push_back(job.loop(axis.index).timesWeights(1, axis.stored(side).length));
    }
    for (const Axis& loop : job.loopsBeside(filtering.node.axes)) axes.push_back(loop);
    return axes;
  };
  std::vector<Dimension> weights;
  for (const std::size_t i : filtering.order) {
    Dimension& axis = weights.emplace_back(static_cast<const Dimension&>(filtering.node.axes[i]));
    axis.input = axis.output = {};  // the sections' own maps bound the data
  }
  const bool real = filtering.isReal();
  Subproblem sub{.kind = real ? Kind::RealToComplex : Kind::Complex,
                 .source = job.endpoint(Side::In),
                 .sink = job.endpoint(Side::Out),
                 .between = filtering.product()};
  std::vector<Axis> written = dataOn(Side::Out);
  Candidate candidate{.spectrum = spectrum};
  if (overlapOf(sub.source, sub.sink, planner.overlap()) == Overlap::None)
    return candidate +=
           planner.rate(sectionPass(planner, sub, dataOn(Side::In), written, sections, weights));

  // A section reads where its neighbours write, so the results wait in scratch.
  const WorkArray scratch = layOutScratch(written, Side::Out, job.scratchStart, Pitch::Packed,
                                          real ? Layout::Real : Layout::Interleaved);
  Subproblem copy{.source = scratch.endpoint, .sink = std::exchange(sub.sink, scratch.endpoint)};
  for (std::size_t i = 0; i < written.size(); ++i) {
    copy.loops.emplace_back(written[i]).in = scratch.strides[i];
    written[i].out = scratch.strides[i];
  }
  candidate.scratchEnd = scratch.scratchEnd;
  candidate +=
      planner.rate(sectionPass(planner, sub, dataOn(Side::In), written, sections, weights));
  return candidate += planner.rate(copyPass(copy));
}

/// Powers of two of which at least half is the hop, up to one that covers the whole axis.
std::vector<Sections> choicesFor(const Planner& planner, const Filtering& filtering,
                                 std::size_t index) {
  const Dimension& axis = filtering.node.axes[index];
  if (filtering.spectrum.inSections)
    return {sectionsOf(filtering, index, filtering.spectrum.cycles[index].length)};
  constexpr Count kShortest = 16;
  const Count results = axis.stored(Side::Out).length;
  std::vector<Sections> choices;
  for (Count length = kShortest; length <= 2 * planner.largestTile(); length *= 2) {
    const Sections sections = sectionsOf(filtering, index, length);
    if (sections.hop() >= std::min(length / 2, results)) choices.push_back(sections);
    if (sections.hop() >= results) break;
  }
  // Beyond this the overlap is next to nothing, and longer transforms only cost more.
  constexpr std::size_t kMostChoices = 5;
  if (choices.size() > kMostChoices) choices.resize(kMostChoices);
  return choices;
}

bool allowsSections(const Planner& planner, const Filtering& filtering) {
  const std::vector<std::size_t>& order = filtering.order;
  const auto isPlain = [&](std::size_t i) { return filtering.node.axes[i].allowsSections(); };
  // AMD's and Intel's compilers spill registers over the many phases of a 2D section.
  const std::size_t mostAxes = planner.device().unit.registerUse == RegisterUse::SideBySide ? 1 : 2;
  // An accessor must not see the overlap twice.
  return order.size() <= mostAxes && !filtering.job.from.view.format.accessor &&
         std::all_of(order.begin(), order.end(), isPlain);
}

/// The same for all axes, where the sections fit a tile.
std::vector<std::vector<Sections>> choicesFor(const Planner& planner, const Filtering& filtering) {
  const std::vector<std::size_t>& order = filtering.order;
  const std::vector<Sections> rows =
      order.size() > 1 ? choicesFor(planner, filtering, order.back()) : std::vector<Sections>(1);
  const Count mostPoints = planner.largestTile() * (filtering.isReal() ? 2 : 1);
  std::vector<std::vector<Sections>> choices;
  for (const Sections& along : choicesFor(planner, filtering, order.front())) {
    for (const Sections& across : rows) {
      const std::array both{along, across};
      if (along.length * across.length <= mostPoints)
        choices.emplace_back(both.begin(), both.begin() + std::ssize(order));
    }
  }
  return choices;
}

/// The same convolution with lengths that are powers of two.
Convolution withRoundLengths(Convolution node) {
  for (Along& axis : node.axes) {
    axis.length = powerOfTwoFrom(axis.stored(Side::Out).length);
    axis.input = axis.output = {};
  }
  return node;
}

}  // namespace

std::vector<Candidate> solveInSections(Planner& planner, const Filtering& filtering) {
  if (!allowsSections(planner, filtering)) return {};
  std::vector<std::vector<Sections>> choices = choicesFor(planner, filtering);
  if (filtering.node.axes.front().opensBounds && !filtering.spectrum.inSections) {
    // Similar lengths must choose alike to share their kernels, so the choice is made on round
    // ones.
    const Convolution round = withRoundLengths(filtering.node);
    const Filtering rounded{filtering.job, round, filtering.spectrum, filtering.order};
    Selector selector;
    for (const std::vector<Sections>& each : choicesFor(planner, rounded)) {
      if (selector.offer(solveWith(planner, rounded, each))) choices = {each};
    }
  }
  std::vector<Candidate> candidates;
  for (const std::vector<Sections>& each : choices)
    candidates.push_back(solveWith(planner, filtering, each));
  return candidates;
}

}  // namespace clfft
