#include "codegen/emitter.hpp"

#include "model/outline.hpp"
#include "model/strips.hpp"

namespace clfft {
namespace {

/// Quarters are swapped in vectors of 256 bits, where that saves shuffles. Runs and loops over the
/// lanes need the natural order.
LaneOrder laneOrderFor(const ScheduledPass& scheduled, const Access& in, const Access& out) {
  const Pass& pass = scheduled.pass;
  const auto* schedule = std::get_if<CpuSchedule>(&scheduled.schedule);
  if (schedule == nullptr) return {};
  const auto hasComplexColumns = [&](Side side, const Access& access) {
    return pass.view(side).hasAdjacentParts() &&
           std::abs(access.lineStride) == pass.view(side).elementStride();
  };
  const bool gains = schedule->lanes * scalarBytes(pass.precision) == 32 &&
                     (hasComplexColumns(Side::In, in) || hasComplexColumns(Side::Out, out) ||
                      hasStep<Twiddle>(pass.steps));
  const bool needsNatural = runStrip(pass, in, *schedule, Side::In).exists() ||
                            runStrip(pass, out, *schedule, Side::Out).exists() ||
                            hasStep<Call>(pass.steps) || hasStep<Evaluate>(pass.steps);
  return {schedule->lanes, gains && !needsNatural};
}

}  // namespace

Index Line::sum(Count Axis::*weight) const {
  Index total;
  for (std::size_t i = 0; i < loops.size(); ++i) {
    if (loops[i].*weight != 0) total = total + indices[i] * (loops[i].*weight);
  }
  return total;
}

Index Line::position(std::size_t along) const {
  Index total;
  for (std::size_t i = 0; i < loops.size(); ++i) {
    if (loops[i].movesAlong(along)) total = total + indices[i] * loops[i].position;
  }
  return total;
}

Emitter::Emitter(KernelScope& scope, std::size_t pass)
    : scope_(scope),
      passIndex_(pass),
      pass_(scope.pass(pass).pass),
      tiling_(tilingOf(scope.pass(pass).schedule)),
      in_(accessOf(pass_, Side::In)),
      out_(accessOf(pass_, Side::Out)),
      laneOrder_(laneOrderFor(scope.pass(pass), in_, out_)) {}

std::vector<Code> Emitter::buffers(Side side) {
  std::vector<Code> arguments;
  for (Count plane = 0; plane < bufferCount(pass_.view(side).format.layout); ++plane)
    arguments.push_back(splice(use(BufferRole{pass_.view(side).buffer, plane})));
  return arguments;
}

std::vector<Code> Emitter::dataPointers(Side side) const {
  std::vector<Code> pointers;
  for (Count plane = 0; plane < bufferCount(pass_.view(side).format.layout); ++plane)
    pointers.push_back(
        splice(nameInPass(nameOfPlane(side == Side::In ? "source" : "sink", plane), passIndex_)));
  return pointers;
}

Index Emitter::number(PassNumber number) const {
  const Count value = numberIn(pass_, number);
  if (!pass_.isOpen(number)) return value;
  const bool isEven = evenSide_ && pass_.view(*evenSide_).format.layout == Layout::Real &&
                      number == PassNumber::stride(number.owner, *evenSide_) &&
                      number.owner >= pass_.tile.size();
  const Count bound = number.what == PassNumber::What::End
                          ? pass_.view(number.side).maps[number.owner].bound.value()
                          : kUnbounded;
  const Code argument =
      splice("(clfft_index)", scope_.use(Number{number, passIndex_}), isEven ? " >> 1" : "");
  return Index::computed(scope_.source(), argument, bound) * (isEven ? 2 : 1) *
         (value < 0 ? -1 : 1);
}

Index Emitter::sum(const Line& line, PassNumber::What stride) const {
  Index total;
  const Count ring = stride == PassNumber::What::In    ? pass_.source.ringBlocks
                     : stride == PassNumber::What::Out ? pass_.sink.ringBlocks
                                                       : 0;
  for (std::size_t i = 0; i < line.indices.size(); ++i) {
    const bool wraps = ring > 0 && i + 1 == line.indices.size();
    total = total + (wraps ? line.indices[i] % ring : line.indices[i]) *
                        number({stride, pass_.tile.size() + i});
  }
  return total;
}

void Emitter::place(Line& line) const {
  line.in = sum(line, PassNumber::What::In);
  line.out = sum(line, PassNumber::What::Out);
}

Index Emitter::turnCount() {
  return Index::computed(source(), splice("(clfft_index)", use(CountRole::Blocks)));
}

void Emitter::forEachTurn(const Index& tile, const std::function<void()>& body) {
  constexpr Count kMostTurns = Count{1} << 24;  // more than a tile has elements
  forRange(source(), 0, turnCount(), kMostTurns, [&](const Index& turn) {
    setTile(tile, turn);
    body();
  });
}

Code Emitter::constantsAt(const Code& pointer) {
  if (!reloadsInTurns_) return pointer;
  const Index zero =
      Index::computed(source(), splice("(clfft_index)(", use(CountRole::Blocks), " >> 63)"));
  return splice("(", pointer, " + ", (block_ * zero * 2).code(), ")");
}

Condition Emitter::adds() const {
  if (pass_.sink.adding == Adding::ToEarlierTurns && meetsEarlierTurns_) return differs(block_, 0);
  return Condition::known(pass_.sink.adding == Adding::Always);
}

Line Emitter::lineOfOpenLoops(const Index& number, bool clamps) {
  const auto lengthOf = [&](std::size_t loop) {
    return this->number({PassNumber::What::Length, pass_.tile.size() + loop});
  };
  Line line{.loops = pass_.loops};
  const auto bounded = [&](const Index& index, const Index& count) {
    line.exists = less(index, count);
    return clamps ? minimum(index, count - 1, source()) : index;
  };
  Index rest = tile_ * tiling_.lines + number;
  if (tiling_.alignsLines && pass_.loops.size() > 1) {
    const auto [row, tile] =
        tile_.divide((lengthOf(0) + (tiling_.lines - 1)) / tiling_.lines, source());
    line.indices.push_back(bounded(tile * tiling_.lines + number, lengthOf(0)));
    rest = row;
  } else {
    rest = bounded(rest, Index::computed(source(), splice("(clfft_index)", use(CountRole::Lines))));
  }
  for (std::size_t i = line.indices.size(); i < pass_.loops.size(); ++i) {
    // The last index needs no division, unless a table needs its range.
    const bool takesRest =
        i + 1 == pass_.loops.size() && (!pass_.loops[i].isPartOfLine() || !lengthOf(i).constant());
    const Index::Division parts =
        takesRest ? Index::Division{0, rest} : rest.divide(lengthOf(i), source());
    line.indices.push_back(parts.remainder);
    rest = parts.quotient;
  }
  return line;
}

bool Emitter::movesLastTileBack() const {
  const std::span loops = pass_.innerLoops();
  return std::holds_alternative<GpuSchedule>(schedule()) && !pass_.inPlace &&
         pass_.blockLoops == 0 && linesShareOperands(pass_) &&
         (loops.size() == 1 || tiling_.alignsLines) && loops.front().length >= tiling_.lines;
}

Line Emitter::lineOfWholeTiles(const Index& number) {
  const bool isLone = pass_.loops.size() == 1;
  const Index length =
      isLone ? Index::computed(source(), splice("(clfft_index)", use(CountRole::Lines)))
             : pass_.loops.front().length;
  auto [rest, tile] = isLone ? Index::Division{0, tile_}
                             : tile_.divide(ceilDiv(pass_.loops.front().length, tiling_.lines));
  const Index start = tile * tiling_.lines;
  const Index index = minimum(start, length - tiling_.lines, source()) + number;
  Line line{.exists = !less(index, start), .indices = {index}, .loops = pass_.loops};
  for (std::size_t i = 1; i < pass_.loops.size(); ++i) {
    const Index::Division parts = rest.divide(pass_.loops[i].length);
    line.indices.push_back(parts.remainder);
    rest = parts.quotient;
  }
  return line;
}

Line Emitter::line(const Index& number, bool clamps) {
  const auto isLength = [](PassNumber open) { return open.what == PassNumber::What::Length; };
  const bool isOpen = std::any_of(pass_.open.begin(), pass_.open.end(), isLength);
  if (isOpen || movesLastTileBack()) {
    Line line = isOpen ? lineOfOpenLoops(number, clamps) : lineOfWholeTiles(number);
    place(line);
    return line;
  }
  const std::vector<Axis> loops = scheduledLoops(pass_, tiling_);
  if (loops.empty()) return {};
  const std::size_t inner = pass_.innerLoops().size();
  // The outermost length stays out of the source, so that one kernel serves every batch count.
  // But butterflies that move vectors of lines themselves are faster if they know that all exist.
  const bool movesColumns =
      loops.size() == 1 && lanes() > 1 && !(tiling_.stagedLoad && tiling_.stagedStore);
  const std::size_t fixed = loops.size() - (loops.back().isPartOfLine() || movesColumns ? 0 : 1);
  const Count fixedLines = elementCount(std::span(loops).first(std::min(inner, fixed)));
  Line line{.loops = pass_.loops};
  Index rest = tile_ * tiling_.lines + number;
  if (fixedLines % tiling_.lines != 0) {
    const Index count =
        pass_.blockLoops > 0
            ? fixedLines
            : Index::computed(source(), splice("(clfft_index)", use(CountRole::Lines)));
    line.exists = less(rest, count);
    if (clamps) rest = minimum(rest, count - 1, source());
  }

  for (std::size_t i = 0; i < loops.size(); ++i) {
    if (i == inner) rest = block_;
    Index index = rest;
    if (i < fixed) {
      const Index::Division parts = rest.divide(loops[i].length);
      index = parts.remainder;
      rest = parts.quotient;
      line.exists = line.exists && less(index, pass_.loops[i].length);
      if (clamps) index = minimum(index, pass_.loops[i].length - 1, source());
    }
    line.indices.push_back(index);
  }
  place(line);
  return line;
}

Task Emitter::task(const Phase& phase, const Coordinates& at, bool clamps) {
  Task task{.at = at, .clamped = clamps};
  for (Count lane = 0; lane < lanes(); ++lane) {
    task.lines.push_back(line(at.back() * lanes() + lane, clamps));
  }
  task.elements = inputsOf(phase, at);
  return task;
}

Index Emitter::withinTile(const Coordinates& at, PassNumber::What stride) const {
  Index sum;
  for (std::size_t axis = 0; axis < pass_.tile.size(); ++axis) {
    sum = sum + at[axis] * number({stride, axis});
  }
  return sum;
}

Index Emitter::position(const Coordinates& at, const Line& line, std::size_t along,
                        Count spread) const {
  Index sum = line.position(along);
  for (std::size_t i = 0; i < pass_.tile.size(); ++i) {
    if (pass_.tile[i].movesAlong(along)) sum = sum + at[i] * (pass_.tile[i].position * spread);
  }
  return sum;
}

Index Emitter::mapIndex(const IndexMap& map, const Coordinates& at, const Line& line) const {
  return position(at, line, map.along, map.spread) * map.period + line.sum(&Axis::residue);
}

}  // namespace clfft
