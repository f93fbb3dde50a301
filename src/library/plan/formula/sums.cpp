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

  sweep.adding = Adding::AfterFirstTurn;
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

void overlapAndAdd(Sweeps& plan, Sweep sweep, const std::vector<Frames>& frames,
                   const Formula& formula, const DeviceTraits& device) {
  constexpr Count kUsualMostTurns = 16;
  const Count spare =
      std::clamp<Count>(turnsToSpare(sweep, formula, device) / 2, 1, kUsualMostTurns);
  sweep.adding = Adding::Always;
  std::vector<Sweep> pieces{sweep};
  for (const auto& [axis, within, depth] : frames) {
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
  plan.sweeps.insert(plan.sweeps.end(), pieces.begin(), pieces.end());
}

}  // namespace clfft
