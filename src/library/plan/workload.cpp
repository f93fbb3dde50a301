#include "plan/workload.hpp"

#include <algorithm>
#include <numeric>

#include "math/butterflies.hpp"
#include "model/overloaded.hpp"

namespace clfft {
namespace {

constexpr Count kComplexProduct = 4;

struct UnitWork {
  Count arithmetic = 0;
  Count tableLoads = 0;
  Count conflicts = 0;  ///< local accesses that bank conflicts add
};

/// How many of the powers 1 to radix - 1 have a single non-zero digit.
Count loadedPowers(Count radix, Count base) {
  Count loads = 0;
  for (Count place = 1; place < radix; place *= base)
    loads += std::min(base - 1, (radix - 1) / place);
  return loads;
}

UnitWork workOf(const Operation& operation, Count size, Count twiddleBase) {
  return std::visit(
      Overloaded{[&](const Stage& stage) -> UnitWork {
                   if (stage.done == 1) return {butterflyOperations(stage.radix), 0};
                   const Count loads = loadedPowers(stage.radix, twiddleBase);
                   const Count products = 2 * (stage.radix - 1) - loads;
                   return {butterflyOperations(stage.radix) + products * kComplexProduct, loads};
                 },
                 [](const Mirror&) -> UnitWork {
                   return {16, 1};
                 },
                 [&](const Multiply&) -> UnitWork {
                   return {size * kComplexProduct, size};
                 },
                 [&](const Filter&) -> UnitWork {
                   return {size * kComplexProduct, size};
                 },
                 [&](const Rader& rader) -> UnitWork {
                   return rader.form == Rader::Form::Product
                              ? UnitWork{size * kComplexProduct, size}
                              : UnitWork{8 * size, 0, 7 * size};
                 },
                 [&](const Twiddle&) -> UnitWork {
                   return {2 * size * kComplexProduct,
                           1 + loadedPowers(size, std::max<Count>(twiddleBase, 4))};
                 },
                 [](const auto&) { return UnitWork{}; }},
      operation);
}

Traffic trafficOf(const Pass& pass, Side side, const Schedule& schedule, const Phase& phase) {
  const View& view = pass.view(side);
  const Count strideBytes = scalarsPerStride(view.storage) * storedBytes(pass.precision, view.half);
  const Extents& extents = side == Side::In ? phase.before : phase.after;
  const Count pairs = view.pairStride == 1 ? 2 : 1;

  // Follow the dimensions for as long as each one continues where the last one ended.
  Count run = pairs;
  Count row = 0;
  Count access = 0;
  Count alignment = 128;
  Count nextStride = 0;
  const std::vector<Count> strides = dimensionStrides(pass, side);
  for (const std::size_t dimension : dimensionOrder(pass, side)) {
    const bool isLines = dimension == extents.size();
    const Count length = isLines ? schedule.lines : extents[dimension];
    if (length == 1) continue;
    if (strides[dimension] != run || nextStride != 0) {
      const Count stride = saturatingProduct(strides[dimension], strideBytes);
      alignment = std::gcd(alignment, stride);
      if (nextStride == 0) nextStride = stride;
      continue;
    }
    if (access == 0 && dimension == phase.axis && phase.unitSize > 1) {
      access = run * phase.units[dimension];
    }
    run *= length;
    if (row == 0) row = run;
  }
  if (access == 0) access = run;
  for (const Axis& loop : std::span(pass.loops).subspan(pass.loops.empty() ? 0 : 1)) {
    alignment = std::gcd(alignment, loop.stride(side) * strideBytes);
  }
  if (!pass.loops.empty()) {
    // Where the next tile starts, and where tiles start once they have wrapped around the loop.
    const Axis& first = pass.loops.front();
    const bool wraps = pass.loops.size() > 1 && !schedule.alignsLines;
    const Count step = wraps ? std::gcd(schedule.lines, first.length) : schedule.lines;
    alignment = std::gcd(alignment, step * first.stride(side) * strideBytes);
  }
  // Scattered stores fill a part of each sector at a time.
  const Count repeats = side == Side::Out && scattersRows(pass) && !schedule.stageStore ? 3 : 1;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no loop has a length of 0
  return {.bytes = repeats * trafficBytes(pass, side) / pass.lineCount() * schedule.lines,
          .tileRun = run * strideBytes,
          .rowRun = row * strideBytes,
          .accessRun = access * strideBytes,
          .alignment = std::gcd(alignment, access * strideBytes),
          .stride = nextStride};
}

/// If both halves of a convolution have the same radices, they have the same twiddles too, and
/// those stay in registers from one half to the other.
Count heldTwiddles(const Pass& pass, const Schedule& schedule) {
  const auto& radices = schedule.radices;
  if (pass.tile.size() != 1 || radices.size() != 2 || radices.front() != radices.back()) return 0;
  return std::accumulate(radices.front().begin() + 1, radices.front().end(), Count{0});
}

}  // namespace

Workload workloadOf(const Pass& pass, const Schedule& schedule, const std::vector<Phase>& phases) {
  Workload work{.groups = tileCount(pass, schedule),
                .exchanges = std::ssize(phases) - 1,
                .in = trafficOf(pass, Side::In, schedule, phases.front()),
                .out = trafficOf(pass, Side::Out, schedule, phases.back())};
  for (const Phase& phase : phases) {
    const Count units =
        ceilDiv(product(phase.units) * schedule.lines / schedule.lanes, schedule.threads);
    const Count held = schedule.execution == Execution::Threaded ? units : 1;
    work.points = std::max(work.points, held * phase.unitSize);
    work.largestUnit = std::max(work.largestUnit, phase.unitSize);
    work.units += units;
    const Count localEnds =
        (&phase != &phases.front() ? 1 : 0) + (&phase != &phases.back() ? 1 : 0);
    work.localAccesses += units * phase.unitSize * localEnds;
    for (const Operation& operation : phase.operations) {
      const UnitWork each = workOf(operation, phase.unitSize, schedule.twiddleBase);
      work.arithmetic += units * each.arithmetic;
      work.tableLoads += units * each.tableLoads;
      work.localAccesses += units * each.conflicts;
    }
  }
  work.points += heldTwiddles(pass, schedule);
  Count elements = exchangedElements(phases);
  if (schedule.execution == Execution::Serial) {
    elements = 0;
    for (const Extents& room : serialRooms(phases)) elements += product(room);
  }
  work.localBytes =
      elements * schedule.lines *
      (schedule.splitExchange ? scalarBytes(pass.precision) : complexBytes(pass.precision));
  return work;
}

}  // namespace clfft
