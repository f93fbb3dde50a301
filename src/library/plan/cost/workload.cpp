#include "plan/cost/workload.hpp"

#include <algorithm>
#include <numeric>

#include "math/butterflies.hpp"
#include "model/strips.hpp"
#include "model/tile_room.hpp"

namespace clfft {
namespace {

constexpr Count kComplexProduct = 4;
constexpr Count kLargeButterfly = 24;

/// How many of the powers 1 to radix - 1 have a single non-zero digit.
Count loadedPowers(Count radix, Count base) {
  Count loads = 0;
  for (Count place = 1; place < radix; place *= base)
    loads += std::min(base - 1, (radix - 1) / place);
  return loads;
}

/// What a task of `size` elements does for each kind of operation.
struct WorkOf {
  Count size;
  Count twiddleBase;
  std::size_t tileAxes;

  TaskWork operator()(const Stage& stage) const {
    const TaskWork each = ofButterfly(stage);
    // The members of a stack share their twiddles.
    return {.arithmetic = each.arithmetic * stage.butterfliesInTask(),
            .tableLoads = each.tableLoads * (stage.isPaired ? 2 : 1)};
  }
  [[nodiscard]] TaskWork ofButterfly(const Stage& stage) const {
    const Count butterfly = butterflyOperations(stage.radix);
    if (stage.butterflySymmetry() != Symmetry::None)
      return {.arithmetic = butterfly / 2 + stage.radix};
    if (!stage.hasTwiddles()) return {.arithmetic = butterfly};
    const Count loads = loadedPowers(stage.radix, twiddleBase);
    const Count products = 2 * (stage.radix - 1) - loads;
    const Count selections = stage.symmetry == Symmetry::RealOutput ? stage.radix : 0;
    return {.arithmetic = butterfly + products * kComplexProduct + selections, .tableLoads = loads};
  }
  TaskWork operator()(const JoinParts& /*step*/) const { return {.arithmetic = 4}; }
  TaskWork operator()(const Mirror& step) const {
    if (const Count pairs = step.joinedRadix; pairs > 0)
      return {.arithmetic = 18 * pairs, .tableLoads = pairs};
    return {.arithmetic = 16, .tableLoads = 1, .mirrors = 1};
  }
  TaskWork operator()(const Multiply& /*step*/) const { return productForEach(); }
  TaskWork operator()(const Product& /*step*/) const { return productForEach(); }
  TaskWork operator()(const Weigh& /*step*/) const { return productForEach(); }
  TaskWork operator()(const Twiddle& step) const {
    constexpr Count kWideTable = 1024;
    const Count loads = 1 + loadedPowers(size, std::max<Count>(twiddleBase, 4));
    // Tasks that differ only along another axis of the tile load the same twiddles.
    const bool distant = step.columns >= kWideTable && tileAxes == 1;
    return {.arithmetic = 2 * size * kComplexProduct,
            .tableLoads = loads,
            .twiddleLoads = loads,
            .distantLoads = distant ? 1 : 0};
  }
  TaskWork operator()(const Permute& /*step*/) const {
    return {.arithmetic = 15 * size, .permuted = size};
  }

  TaskWork operator()(const Evaluate& step) const {
    TaskWork work;
    for (const Term& term : step.terms) {
      work.arithmetic += term.operations();
      work.tableLoads += term.op == Operator::Load ? 1 : 0;
    }
    // A long expression must not rule out every schedule.
    constexpr Count kMostCounted = 64;
    constexpr Count kMostLoads = 16;
    const Count elements = size / std::max<Count>(step.inputs, std::ssize(step.results));
    return {.arithmetic = elements * std::min(work.arithmetic, kMostCounted),
            .tableLoads = elements * std::min(work.tableLoads, kMostLoads)};
  }

  /// The other steps cost too little to change a choice.
  TaskWork operator()(const auto& /*step*/) const { return {}; }

