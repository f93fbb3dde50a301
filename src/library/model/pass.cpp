#include "model/pass.hpp"

namespace clfft {

std::optional<Count> Pass::turnShift() const {
  if (!takesTurns || blockLoops != 1) return std::nullopt;
  const Count stride = loops.back().out;
  if (stride == 0) return 0;
  const Count spacing = tile.front().out;
  if (!sink.maps.empty() || spacing == 0 || stride % spacing != 0 || stride / spacing < 0)
    return std::nullopt;
  return stride / spacing;
}

Extents tileExtents(const Pass& pass, Side side) {
  Extents extents;
  for (const Axis& axis : pass.tile) extents.push_back(axis.length);
  if (side == Side::Out) {
    for (const Step& step : pass.steps) advance(extents, step);
  }
  return extents;
}

std::vector<Axis> tileAxes(const Pass& pass, Side side) {
  std::vector<Axis> axes = pass.tile;
  const Extents extents = tileExtents(pass, side);
  for (std::size_t i = 0; i < axes.size(); ++i) axes[i].length = extents[i];
  return axes;
}

const UserCode* userCodeOf(const Pass& pass, Side side) {
  if (const auto& callback = pass.view(side).format.accessor) return &*callback;
  for (const Step& step : pass.steps) {
    const auto* call = std::get_if<Call>(&step);
    if (call != nullptr && call->side == side) return &call->function;
  }
  return nullptr;
}

bool changesStoredValues(const Pass& pass, Side side) {
  return std::any_of(pass.steps.begin(), pass.steps.end(), [&](const Step& step) {
    const auto* call = std::get_if<Call>(&step);
    const auto* evaluate = std::get_if<Evaluate>(&step);
    return (call != nullptr && call->side == side) ||
           (evaluate != nullptr && evaluate->side == side);
  });
}

std::vector<Operand> operandsOf(const Pass& pass) {
  std::vector<Operand> operands;
  for (const Step& step : pass.steps) {
    if (const auto* evaluate = std::get_if<Evaluate>(&step))
      operands.insert(operands.end(), evaluate->operands.begin(), evaluate->operands.end());
  }
  return operands;
}

bool endsInLongArithmetic(const Pass& pass) {
  const auto* step = pass.steps.empty() ? nullptr : std::get_if<Evaluate>(&pass.steps.back());
  return step != nullptr && std::any_of(step->terms.begin(), step->terms.end(),
                                        [](const Term& term) { return term.op == Operator::Cis; });
}

bool storesOperands(const Pass& pass) {
  const auto* step = findStep<Evaluate>(pass.steps);
  return step != nullptr && step->stores();
}

bool linesShareOperands(const Pass& pass) {
  const auto* step = findStep<Evaluate>(pass.steps);
  if (step == nullptr || step->side != Side::In || pass.innerLoops().empty()) return false;
  const Axis& loop = pass.loops.front();
  return std::any_of(step->terms.begin(), step->terms.end(), [&](const Term& term) {
    if (term.op != Operator::Load || term.number == 0) return false;
    const Count stride = step->operands[term.id].strides[loop.counted] * loop.ordinal;
    return stride != 0 && term.number % stride == 0;
  });
}

void clearEvaluateOffsets(Pass& pass) {
  for (Step& step : pass.steps) {
    auto* evaluate = std::get_if<Evaluate>(&step);
    if (evaluate == nullptr) continue;
    std::fill(evaluate->firsts.begin(), evaluate->firsts.end(), 0);
    for (Operand& operand : evaluate->operands) operand.offset = 0;
  }
}

bool reverses(const Pass& pass, Side side) {
  const auto isNegative = [&](const Axis& axis) { return axis.stride(side) < 0; };
  return std::any_of(pass.tile.begin(), pass.tile.end(), isNegative) ||
         std::any_of(pass.loops.begin(), pass.loops.end(), isNegative);
}

Count callbackLocalStart(const Pass& pass, Side side) {
  const auto& pre = pass.source.format.accessor;
  return side == Side::Out && pre ? roundUp(pre->localBytes, kCallbackAlignment) : 0;
}

Count callbackLocalBytes(const Pass& pass) {
  Count end = 0;
  for (const Side side : {Side::In, Side::Out}) {
    const auto& callback = pass.view(side).format.accessor;
    if (callback && callback->localBytes > 0)
      end = callbackLocalStart(pass, side) + callback->localBytes;
  }
  return roundUp(end, 16);
}

}  // namespace clfft
