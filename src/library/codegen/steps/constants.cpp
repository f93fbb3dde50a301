#include "codegen/steps/constants.hpp"

#include <algorithm>

#include "codegen/memory/lanes.hpp"

namespace clfft {
namespace {

/// A grid of roots with more entries than this is the product of two small ones.
constexpr Count kLargestGrid = Count{1} << 16;

constexpr Count kIntBytes = 4;

Complex one() {
  return {Real(1.0L), Real()};
}

Index placed(Emitter& emitter, const Table& table, const Index& entry) {
  Index at = entry + emitter.tables().place(table);
  emitter.tables().allowReadsUpTo(at.max() + 1);
  return at;
}

/// An entry of an array of constants, and whether it may be read.
struct Entry {
  Index index;
  Condition exists;
};

Code tablesOf(Emitter& emitter) {
  return emitter.constantsAt(splice(emitter.use(TablesRole::Tables)));
}

/// Where an entry of a table of integers is, among all the integers of its size in the tables.
Index placedInteger(Emitter& emitter, const Table& table, const Index& entry, Count bytes) {
  return entry + emitter.tables().place(table) * complexBytes(emitter.pass().precision) / bytes;
}

Code integerAt(Emitter& emitter, const char* type, const Index& place) {
  return place.subscript(
      splice("((", emitter.scope().spaceOfTables(), " const ", type, "*)", tablesOf(emitter), ")"));
}

Address scalarsOf(const Code& array, const Index& entry) {
  return {splice("((__global const clfft_real*)", array, ")"), entry * 2};
}

Complex fetch(Emitter& emitter, const Code& array, const Entry& entry) {
  Source& source = emitter.source();
  if (emitter.width() == Width::Scalar) {
    const Code whole = entry.index.subscript(array);
    return entry.exists.always() ? partsOf(source, source.define("clfft_complex", whole))
                                 : loadComplex(source, whole, entry.exists);
  }
  // A CPU spreads a scalar over the lanes as it loads it, but needs a shuffle for half of a pair.
  const Address address = scalarsOf(array, entry.index);
  return {loadScalar(source, address, entry.exists), loadScalar(source, address + 1, entry.exists)};
}

/// One entry for each lane. Consecutive ones are all read if the first exists.
Complex fetchLanes(Emitter& emitter, const Code& array, const std::vector<Entry>& entries) {
  const auto stepsBy = [&](Count step) {
    return std::adjacent_find(entries.begin(), entries.end(), [&](const Entry& a, const Entry& b) {
             return (b.index - a.index).constant() != step;
           }) == entries.end();
  };
  const Entry& first = entries.front();
  if (stepsBy(0)) return fetch(emitter, array, first);

  Source& source = emitter.source();
  if (stepsBy(1)) {
    return loadComplexLanes(source, scalarsOf(array, first.index), emitter.laneOrder(),
                            first.exists);
  }
  std::vector<Real> re;
  std::vector<Real> im;
  for (const Entry& entry : entries) {
    const Complex value = fetch(emitter, array, entry);
    re.push_back(value.re);
    im.push_back(value.im);
  }
  return {gatherLanes(source, re, emitter.laneOrder()),
          gatherLanes(source, im, emitter.laneOrder())};
}

/// Gives an element's column, which may depend on its line.
using ColumnOf = std::function<Index(const Line&)>;

/// exp(-2 pi i step row column / order), where row < rows.
Complex gridRoot(Emitter& emitter, const Twiddle& twiddle, const Task& task,
                 const ColumnOf& columnOf, Count step, Count rows, const Index& row) {
  if (row.constant() == 0) return one();
  const auto root = [&](Count columnStep, Count columns, const auto& column) {
    const RootGrid grid{twiddle.order, step * columnStep, 0, rows, columns};
    return lookUp(emitter, grid, task,
                  [&](const Line& line) { return row * columns + column(columnOf(line)); });
  };
  if (rows * twiddle.columns <= kLargestGrid) {
    return root(1, twiddle.columns, [](const Index& column) { return column; });
  }
  const Count fine = powerOfTwoNearRoot(twiddle.columns);
  const Complex low = root(1, fine, [&](const Index& column) { return column % fine; });
  return low * root(fine, ceilDiv(twiddle.columns, fine),
                    [&](const Index& column) { return column / fine; });
}

/// The distance between the task's elements if that is constant; otherwise the one that keeps the
/// tables smallest.
Count spacing(const Task& task, std::size_t axis, Count length) {
  if (task.elements.size() > 1) {
    const Index apart = task.elements[1].at[axis] - task.elements[0].at[axis];
    if (const Count constant = apart.constant().value_or(0); constant > 0)
      return std::min(constant, length);
  }
  return powerOfTwoNearRoot(length);
}

}  // namespace

Complex lookUp(Emitter& emitter, const Table& table, const Index& entry) {
  return fetch(emitter, tablesOf(emitter), {placed(emitter, table, entry), {}});
}

Complex lookUp(Emitter& emitter, const Table& table, const Task& task,
               const std::function<Index(const Line&)>& entry) {
  std::vector<Entry> entries;
  for (const Line& line : task.lines) entries.push_back({placed(emitter, table, entry(line)), {}});
  return fetchLanes(emitter, tablesOf(emitter), entries);
}

Complex lookUp(Emitter& emitter, StepTableRole table, const Task& task,
               const std::function<Index(const Line&)>& entry) {
  Count& entriesRead = emitter.scope().entriesRead()[table];
  std::vector<Entry> entries;
  for (const Line& line : task.lines) {
    entries.push_back({entry(line), {}});
    entriesRead = std::max(entriesRead, entries.back().index.max() + 1);
  }
  return fetchLanes(emitter, splice(emitter.use(table)), entries);
}

Coordinates permuted(Emitter& emitter, const Permute& permute, Coordinates at) {
  const auto [n, sequence] = at.front().divide(permute.inner);
  const Code entry = integerAt(emitter, "ushort", placedInteger(emitter, permute.table, n, 2));
  const Count largest = permute.length - permute.skipped - 1;
  at.front() = Index::computed(emitter.source(), entry, largest) * permute.inner + sequence;
  return at;
}

Index lookUpPlace(Emitter& emitter, const Places& places, const Index& index,
                  const Condition& wanted) {
  if (wanted.never()) return 0;
  if (const auto known = index.constant()) return places.of(*known);
  const Code entry = integerAt(emitter, "int", placedInteger(emitter, places, index, kIntBytes));
  return Index::computed(emitter.source(),
                         wanted.always() ? entry : splice(wanted.code(), " ? ", entry, " : 0"));
}

Index lookUpPower(Emitter& emitter, const Powers& powers, const Index& index) {
  const Index place = placedInteger(emitter, powers, index, kIntBytes);
  emitter.tables().allowReadsUpTo(place.max() * kIntBytes / complexBytes(emitter.pass().precision) +
                                  1);
  return Index::computed(emitter.source(), integerAt(emitter, "int", place), powers.prime);
}

Complex factorOf(Emitter& emitter, const Product& product, const Task& task,
                 const Element& element) {
  using enum PassNumber::What;
  const bool followsSource = emitter.pass().source.liesAsFilter;
  std::vector<Entry> entries;
  for (const Line& line : task.lines) {
    const Index start = emitter.sum(line, Filter) + (followsSource ? line.in : 0);
    const bool alwaysValid = task.clamped || start.constant() == 0;
    entries.push_back({start + emitter.withinTile(element.at, followsSource ? In : Filter),
                       element.used && (alwaysValid ? Condition() : line.exists)});
  }
  Code array = splice(emitter.use(BufferRole{product.factor}));
  if (product.offset) array = splice("(", array, " + ", emitter.use(CountRole::FactorOffset), ")");
  return fetchLanes(emitter, array, entries);
}

Complex stageTwiddle(Emitter& emitter, const Stage& stage, const Index& k, Count r) {
  if (r == 0 || !stage.hasTwiddles()) return one();
  const Count base = emitter.tiling().twiddleBase;
  Count place = 1;
  while (place * base <= r) place *= base;
  if (const Count low = r % place; low != 0) {
    const Complex high = stageTwiddle(emitter, stage, k, r - low);
    return high * stageTwiddle(emitter, stage, k, low);
  }
  const Count bins = stage.done / stage.inner;
  return lookUp(emitter, RootGrid{bins * stage.radix, r, 1, 1, keptBins(bins, stage.symmetry)}, k);
}

std::vector<Complex> splitTwiddles(Emitter& emitter, const Twiddle& twiddle, const Task& task) {
  // Row j + r * step takes one root for j, which the task shares, and one for r.
  const Count step = spacing(task, twiddle.axis, twiddle.rows());
  const Count coarseRows = ceilDiv(twiddle.rows(), step);
  const Count base = std::max<Count>(emitter.tiling().twiddleBase, 4);
  const auto rowOf = [&](const Element& element) {
    const Index& at = element.at[twiddle.axis];
    return twiddle.pitch ? at % *twiddle.pitch : at;
  };
  std::vector<Complex> factors;
  for (const Element& element : task.elements) {
    const ColumnOf columnOf = [&](const Line& line) {
      return twiddle.pitch ? element.at[twiddle.axis] / *twiddle.pitch : line.sum(&Axis::column);
    };
    const auto root = [&](Count rowStep, Count rows, const Index& row) {
      return gridRoot(emitter, twiddle, task, columnOf, rowStep, rows, row);
    };
    // The mirrored elements of a real Dft are in rows r * step - j, and take j's conjugate root.
    const Index first = rowOf(task.elements.front());
    const Index sum = rowOf(element) + first;
    const bool mirrored =
        !first.constant() && first.max() < step && sum.constant() && sum.isMultipleOf(step);
    // A Mirror's pair is in rows k and n - k. The root for n serves all of a work-item's pairs.
    if (!mirrored && task.elements.size() == 2 && !first.constant() && sum.constant()) {
      factors.push_back(root(*sum.constant(), 2, 1) * conjugate(factors.front()));
      continue;
    }
    const auto [r, j] = mirrored ? Index::Division{sum / step, first} : rowOf(element).divide(step);
    const Count low = r.constant().value_or(0) % base;
    Complex factor = mirrored ? conjugate(root(1, step, j)) : root(1, step, j);
    factor = factor * root(step, coarseRows, low);
    factors.push_back(factor * root(step, coarseRows, r - low));
  }
  return factors;
}

}  // namespace clfft
