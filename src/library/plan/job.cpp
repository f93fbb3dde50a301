#include "plan/job.hpp"

#include <algorithm>

namespace clfft {

Axis Job::loop(std::size_t index) const {
  return {.length = std::min(from.shape[index].length, to.shape[index].length),
          .in = from.shape[index].stride,
          .out = to.shape[index].stride,
          .filter = factor.empty() ? 0 : factor[index].stride,
          .ordinal = ordinals.empty() ? 0 : ordinals[index]};
}

Dimension Job::dimension(const Along& axis) const {
  Dimension own = static_cast<const Dimension&>(axis);
  static_cast<Axis&>(own) = loop(axis.index).timesWeights(1, axis.length);
  return own;
}

std::vector<Axis> Job::loopsBeside(std::span<const Along> axes) const {
  std::vector<Axis> loops;
  for (std::size_t index = 0; index < from.shape.size(); ++index) {
    const auto isOwn = [&](const Along& axis) { return axis.index == index; };
    if (loop(index).length > 1 && std::none_of(axes.begin(), axes.end(), isOwn))
      loops.push_back(loop(index));
  }
  return loops;
}

Subproblem Job::along(std::span<const Along> axes, Kind kind) const {
  Subproblem sub{.kind = kind,
                 .loops = loopsBeside(axes),
                 .source = endpoint(Side::In),
                 .sink = endpoint(Side::Out),
                 .scratchStart = scratchStart};
  for (const Along& axis : axes) sub.axes.push_back(loop(axis.index).timesWeights(1, axis.length));
  return sub;
}

Program Job::opening() const {
  Program program{.precision = precision, .arrays = {from, to}, .ordinals = ordinals};
  for (Array& placed : program.arrays) placed.isTemporary = false;
  program.append(Pointwise{before});
  return program;
}

Array temporary(std::vector<Axis> indices, Side side, Pitch pitch, Layout layout) {
  // So that the padding goes to a real row.
  for (Axis& index : indices) {
    if (index.length == 1) index.in = index.out = kUnbounded;
  }
  const WorkArray laidOut = layOutScratch(indices, side, 0, pitch, layout);
  Array array{.view = laidOut.endpoint.view(), .isTemporary = true};
  for (const Axis& index : indices)
    array.shape.push_back({index.length, laidOut.strides[array.shape.size()]});
  return array;
}

Count scratchEndOf(const Array& array) {
  if (array.view.buffer != Buffer::Scratch) return 0;
  Count size = 1;
  for (const auto& [length, stride] : array.shape)
    size = std::max(size, length > 1 ? length * stride : 1);
  return array.view.offset + scalarsPerStride(array.view.format.layout) * size;
}

}  // namespace clfft
