#include "codegen/factors.hpp"

#include <algorithm>

#include "codegen/lanes.hpp"

namespace clfft {
namespace {

/// A grid of roots with more entries than this is the product of two small ones.
constexpr Count kLargestGrid = Count{1} << 16;

Complex one() {
  return {Real(1.0L), Real()};
}

std::string scalarTables(Emitter& emitter) {
  return concat("((__global const clfft_real*)", emitter.use(Argument::Tables), ")");
}

Index placed(Emitter& emitter, const Table& table, const Index& entry) {
  Index at = entry + emitter.tables().place(table);
  emitter.tables().allowReadsUpTo(at.max() + 1);
  return at;
}

/// exp(-2 pi i step row column / order) for the unit's column, where row < rows.
Complex gridRoot(Emitter& emitter, const Twiddle& twiddle, const Unit& unit, Count step, Count rows,
                 const Index& row) {
  if (row.constant() == 0) return one();
  const auto fetch = [&](Count columnStep, Count columns, const auto& column) {
    const RootGrid grid{twiddle.order, step * columnStep, 0, rows, columns};
    return lookUp(emitter, grid, unit,
                  [&](const Line& line) { return row * columns + column(line.column); });
  };
  if (rows * twiddle.columns <= kLargestGrid) {
    return fetch(1, twiddle.columns, [](const Index& column) { return column; });
  }
  const Count fine = powerOfTwoNearRoot(twiddle.columns);
  const Complex low = fetch(1, fine, [&](const Index& column) { return column % fine; });
  return low * fetch(fine, ceilDiv(twiddle.columns, fine),
                     [&](const Index& column) { return column / fine; });
}

/// The distance between the unit's elements if that is constant; otherwise the one that keeps the
/// tables smallest.
Count spacing(const Unit& unit, std::size_t axis, Count length) {
  if (unit.elements.size() > 1) {
    const Index distance = unit.elements[1].place.at[axis] - unit.elements[0].place.at[axis];
    if (const auto constant = distance.constant(); constant > 0) return *constant;
  }
  return powerOfTwoNearRoot(length);
}

}  // namespace

Complex lookUp(Emitter& emitter, const Table& table, const Index& entry) {
  Source& source = emitter.source();
  const Index at = placed(emitter, table, entry);
  if (emitter.width() == Width::Scalar) {
    return partsOf(source,
                   source.define("clfft_complex", at.subscript(emitter.use(Argument::Tables))));
  }
  // A CPU spreads a scalar over the lanes as it loads it, but needs a shuffle for half of a pair.
  const auto part = [&](Count which) {
    const std::string scalar = (at * 2 + which).subscript(scalarTables(emitter));
    return Real(source, source.define("clfft_real", scalar), Width::Scalar);
  };
  return {part(0), part(1)};
}

Complex lookUp(Emitter& emitter, const Table& table, const Unit& unit,
               const std::function<Index(const Line&)>& entry) {
  std::vector<Index> entries;
  entries.reserve(unit.lines.size());
  for (const Line& line : unit.lines) entries.push_back(entry(line));
  const auto stepsBy = [&](Count step) {
    return std::adjacent_find(entries.begin(), entries.end(), [&](const Index& a, const Index& b) {
             return (b - a).constant() != step;
           }) == entries.end();
  };
  if (stepsBy(0)) return lookUp(emitter, table, entries.front());

  Source& source = emitter.source();
  if (stepsBy(1)) {
    const Index first = placed(emitter, table, entries.back()) - (std::ssize(entries) - 1);
    return loadComplexLanes(source, scalarTables(emitter), first * 2, std::ssize(entries));
  }
  std::vector<Real> re;
  std::vector<Real> im;
  for (const Index& laneEntry : entries) {
    const Complex value = lookUp(emitter, table, laneEntry);
    re.push_back(value.re);
    im.push_back(value.im);
  }
  return {gatherLanes(source, re), gatherLanes(source, im)};
}

Complex stageTwiddle(Emitter& emitter, const Stage& stage, const Index& k, Count r) {
  if (r == 0 || stage.done == 1) return one();
  const Count base = emitter.schedule().twiddleBase;
  Count place = 1;
  while (place * base <= r) place *= base;
  if (const Count low = r % place; low != 0) {
    const Complex high = stageTwiddle(emitter, stage, k, r - low);
    return high * stageTwiddle(emitter, stage, k, low);
  }
  return lookUp(emitter, RootGrid{stage.done * stage.radix, r, 1, 1, stage.done}, k);
}

std::vector<Complex> splitTwiddles(Emitter& emitter, const Twiddle& twiddle, const Unit& unit) {
  // Element k = j + r distance takes one root for j, which the unit shares, and one for r.
  const Count length = twiddle.order / twiddle.columns;
  const Count distance = spacing(unit, twiddle.axis, length);
  const Count base = std::max<Count>(emitter.schedule().twiddleBase, 4);
  const auto coarse = [&](const Index& r) {
    return gridRoot(emitter, twiddle, unit, distance, ceilDiv(length, distance), r);
  };
  std::vector<Complex> factors;
  for (const Element& element : unit.elements) {
    const auto [r, j] = element.place.at[twiddle.axis].divide(distance);
    const Count low = r.constant().value_or(0) % base;
    Complex factor = gridRoot(emitter, twiddle, unit, 1, distance, j);
    factor = factor * coarse(low);
    factors.push_back(factor * coarse(r - low));
  }
  return factors;
}

}  // namespace clfft
