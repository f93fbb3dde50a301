#include "plan/subproblem.hpp"

#include <algorithm>
#include <numeric>

namespace clfft {

WorkArray layOutScratch(std::span<const Axis> axes, Side side, Count start, Pitch pitch,
                        Layout layout) {
  std::vector<std::size_t> order(axes.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(axes[a].spacing(side), a) < std::pair(axes[b].spacing(side), b);
  });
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

std::vector<Axis> allAxes(const Subproblem& sub) {
  std::vector<Axis> axes = sub.axes;
  axes.insert(axes.end(), sub.loops.begin(), sub.loops.end());
  return axes;
}

std::vector<Axis> complexAxes(const Subproblem& sub) {
  std::vector<Axis> axes = allAxes(sub);
  if (sub.kind != Kind::Complex) {
    Axis& real = axes[sub.kind == Kind::RealToComplex ? 0 : sub.axes.size() - 1];
    real.length = hermitianLength(real.length);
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

void setMaps(Subproblem& sub, const Segments& input, const Segments& output) {
  Axis& axis = sub.axes.front();
  if (input.empty() && output.empty()) return;
  const Count ordinal = std::exchange(axis.ordinal, 0);
  if (!input.empty()) sub.source.map = {.segments = input, .stride = axis.in, .ordinal = ordinal};
  if (!output.empty()) sub.sink.map = {.segments = output, .stride = axis.out, .ordinal = ordinal};
  axis.position = 1;
}

void addWeights(Subproblem& sub, const Dimension& axis) {
  if (axis.inWeights) sub.source.steps.emplace_back(Weigh{Side::In, *axis.inWeights});
  if (axis.outWeights)
    sub.sink.steps.emplace(sub.sink.steps.begin(), Weigh{Side::Out, *axis.outWeights});
}

void adopt(Subproblem& sub, const Dimension& axis) {
  addWeights(sub, axis);
  const auto segmentsOf = [&](Side side, const Endpoint& endpoint, Kind halving) {
    if (!axis.segments(side).empty() || !endpoint.needsPositions()) return axis.segments(side);
    return prefix(axis.stored(side, sub.kind == halving && !sub.returns()).length);
  };
  setMaps(sub, segmentsOf(Side::In, sub.source, Kind::ComplexToReal),
          segmentsOf(Side::Out, sub.sink, Kind::RealToComplex));
}

}  // namespace clfft
