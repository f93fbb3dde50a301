#include "plan/subproblem.hpp"

#include <algorithm>

namespace clfft {

namespace {

/// The usual paddings, to twice the length and to three halves of it, stay constant: their zeros
/// spare whole parts of the butterflies.
bool isWorthOpening(const Segments& segments, Count length) {
  const Count stored = segments.front().end;
  return segments == prefix(stored) && 2 * stored != length && 3 * stored != 2 * length;
}

}  // namespace

WorkArray layOutScratch(std::span<const Axis> axes, Side side, Count start, Pitch pitch,
                        Layout layout) {
  const std::vector<std::size_t> order = orderOfSpacing(axes, side);
  WorkArray array{.endpoint = {{.buffer = Buffer::Scratch,
                                .offset = roundUp(start, kScratchAlignment),
                                .format = {layout}}},
                  .strides = std::vector<Count>(axes.size())};
  Count size = 1;
  for (const std::size_t i : order) {
    array.strides[i] = size;
    size *= axes[i].length;
    if (pitch == Pitch::Aligned && i == order.front() && size > 32)
      size = roundUp(size, size > 128 ? 16 : 4);
  }
  array.scratchEnd = array.endpoint.offset + scalarsPerStride(layout) * size;
  return array;
}

WorkArray reuse(const Endpoint& endpoint, std::span<const Axis> axes, Side side) {
  WorkArray array{endpoint.withoutSteps()};
  for (const Axis& axis : axes) array.strides.push_back(axis.stride(side));
  return array;
}

WorkArray samplesAsBins(const Endpoint& samples, std::span<const Axis> axes) {
  WorkArray array = reuse(samples, axes, Side::Out);
  array.endpoint.format.layout = Layout::Interleaved;
  for (Count& stride : array.strides) stride = stride == 1 ? 1 : stride / 2;
  return array;
}

std::vector<Axis> allAxes(const Subproblem& sub) {
  std::vector<Axis> axes = sub.axes;
  axes.insert(axes.end(), sub.loops.begin(), sub.loops.end());
  return axes;
}

std::vector<Axis> complexAxes(const Subproblem& sub) {
  std::vector<Axis> axes = allAxes(sub);
  if (sub.kind != Kind::Complex) {
    Axis& real = axes[sub.kind == Kind::RealToComplex ? 0 : sub.axes.size() - 1];
    real.length = sub.isPacked ? real.length / 2 : hermitianLength(real.length);
  }
  return axes;
}

std::pair<Subproblem, Subproblem> cutAt(const Subproblem& sub, const WorkArray& array) {
  Subproblem first = sub;
  Subproblem second = sub;
  first.sink = second.source = array.endpoint;
  first.scratchStart = second.scratchStart = array.scratchEnd;
  auto stride = array.strides.begin();
  for (const auto list : {&Subproblem::axes, &Subproblem::loops}) {
    for (std::size_t i = 0; i < (sub.*list).size(); ++i) {
      (first.*list)[i].out = (second.*list)[i].in = *stride++;
    }
  }
  return {first, second};
}

bool Endpoint::goesByPlace(std::size_t axes) const {
  for (std::size_t along = 0; along < axes; ++along) {
    const auto needs = [&](const Step& step) { return needsPositions(step, along); };
    if (std::any_of(steps.begin(), steps.end(), needs)) return true;
  }
  return !maps.empty();
}

void number(Subproblem& sub, std::size_t along) {
  Axis& axis = sub.axes[along];
  axis.position = 1;
  axis.along = along;
  const Count ordinal = std::exchange(axis.ordinal, 0);
  for (Endpoint* end : {&sub.source, &sub.sink}) {
    for (Step& step : end->steps) {
      auto* call = std::get_if<Call>(&step);
      if (call != nullptr && call->ordinals.size() == along) call->ordinals.push_back(ordinal);
    }
  }
}

void adopt(Subproblem& sub, std::size_t along, const Dimension& axis) {
  number(sub, along);
  const Axis& own = sub.axes[along];
  for (const Side side : {Side::In, Side::Out}) {
    if (axis.segments(side).empty()) continue;
    IndexMap map{axis.segments(side), own.stride(side), along};
    if (axis.opensBounds && isWorthOpening(map.segments, own.length)) map.bound = own.length;
    (side == Side::In ? sub.source : sub.sink).maps.push_back(std::move(map));
  }
  if (axis.inWeights) sub.source.steps.emplace_back(Weigh{Side::In, *axis.inWeights, along});
  if (axis.outWeights)
    sub.sink.steps.emplace(sub.sink.steps.begin(), Weigh{Side::Out, *axis.outWeights, along});
}

}  // namespace clfft
