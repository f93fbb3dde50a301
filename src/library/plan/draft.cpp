#include "plan/draft.hpp"

#include <algorithm>
#include <utility>

#include "model/access.hpp"
#include "plan/aliasing.hpp"

namespace clfft {
namespace {

void clearUnusedWeights(Pass& pass) {
  const bool folds = pass.source.isFolded() || pass.sink.isFolded();
  const auto usesPositions = [&](std::size_t along) {
    return pass.source.mapAlong(along) != nullptr || pass.sink.mapAlong(along) != nullptr ||
           std::any_of(pass.steps.begin(), pass.steps.end(),
                       [&](const Step& step) { return needsPositions(step, along); });
  };
  const bool columns = hasStep<Twiddle>(pass.steps);
  const bool filters = hasStep<Product>(pass.steps);
  const bool ordinals = hasStep<Call>(pass.steps) || hasStep<Evaluate>(pass.steps);
  for (std::vector<Axis>* axes : {&pass.tile, &pass.loops}) {
    for (Axis& axis : *axes) {
      if (!usesPositions(axis.along)) axis.position = 0;
      if (axis.position == 0) axis.along = 0;
      if (!columns) axis.column = 0;
      if (!folds) axis.residue = 0;
      if (!filters) axis.filter = 0;
      if (!ordinals) axis.ordinal = 0;
      if (axis.ordinal == 0) axis.counted = 0;
    }
  }
}

/// A magnitude is the same for either sign, and must not get one as it is stored.
void clearSignsOfMagnitudes(Pass& pass) {
  if (pass.sink.maps.empty() || !hasStep<Magnitude>(pass.steps)) return;
  for (Segment& segment : pass.sink.maps.front().segments)
    segment.negated = segment.conjugated = false;
}

/// Whether some loop is faster than every axis of the tile.
bool readsAcrossLines(const Pass& pass, Side side) {
  const auto fastest = [&](const std::vector<Axis>& axes) {
    Count stride = kUnbounded;
    for (const Axis& axis : axes) {
      if (axis.length > 1) stride = std::min(stride, loopSpacing(axis.stride(side)));
    }
    return stride;
  };
  return fastest(pass.loops) < fastest(pass.tile);
}

void normaliseLoops(Pass& pass) {
  std::erase_if(pass.loops, [](const Axis& loop) { return loop.length == 1; });
  // In a fold, the neighbours are other residues, of which there may be only two.
  const bool followsInput = readsAcrossLines(pass, Side::In) && !pass.source.isFolded();
  const bool byOutput = !followsInput && readsAcrossLines(pass, Side::Out);
  const auto key = [&](const Axis& loop) {
    const Count in = loopSpacing(loop.in);
    const Count out = loopSpacing(loop.out);
    return byOutput ? std::pair(out, in) : std::pair(in, out);
  };
  std::sort(pass.loops.begin(), pass.loops.end(),
            [&](const Axis& a, const Axis& b) { return key(a) < key(b); });
  pass.loops = mergedLoops(pass.loops);
}

/// False if a step or a view counts on the tile's axes, or on the loops, being as they are.
bool mayGainAxis(const Pass& pass) {
  const auto followsLoops = [](const View& view) {
    return view.isSection || view.edges || view.isPermuted() || view.mirrorsAlong(0);
  };
  return !pass.kernel && !pass.takesTurns && !followsLoops(pass.source) &&
         !followsLoops(pass.sink) && !hasStep<Permute>(pass.steps) &&
         !hasStep<TradeFirst>(pass.steps) && !hasStep<Evaluate>(pass.steps);
}

}  // namespace

std::optional<Pass> withInterleavedInTile(const Pass& pass, Count lanes) {
  if (pass.loops.size() < 2) return std::nullopt;
  const auto isInterleaved = [&](const Axis& loop) {
    const auto isDense = [&](Side side) {
      return loop.stride(side) == 1 && readsAcrossLines(pass, side);
    };
    return areFewLines(loop.length, lanes) && loop == Axis{loop.length, loop.in, loop.out} &&
           (isDense(Side::In) || isDense(Side::Out));
  };
  const auto loop = std::ranges::find_if(pass.loops, isInterleaved);
  if (loop == pass.loops.end() || !mayGainAxis(pass)) return std::nullopt;
  Pass wider = pass;
  wider.tile.push_back(*loop);
  wider.holdsInterleavedLines = true;
  wider.loops.erase(wider.loops.begin() + (loop - pass.loops.begin()));
  normaliseLoops(wider);
  return wider;
}

std::vector<Axis> mergedLoops(std::span<const Axis> loops) {
  std::vector<Axis> merged;
  for (const Axis& loop : loops) {
    if (!merged.empty() && loop == merged.back().timesWeights(merged.back().length, loop.length)) {
      merged.back().length *= loop.length;
    } else {
      merged.push_back(loop);
    }
  }
  return merged;
}

Pass passOf(PassDraft draft, Precision precision, Overlap overlap) {
  Pass pass{.precision = precision,
            .tile = std::move(draft.tile),
            .loops = std::move(draft.loops),
            .source = draft.source.view(),
            .sink = draft.sink.view(),
            .kernel = std::move(draft.kernel),
            .inPlace = overlapOf(draft.source, draft.sink, overlap) != Overlap::None};
  for (const std::vector<Step>* steps : {&draft.source.steps, &draft.steps, &draft.sink.steps})
    pass.steps.insert(pass.steps.end(), steps->begin(), steps->end());
  clearUnusedWeights(pass);
  clearSignsOfMagnitudes(pass);
  normaliseLoops(pass);
  if (draft.turns.empty()) return pass;
  if (pass.loops.empty()) pass.loops.emplace_back();  // the first loop is that of a tile's lines
  pass.loops.insert(pass.loops.end(), draft.turns.begin(), draft.turns.end());
  pass.blockLoops = draft.turns.size();
  pass.takesTurns = true;
  return pass;
}

}  // namespace clfft
