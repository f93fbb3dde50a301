// A long prime p by Rader's algorithm: see math/rader.hpp. The cycle of p - 1 points lies in rows.
// One pass gathers and transforms its columns, one convolves the rows, and one transforms the
// columns again and scatters. An extra column takes the first sample in, and the first bin out.
#include <cmath>

#include "plan/rules/rules.hpp"

namespace clfft {
namespace {

/// The host computes the spectrum whole, in a higher precision. This bounds its time and memory.
constexpr Count kLargestPrime = Count{1} << 20;

bool treatsAllAlike(const Endpoint& end) {
  return !end.goesByPlace(1) && !end.edges && !hasStep<Product>(end.steps);
}

/// The first and the last pass transform columns of `rows` points.
Candidate raderOver(Planner& planner, const Subproblem& sub, Count rows) {
  const Count prime = sub.length();
  const Count cycle = prime - 1;
  const Count columns = cycle / rows;
  const Count pitch = columns + 1;
  const Axis& line = sub.axes.front();

  Subproblem grid = sub;
  grid.axes = {{.length = pitch, .in = line.in, .out = line.out, .position = 1, .column = 1},
               {.length = rows, .in = line.in * pitch, .out = line.out * pitch, .position = pitch}};
  truncate(grid.source, prime, line.in);
  truncate(grid.sink, prime, line.out);
  grid.source.maps.front().order = grid.sink.maps.front().order = Powers{prime, columns};
  const WorkArray work = layOutScratch(allAxes(grid), Side::In, sub.scratchStart, Pitch::Aligned);
  const auto [there, back] = cutAt(grid, work);

  const auto passAlong = [&](const Subproblem& part, std::size_t axis, std::vector<Step> steps) {
    PassDraft pass{{part.axes[axis]}, part.loops, part.source, part.sink, std::move(steps)};
    pass.loops.push_back(part.axes[1 - axis]);
    return planner.rate(std::move(pass));
  };

  // Neighbouring work-items take neighbours within a row; neighbouring lanes take different rows.
  const bool byRows = planner.device().kind == DeviceKind::Gpu;
  Subproblem middle = cutAt(back, work).first;
  middle.axes[0].length = columns;
  middle.axes[0].position = byRows ? 1 : rows;
  middle.axes[1].position = byRows ? columns : 1;
  const Multiply spectrum{.table = RaderSpectrum{prime, byRows ? rows : 1},
                          .by = Multiply::By::Position};
  const Dft down{.length = rows};
  const Dft across{.length = columns};
  const Twiddle twiddle{.order = cycle, .columns = pitch};

  Candidate candidate{.scratchEnd = work.scratchEnd};
  candidate += passAlong(there, 1, {down, twiddle});
  candidate += passAlong(middle, 0, {across, TradeFirst{cycle, columns}, spectrum, across});
  return candidate += passAlong(back, 1, {twiddle, down});
}

}  // namespace

void offerRader(Planner& planner, const Subproblem& sub, Selector& selector) {
  const Count prime = sub.length();
  if (!isLineTransform(sub) || sub.kind != Kind::Complex || prime > kLargestPrime ||
      largestPrimeFactor(prime) != prime || planner.hasButterflies(prime) ||
      !planner.hasButterflies(prime - 1) || !treatsAllAlike(sub.source) ||
      !treatsAllAlike(sub.sink)) {
    return;
  }
  // Only the middle pass works on rows, which can be longer than columns.
  const Count most = static_cast<Count>(std::sqrt(toDouble(prime)));
  constexpr Count kRange = 4;
  for (const Count rows : divisorsUpTo(prime - 1, most)) {
    if (rows > 1 && rows * kRange >= most) selector.offer(raderOver(planner, sub, rows));
  }
}

}  // namespace clfft
