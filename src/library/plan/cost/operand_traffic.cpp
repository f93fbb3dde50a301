#include "plan/cost/operand_traffic.hpp"

#include <algorithm>

namespace clfft {

OperandTraffic::OperandTraffic(const Pass& pass) {
  for (const Step& step : pass.steps) {
    const auto* evaluate = std::get_if<Evaluate>(&step);
    for (std::size_t i = 0; evaluate != nullptr && i < evaluate->operands.size(); ++i)
      add(pass, *evaluate, i);
  }
  if (linesShareOperands(pass)) findRepeats(*findStep<Evaluate>(pass.steps), pass.loops.front());
}

void OperandTraffic::findRepeats(const Evaluate& step, const Axis& lines) {
  for (const Term& term : step.terms) {
    if (term.op != Operator::Load) continue;
    const Count stride = step.operands[term.id].strides[lines.counted] * lines.ordinal;
    Count& own = ownLinesOfLoads_.emplace_back(stride == 0 ? 1 : kUnbounded);
    for (const Term& other : step.terms) {
      if (stride == 0 || other.op != Operator::Load || other.id != term.id) continue;
      const Count ahead = other.number - term.number;
      if (ahead % stride == 0 && ahead / stride > 0) own = std::min(own, ahead / stride);
    }
  }
}

Count OperandTraffic::loadsSpared(Count lines) const {
  Count spared = 0;
  for (const Count own : ownLinesOfLoads_) spared += lines - std::min(own, lines);
  return spared;
}

void OperandTraffic::add(const Pass& pass, const Evaluate& step, std::size_t operand) {
  const Operand& array = step.operands[operand];
  const auto strideAlong = [&](const Axis& loop) {
    return std::abs(array.strides[loop.counted] * loop.ordinal);
  };
  if (std::none_of(pass.loops.begin(), pass.loops.end(), strideAlong)) return;

  const Count elementBytes =
      scalarBytes(array.encoding, pass.precision) * scalarsPerStride(array.layout);
  const bool variesInTile =
      (step.lineAxis ? array.strides[*step.lineAxis] : strideAlong(pass.tile.front())) != 0;
  const Count rowBytes = elementBytes * (variesInTile ? pass.tile.front().length : 1);
  const Count lineStride = strideAlong(pass.loops.front());
  std::vector<Count> shifts;
  for (const Term& term : step.terms) {
    if (term.hasOperand() && term.id == operand) shifts.push_back(term.number);
  }
  for (const Count shift : shifts) {
    Row& row = rows_.emplace_back(Row{rowBytes, lineStride == 0 ? 1 : kUnbounded});
    for (const Count other : shifts) {
      if (lineStride > 0 && other > shift && (other - shift) % lineStride == 0)
        row.ownLines = std::min(row.ownLines, (other - shift) / lineStride);
    }
  }
  if (array.buffer == pass.source.buffer && array.buffer != Buffer::Scratch) return;
  memoryBytes_ +=
      std::min(array.extent * elementBytes, std::ssize(shifts) * rowBytes * pass.lineCount());
}

Count OperandTraffic::bytesOfTile(Count lines) const {
  Count bytes = 0;
  for (const Row& row : rows_) bytes += row.bytes * std::min(row.ownLines, lines);
  return bytes;
}

}  // namespace clfft
