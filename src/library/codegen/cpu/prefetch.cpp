#include "codegen/cpu/prefetch.hpp"

#include <algorithm>
#include <numeric>

#include "codegen/memory/elements.hpp"

namespace clfft {
namespace {

constexpr Count kMostLinesAtOnce = 128;

}  // namespace

Prefetch::Prefetch(Emitter& emitter, Side side) : source_(emitter.source()) {
  const View& view = emitter.pass().view(side);
  const Access& access = emitter.access(side);
  if (!access.isDirect()) return;

  std::vector<Axis> axes = access.box;
  axes.push_back({emitter.tiling().lines, access.lineStride, access.lineStride});

  // Dimensions belong to the run for as long as they skip no whole cache line.
  const Count lineScalars = kCpuCacheLineBytes / access.scalarBytes;
  Count run = view.hasAdjacentParts() ? 2 : 1;
  box_ = {1};
  strides_ = {lineScalars};
  for (const std::size_t dimension : access.order) {
    const Axis& axis = axes[dimension];
    if (axis.length == 1) continue;
    const Count stride = axis.stride(side) * scalarsPerStride(view.format.storage);
    if (box_.size() == 1 && stride >= 0 && stride < run + lineScalars) {
      run += (axis.length - 1) * stride;
    } else {
      box_.push_back(axis.length);
      strides_.push_back(stride);
    }
  }

  const Line first = emitter.line(0);
  starts_ = addressesAt(emitter, side, side == Side::In ? first.in : first.out, Part::Re);
  starts_.resize(bufferCount(view.format.storage));
  const auto keepsAlignment = [&](Count stride) { return stride % lineScalars == 0; };
  const bool aligned = starts_.front().offset.isMultipleOf(lineScalars) &&
                       std::all_of(strides_.begin(), strides_.end(), keepsAlignment);
  box_.front() = ceilDiv(run, lineScalars) + (aligned ? 0 : 1);
}

void Prefetch::emitShare(const Index& number, Count shares) const {
  const Count lines = product(box_);
  const Count each = ceilDiv(lines, shares);
  if (starts_.empty() || each > kMostLinesAtOnce) return;
  std::vector<std::size_t> order(box_.size());
  std::iota(order.begin(), order.end(), 0);
  const Index first = minimum(number * each, lines - each, source_);
  for (Count i = 0; i < each; ++i) {
    const Coordinates at = unflatten(first + i, box_, order);
    const Index offset = std::inner_product(at.begin(), at.end(), strides_.begin(), Index());
    for (const Address& start : starts_) prefetch(source_, start + offset);
  }
}

}  // namespace clfft
