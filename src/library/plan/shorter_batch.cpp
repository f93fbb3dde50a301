#include "plan/shorter_batch.hpp"

#include <algorithm>

namespace clfft {
namespace {

/// The first batch index, which is the one that may be shorter.
Extent batchIn(const Program& program, Side side) {
  return program.array(side).shape.at(batchIndices(program).at(0));
}

/// Scratch keeps the order of the caller's strides, so then the batch is outermost there too.
bool isOutermost(const Program& program, Side side) {
  const Shape& shape = program.array(side).shape;
  const Extent& batch = shape.at(batchIndices(program).at(0));
  return std::all_of(shape.begin(), shape.end(), [&](const Extent& other) {
    return &other == &batch || other.length == 1 || std::abs(other.stride) < std::abs(batch.stride);
  });
}

/// Whether the last loop spans the batch, alone or merged with faster loops.
bool endsWithBatch(const Pass& pass, const Program& program, Count items) {
  if (pass.loops.empty() || pass.isLaterSlice) return false;
  const Axis& last = pass.loops.back();
  if (last.isTransformed()) return false;
  for (const Side side : {Side::In, Side::Out}) {
    const View& view = pass.view(side);
    if (view.buffer == Buffer::Scratch) continue;
    const Side own = view.buffer == Buffer::Input ? Side::In : Side::Out;
    const Count item =
        batchIn(program, own).stride * scalarsPerStride(program.array(own).view.format.layout);
    if (last.length * last.stride(side) * scalarsPerStride(view.format.layout) != items * item)
      return false;
  }
  return true;
}

}  // namespace

Request withLongerBatch(Request request) {
  const std::size_t index = batchIndices(request.program).at(0);
  for (const ArrayId id : {Program::kInput, Program::kOutput})
    request.program.arrays[id].shape[index].length = request.demands.longerBatch.value();
  request.demands.longerBatch.reset();
  return request;
}

std::optional<Choice> shortened(Choice longer, const Request& shorter) {
  const Program& program = shorter.program;
  const Count items = shorter.demands.longerBatch.value();
  if (!isOutermost(program, Side::In) || !isOutermost(program, Side::Out)) return std::nullopt;
  for (LaunchPlan& launch : longer.launches.plans) {
    for (auto& [pass, schedule] : launch.passes) {
      if (!endsWithBatch(pass, program, items) || (launch.isFused() && pass.blockLoops == 0))
        return std::nullopt;
      // A block may hold several items, and then the shorter batch must fill its blocks.
      Count& length = pass.loops.back().length;
      length *= batchIn(program, Side::Out).length;
      if (length % items != 0) return std::nullopt;
      length /= items;
    }
  }
  return longer;
}

}  // namespace clfft
