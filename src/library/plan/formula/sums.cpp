#include "plan/formula/sums.hpp"

#include <algorithm>

#include "plan/formula/functions.hpp"
#include "plan/formula/graph.hpp"
#include "plan/formula/homes.hpp"

namespace clfft {
namespace {

/// As many turns as leave the device enough lines to work on at once.
Count turnsToSpare(const Sweep& sweep, const Formula& formula, const DeviceTraits& device) {
  constexpr Count kPointsForEachUnit = Count{1} << 16;
  Count points = sweep.transforms.empty() ? 1 : formula.lengthOf(sweep.transforms.front());
  for (const SweepLoop& loop : sweep.loops) points = saturatingProduct(points, loop.length);
  return points / (kPointsForEachUnit * device.computeUnits);
}

/// The number from `least` to `most` that leaves the least of `count` over, and of those the
/// largest.
Count bestDivisor(Count count, Count least, Count most) {
  Count best = most;
  for (Count turns = most; turns >= least; --turns)
    best = count % turns < count % best ? turns : best;
  return best;
}

/// The sweep with other loops along one axis.
Sweep pieceOf(Sweep sweep, const std::vector<SweepLoop>& loops) {
  std::erase_if(sweep.loops,
                [&](const SweepLoop& loop) { return loop.axis == loops.front().axis; });
  sweep.loops.insert(sweep.loops.end(), loops.begin(), loops.end());
  sweep.isPiece = true;
  return sweep;
}

/// `count` elements of a home along an axis, `step` apart.
Addends addendsIn(HomeId home, AxisId axis, Count first, Count count, Count step = 1) {
  Addends addends;
  for (Count i = 0; i < count; ++i) addends.push_back({home, {{axis, first + i * step}}});
  return addends;
}

/// How many partial sums a queue ever holds. Each round takes short sums of nearly all that wait,
/// and appends those, until one short sum is left.
Count queueLength(Count waiting) {
  if (waiting <= kShortSum) return waiting;
  return waiting / kShortSum * kShortSum + queueLength(waiting / kShortSum + waiting % kShortSum);
}

/// Whether a line can take frames in turns, each a whole number of its tile's elements further on.
bool turnsSlide(const Sweep& sweep, const Frames& frames, const Formula& formula) {
  if (sweep.transforms.empty() || frames.hop == 0) return false;
  const AxisTransform& last = sweep.transforms.back();
  const bool inPairs = last.kind == Kind::ComplexToReal && formula.lengthOf(last) % 2 == 0;
  return last.to == frames.within && !last.isCosine() &&
         formula.storedPart(last, Side::Out).empty() && (!inPairs || frames.hop % 2 == 0) &&
         formula.lengths[frames.frame] >= frames.depth &&
         frames.depth == ceilDiv(formula.lengths[frames.within], frames.hop);
}

/// Into how many runs to cut `count` frames, of at least `shortest` and about `wanted` each. Runs
/// of two lengths take two passes, which should then both fill the device.
Count runsIn(Count count, Count shortest, Count wanted) {
  constexpr Count kMostTried = 4096;
  const auto unevenness = [&](Count runs) {
    return count % runs == 0 ? -1 : std::abs(2 * (count % runs) - runs);
  };
  const Count usual = std::min(ceilDiv(count, wanted), count / shortest);
  const Count fewest = usual - std::min(usual / 4, kMostTried);
  Count best = usual;
  for (Count runs = usual; runs >= fewest; --runs)
    best = unevenness(runs) < unevenness(best) ? runs : best;
  return best;
}

/// Each line stores a run of frames, and ends where the next begins. The few frames between two
/// runs, which are a seam, are added afterwards. So most places are written once, and not read.
OverlapAdd inRunsAndSeams(const Sweep& sweep, const Frames& frames, const Formula& formula,
                          const DeviceTraits& device) {
  const AxisId axis = frames.frame;
  const Count length = formula.lengths[frames.within];
  const Count seam = frames.depth - 1;
  const Count count = formula.lengths[axis] + seam;  // as if the last run had a seam too
  const Count runs =
      runsIn(count, 2 * seam, std::max(turnsToSpare(sweep, formula, device), 2 * seam));

  OverlapAdd all{.placesSet = (formula.lengths[axis] - 1) * frames.hop + length};
  for (const SweepLoop& loop : sweep.loops) all.placesSet *= loop.axis == axis ? 1 : loop.length;
  std::vector<Sweep> seams;
  const auto addLines = [&](Count first, Count lines, Count pitch, Count withSeams) {
    const auto each = [&](Count number, Count start) -> SweepLoop {
      return {axis, number, pitch, pitch, first + start, first + start};
    };
    const auto inTurns = [&](const SweepLoop& loop, Count turns, Adding adding) {
      Sweep piece = pieceOf(sweep, {loop, {.axis = axis, .length = turns, .takesTurns = true}});
      piece.adding = adding;
      return piece;
    };
    if (lines > 0)
      all.sweeps.push_back(inTurns(each(lines, 0), pitch - seam, Adding::ToEarlierTurns));
    if (withSeams == 0) return;
    seams.push_back(inTurns(each(withSeams, pitch - seam), seam, Adding::Always));
    // Unless a frame is a whole number of hops, a run ends a little before the next begins.
    if (const Count gap = frames.depth * frames.hop - length; gap > 0) {
      Sweep zeros = sweepOfZeros(pieceOf(sweep, {each(withSeams, pitch - seam - 1)}).loops);
      zeros.loops.push_back(
          {.axis = frames.within, .length = gap, .first = length, .sinkFirst = length});
      zeros.sink = sweep.sink;
      all.sweeps.push_back(zeros);
    }
  };
  const Count pitch = count / runs;
  const Count longer = count % runs;
  addLines(0, longer, pitch + 1, longer);
  addLines(longer * (pitch + 1), runs - longer, pitch, runs - longer - 1);
  all.sweeps.insert(all.sweeps.end(), seams.begin(), seams.end());
  return all;
}

}  // namespace

Sweep sweepOfSum(const Addends& addends, const Home& home) {
  Sweep sweep{.functions = {sumOf(addends, home.layout != Layout::Real)}};
  sweep.source = takeSource(sweep.functions.front(), [](const Reading&) { return 1; });
  for (AxisId each = 0; each + 1 < home.lengths.size(); ++each) {
    if (!addends.front().fixes(each)) sweep.loops.push_back({each, home.lengths[each]});
  }
  return sweep;
}

Addends addUp(Sweeps& plan, Sweep sweep, AxisId axis, std::vector<AxisId> order, Layout layout,
              std::vector<Count> lengths, const Planner& planner, const Formula& formula) {
  constexpr Count kFewestTurns = 16;
  constexpr Count kMostTurns = 128;  // more would add to the rounding error
  const Count count = lengths[axis];
  const Count most =
      std::clamp(turnsToSpare(sweep, formula, planner.device()), kFewestTurns, kMostTurns);
  const Count turns = count <= most ? count : bestDivisor(count, most * 3 / 4, most);
  const Count runs = count / turns;
  const Count left = count % turns;

  // Neighbouring lines should be neighbours in memory. On a CPU, lines are the lanes of vectors.
  const bool interleaves = order.back() == axis;
  if (planner.device().kind == DeviceKind::Cpu && !sweep.transforms.empty() &&
      sweep.transforms.back().to == order.back())
    std::stable_partition(order.begin(), order.end(), [&](AxisId each) { return each != axis; });
  lengths[axis] = queueLength(runs + left);
  const HomeId queue = sweep.sink = plan.homes.size();
  plan.homes.push_back(temporaryHome(order, lengths, layout, Pitch::Packed));

  sweep.adding = Adding::ToEarlierTurns;
  plan.sweeps.push_back(
      pieceOf(sweep, {{.axis = axis, .length = runs, .step = interleaves ? 1 : turns},
                      {.axis = axis,
                       .length = turns,
                       .step = interleaves ? runs : 1,
                       .sinkStep = 0,
                       .takesTurns = true}}));
  if (left > 0)
    plan.sweeps.push_back(
        pieceOf(sweep, {{.axis = axis, .length = left, .first = runs * turns, .sinkFirst = runs}}));
  if (lengths[axis] == 1) return {{queue}};

  Count first = 0;
  for (Count end = runs + left; end - first > kShortSum;) {
    const Count sums = (end - first) / kShortSum;
    const Sweep round =
        sweepOfSum(addendsIn(queue, axis, first, kShortSum, sums), plan.homes[queue]);
    plan.sweeps.push_back(pieceOf(round, {{.axis = axis, .length = sums, .sinkFirst = end}}));
    plan.sweeps.back().sink = queue;
    first += sums * kShortSum;
    end += sums;
  }
  Addends last = addendsIn(queue, axis, first, lengths[axis] - first);
  for (Reading& each : last) each.fixed = {axis};
  return last;
}

Sweep sweepOfZeros(std::vector<SweepLoop> loops) {
  return {.loops = std::move(loops), .functions = {{{Term{}}, {0}}}, .isPiece = true};
}

OverlapAdd overlapAndAdd(const Sweep& sweep, const std::vector<Frames>& frames,
                         const Formula& formula, const DeviceTraits& device) {
  if (device.kind == DeviceKind::Gpu && frames.size() == 1 &&
      turnsSlide(sweep, frames.front(), formula))
    return inRunsAndSeams(sweep, frames.front(), formula, device);

  constexpr Count kUsualMostTurns = 16;
  const Count spare =
      std::clamp<Count>(turnsToSpare(sweep, formula, device) / 2, 1, kUsualMostTurns);
  std::vector<Sweep> pieces{sweep};
  pieces.front().adding = Adding::Always;
  for (const auto& [axis, within, depth, hop] : frames) {
    // Only a line that holds whole frames can take them in turns.
    const bool takesTurns = !sweep.transforms.empty() && sweep.transforms.back().to == within;
    const Count count = formula.lengths[axis];
    const Count turns = takesTurns ? bestDivisor(count, std::max(depth - 1, ceilDiv(spare, 2)),
                                                 std::max(depth - 1, spare))
                                   : 1;
    const Count runs = count / turns;
    const Count period = 1 + ceilDiv(depth - 1, turns);

    std::vector<Sweep> cut;
    for (const Sweep& piece : pieces) {
      const auto add = [&, own = axis](Count run, Count lines, Count length) {
        cut.push_back(
            pieceOf(piece, {{own, lines, period * turns, period * turns, run * turns, run * turns},
                            {.axis = own, .length = length, .takesTurns = true}}));
      };
      for (Count run = 0; run < std::min(period, runs); ++run)
        add(run, ceilDiv(runs - run, period), turns);
      if (count % turns > 0) add(runs, 1, count % turns);
    }
    pieces = std::move(cut);
  }
  return {pieces};
}

}  // namespace clfft