  [[nodiscard]] TaskWork productForEach() const {
    return {.arithmetic = size * kComplexProduct, .tableLoads = size};
  }
};

/// If both halves of a convolution have the same radices, they have the same twiddles too, and
/// those stay in registers from one half to the other.
Count heldTwiddles(const Pass& pass, const Radices& radices) {
  const auto repeated = std::adjacent_find(radices.rbegin(), radices.rend());
  if (pass.tile.size() != 1 || repeated == radices.rend()) return 0;
  return std::accumulate(repeated->begin() + 1, repeated->end(), Count{0});
}

/// As how many complex values this many of the phase's elements count.
Count valuesIn(const Phase& phase, Count elements) {
  return phase.holdsReals ? ceilDiv(elements, 2) : elements;
}

/// In Rader's order, neighbouring lines are no nearer than the elements of one.
Count lineSpacing(const Pass& pass, const Access& access, Side side) {
  const View& view = pass.view(side);
  const bool isScattered = view.isPermuted() && view.isMapped(pass.loops.front());
  return isScattered ? pass.tile.front().spacing(side) : std::abs(access.lineStride);
}

}  // namespace

WorkCounter::WorkCounter(const Pass& pass, const Schedule& schedule)
    : pass_(pass),
      phases_(phasesOf(pass, tilingOf(schedule))),
      heldTwiddles_(heldTwiddles(pass, tilingOf(schedule).radices)),
      in_(accessOf(pass, Side::In)),
      out_(accessOf(pass, Side::Out)),
      operands_(pass) {
  for (const Phase& phase : phases_) {
    const Count localEnds =
        (&phase != &phases_.front() ? 1 : 0) + (&phase != &phases_.back() ? 1 : 0);
    tasksInLine_.push_back(product(phase.tasks));
    TaskWork& sum = taskWork_.emplace_back(TaskWork{.localAccesses = phase.taskSize * localEnds});
    for (const Operation& operation : phase.operations) {
      const TaskWork each = std::visit(
          WorkOf{phase.taskSize, tilingOf(schedule).twiddleBase, pass.tile.size()}, operation);
      sum.arithmetic += each.arithmetic;
      sum.tableLoads += each.tableLoads;
      sum.twiddleLoads += each.twiddleLoads;
      sum.distantLoads += each.distantLoads;
      sum.permuted += each.permuted;
      sum.mirrors += each.mirrors;
    }
  }
  if (std::holds_alternative<GpuSchedule>(schedule)) {
    localScalars_ = exchangedScalars(phases_, false);
    splitScalars_ = exchangedScalars(phases_, true);
  }
}

Traffic WorkCounter::traffic(Side side, const Tiling& tiling) const {
  const Access& memory = access(side);
  const Phase& phase = side == Side::In ? phases_.front() : phases_.back();
  const Count strideBytes = memory.strideBytes;
  const Extents& extents = side == Side::In ? phase.before : phase.after;
  const std::optional<Pairs>& pairs = pass_.view(side).format.pairs;

  // Follow the dimensions for as long as each one continues where the last one ended.
  Count run = memory.elementSpan;
  Count row = 0;
  Count accessed = 0;
  Count alignment = 128;
  Count nextStride = 0;
  for (const std::size_t dimension : memory.order) {
    const bool isLines = dimension == extents.size();
    const Count length = isLines ? tiling.lines : extents[dimension];
    // A tile of one element has only the next line to tell how far apart its runs are.
    if (length == 1 && !(isLines && product(extents) == 1 && !pass_.loops.empty())) continue;
    const Count step =
        isLines ? lineSpacing(pass_, memory, side) : pass_.tile[dimension].spacing(side);
    if (step != run || nextStride != 0) {
      const Count stride = saturatingProduct(step, strideBytes);
      alignment = std::gcd(alignment, stride);
      if (nextStride == 0) nextStride = stride;
      continue;
    }
    if (accessed == 0 && dimension == phase.axis && phase.taskSize > 1) {
      accessed = run * phase.tasks[dimension];
    }
    run *= length;
    if (row == 0) row = run;
    // Interleaved lines in the tile may be all that lies between the samples of a pair.
    if (!isLines && pairs && pairs->stride == run && memory.elementSpan == 1) run *= 2;
  }
  if (accessed == 0) accessed = run;
  // Accesses start afresh in each row, and a half spectrum's row is no multiple of them.
  if (accessed < row) alignment = std::gcd(alignment, row * strideBytes);
  for (const Axis& loop : std::span(pass_.loops).subspan(pass_.loops.empty() ? 0 : 1)) {
    alignment = std::gcd(alignment, loop.stride(side) * strideBytes);
  }
  if (!pass_.loops.empty()) {
    // Where the next tile starts, and where tiles start once they have wrapped around the loop.
    const Axis& first = pass_.loops.front();
    const bool wraps = pass_.innerLoops().size() > 1 && !tiling.alignsLines;
    const Count step = wraps ? std::gcd(tiling.lines, first.length) : tiling.lines;
    alignment = std::gcd(alignment, step * first.stride(side) * strideBytes);
  }
  // Scattered stores fill a part of each sector at a time, which holds up memory as well.
  const Count repeats = side == Side::Out && memory.scatters && !tiling.stagedStore ? 3 : 1;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no loop has a length of 0
  const auto ofTile = [&](Count all) { return repeats * all / pass_.lineCount() * tiling.lines; };
  const bool loads = side == Side::In;
  return {.bytes = ofTile(memory.bytes) + (loads ? operands_.bytesOfTile(tiling.lines) : 0),
          .memoryBytes = ofTile(memory.distinctBytes + (loads ? operands_.memoryBytes() : 0)),
          .scalarBytes = memory.scalarBytes,
          .tileRun = run * strideBytes,
          .rowRun = row * strideBytes,
          .accessRun = accessed * strideBytes,
          .alignment = std::gcd(alignment, accessed * strideBytes),
          .stride = nextStride};
}

Count WorkCounter::localBytes(const GpuSchedule& schedule) const {
  const Count scalars = schedule.splitExchange ? splitScalars_ : localScalars_;
  return scalars * schedule.lines * scalarBytes(pass_.precision);
}

Count WorkCounter::localBytes(const CpuSchedule& schedule) const {
  return roomFor(phases_, schedule, pass_.precision).vectors * schedule.lanes *
         scalarBytes(pass_.precision);
}

Workload WorkCounter::countTile(const Tiling& tiling) const {
  return {.groups = tilesToShare(pass_, tiling),
          .turns = pass_.turnCount(),
          .exchanges = std::ssize(phases_) - 1,
          .wraps = pass_.innerLoops().size() > 1 && !tiling.alignsLines &&
                   pass_.loops.front().length % tiling.lines != 0,
          .loadsEdges = pass_.source.edges.has_value(),
          .in = traffic(Side::In, tiling),
          .out = traffic(Side::Out, tiling)};
}

Workload WorkCounter::withTasks(Workload work, Count vectors, Count threads) const {
  for (std::size_t i = 0; i < phases_.size(); ++i) {
    const Phase& phase = phases_[i];
    const Count tasks = ceilDiv(tasksInLine_[i] * vectors, threads);
    work.points = std::max(work.points, valuesIn(phase, tasks * phase.taskSize) + heldTwiddles_);
    work.largestTask = std::max(work.largestTask, valuesIn(phase, phase.taskSize));
    work.largestRadix = std::max(work.largestRadix, phase.taskSize);
    work.largePhases += valuesIn(phase, phase.taskSize) >= kLargeButterfly ? 1 : 0;
    work.tasks += tasks;
    work.arithmetic += tasks * taskWork_[i].arithmetic;
    work.tableLoads += tasks * taskWork_[i].tableLoads;
    work.localAccesses += valuesIn(phase, tasks * taskWork_[i].localAccesses);
    work.twiddleLoads += tasks * taskWork_[i].twiddleLoads;
    work.distantLoads += tasks * taskWork_[i].distantLoads;
    work.permuted += tasks * taskWork_[i].permuted;
    work.mirrors += tasks * taskWork_[i].mirrors;
  }
  return work;
}

Workload WorkCounter::withWorkItems(const Workload& tile, const GpuSchedule& schedule) const {
  Workload work = withTasks(tile, schedule.lines, schedule.threads);
  work.localBytes = localBytes(schedule);
  // A work-item with the same tasks in all lines loads once what those have in common.
  const Count inLine = tasksInLine_.front();
  if (!schedule.stagedLoad && in_.order.front() == 0 && inLine % schedule.threads == 0) {
    const Count elements = inLine / schedule.threads * phases_.front().taskSize;
    work.tableLoads -= std::min(work.tableLoads, elements * operands_.loadsSpared(schedule.lines));
  }
  // Sums stay in registers from turn to turn, and compilers keep twiddles and weights there too.
  if (pass_.takesTurns) work.points *= 2;
  return work;
}

Count WorkCounter::collidingAccesses(const CpuSchedule& schedule) const {
  Count accesses = 0;
  for (std::size_t i = 0; i < phases_.size(); ++i) {
    const Phase& phase = phases_[i];
    const auto* stage = std::get_if<Stage>(phase.opening());
    if (stage == nullptr) continue;
    const auto count = [&](Count bytesApart) {
      const Count sets = kCpuPageBytes / std::gcd(bytesApart, kCpuPageBytes);
      if (stage->radix > kCpuCacheWays * sets) accesses += tasksInLine_[i] * stage->radix;
    };
    const Axis& axis = pass_.tile[stage->axis];
    if (i == 0) count(stage->span() * axis.in * in_.strideBytes);
    if (i + 1 == phases_.size()) count(stage->span() * axis.out * out_.strideBytes);
    const Count faster = product(std::span(phase.before).first(stage->axis)) * schedule.lines;
    if (phases_.size() > 1) count(stage->longSpectra() * faster * complexBytes(pass_.precision));
  }
  return accesses * (schedule.lines / schedule.lanes);
}

Workload WorkCounter::count(const CpuSchedule& schedule) const {
  Workload work = withTasks(countTile(schedule), schedule.lines / schedule.lanes, 1);
  const Count lines = pass_.loops.empty() ? 1 : pass_.loops.front().length;
  const Count vectors = roundUp(lines, schedule.lines) / schedule.lanes;
  const Count partial = vectors - lines / schedule.lanes;
  work.partialVectors = static_cast<double>(partial) / static_cast<double>(vectors);
  work.linesInPartialVectors =
      static_cast<double>(lines % schedule.lanes) / static_cast<double>(vectors * schedule.lanes);
  work.localBytes = localBytes(schedule);
  for (std::size_t i = 0; i < phases_.size(); ++i) {
    // Sixteen vector registers hold eight complex points. Compilers spill two butterflies in a row
    // as badly as one that is twice as long.
    constexpr Count kHeld = 8;
    const Phase& phase = phases_[i];
    const Count points = phase.taskSize * (phase.opening() == phase.closing() ? 1 : 2);
    const Count operations =
        tasksInLine_[i] * (schedule.lines / schedule.lanes) * taskWork_[i].arithmetic;
    work.spills += operations * std::clamp<Count>(points - kHeld, 0, kHeld);
    if (points > 2 * kHeld) work.longArithmetic += operations;
  }
  work.collidingAccesses = collidingAccesses(schedule);
  // A fold's mirror images run backwards and straddle cache lines. Beyond the caches, that costs as
  // much as twice the runs, and for stores as much as twice the bytes too.
  if (pass_.source.isFolded() && schedule.sourceUse != CacheUse::Plain)
    work.in.tileRun = ceilDiv(work.in.tileRun, 2);
  if (pass_.sink.isFolded() && schedule.sinkUse != CacheUse::Plain) {
    work.out.tileRun = ceilDiv(work.out.tileRun, 2);
    work.out.bytes *= 2;
  }
  for (const Side side : {Side::In, Side::Out}) {
    Traffic& traffic = side == Side::In ? work.in : work.out;
    if (runStrip(pass_, access(side), schedule, side).exists()) {
      traffic.rowRun = traffic.tileRun;
    } else if (const Strip row = rowStrip(pass_, access(side), schedule, side);
               row.axes.size() > 1) {
      traffic.rowRun = traffic.tileRun;
      // Finding an element's place in the tile costs about as much as a task, for each axis.
      work.tasks +=
          std::ssize(row.axes) * elementCount(access(side).box) * (schedule.lines / schedule.lanes);
    }
  }
  return work;
}

}  // namespace clfft
