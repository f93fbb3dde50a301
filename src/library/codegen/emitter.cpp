#include "codegen/emitter.hpp"

namespace clfft {

Emitter::Emitter(KernelScope& scope, std::size_t pass)
    : scope_(scope),
      passIndex_(pass),
      pass_(scope.pass(pass).pass),
      tiling_(tilingOf(scope.pass(pass).schedule)),
      lanes_(laneCount(scope.pass(pass).schedule)),
      in_(accessOf(pass_, Side::In)),
      out_(accessOf(pass_, Side::Out)) {}

std::vector<Code> Emitter::dataPointers(Side side) {
  std::vector<Code> pointers{splice(use(side == Side::In ? BufferRole::Source : BufferRole::Sink))};
  if (pass_.view(side).format.storage == Storage::Planar)
    pointers.push_back(
        splice(use(side == Side::In ? BufferRole::SourceImaginary : BufferRole::SinkImaginary)));
  return pointers;
}

Line Emitter::line(const Index& number, bool clamps) {
  const std::vector<Axis> loops = scheduledLoops(pass_, tiling_);
  if (loops.empty()) return {};
  const std::size_t inner = pass_.innerLoops().size();
  // The outermost length stays out of the source, so that one kernel serves every batch count.
  const std::size_t fixed = loops.size() - (loops.back().isPartOfLine() ? 0 : 1);
  const Count fixedLines = elementCount(std::span(loops).first(std::min(inner, fixed)));
  Line line;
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
    line.in = line.in + index * loops[i].in;
    line.out = line.out + index * loops[i].out;
    line.position = line.position + index * loops[i].position;
    line.column = line.column + index * loops[i].column;
    line.residue = line.residue + index * loops[i].residue;
    line.filter = line.filter + index * loops[i].filter;
    line.row = line.row + index * loops[i].row;
    line.ordinal = line.ordinal + index * loops[i].ordinal;
  }
  return line;
}

Task Emitter::task(const Phase& phase, const Coordinates& at, bool clamps) {
  Task task{.at = at, .clamped = clamps};
  for (Count lane = 0; lane < lanes_; ++lane) {
    task.lines.push_back(line(at.back() * lanes_ + lane, clamps));
  }
  task.elements = inputsOf(phase, at);
  return task;
}

Index Emitter::withinTile(const Coordinates& at, Count Axis::*weight) const {
  Index sum;
  for (std::size_t axis = 0; axis < pass_.tile.size(); ++axis) {
    sum = sum + at[axis] * (pass_.tile[axis].*weight);
  }
  return sum;
}

Index Emitter::mapIndex(Side side, const Coordinates& at, const Line& line) const {
  const IndexMap& map = pass_.view(side).map.value();
  return (line.position + withinTile(at, &Axis::position) * map.spread) * map.period + line.residue;
}

}  // namespace clfft
