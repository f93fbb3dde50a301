#include "codegen/cpu/prefetch.hpp"

#include <algorithm>
#include <numeric>

#include "codegen/memory/elements.hpp"
#include "model/footprint.hpp"

namespace clfft {
namespace {

constexpr Count kMostLinesAtOnce = 128;

}  // namespace

Prefetch::Prefetch(Emitter& emitter, Side side, Extent extent) : source_(&emitter.source()) {
  const View& view = emitter.pass().view(side);
  const Access& access = emitter.access(side);
  const bool isIrregular = access.pattern == Pattern::Irregular;
  if (isIrregular && (extent == Extent::Tile || view.hasOpenMap())) return;

  // Each axis has its number in the pass as its `along`.
  std::vector<Axis> axes = access.box;
  if (extent == Extent::Block) {
    const std::span<const Axis> loops = emitter.pass().innerLoops();
    axes.insert(axes.end(), loops.begin(), loops.end());
  } else if (emitter.tiling().lines > 1) {
    axes.push_back({emitter.tiling().lines, access.lineStride, access.lineStride});
  }
  // A map that spans the tiles of a block still keeps within that block.
  if (isIrregular) axes = storedBox(view, side, axes);
  for (std::size_t i = 0; i < axes.size(); ++i) axes[i].along = i;
  std::stable_sort(axes.begin(), axes.end(),
                   [&](const Axis& a, const Axis& b) { return a.spacing(side) < b.spacing(side); });

  // Dimensions belong to the run for as long as they skip no whole cache line.
  const Count lineScalars = kCpuCacheLineBytes / access.scalarBytes;
  Count run = view.hasAdjacentParts() ? 2 : 1;
  box_ = {1};
  strides_ = {lineScalars};
  for (const Axis& axis : axes) {
    if (axis.length == 1) continue;
    const PassNumber number = PassNumber::stride(axis.along, side);
    const Index stride = (!isIrregular && emitter.pass().isOpen(number) ? emitter.number(number)
                                                                        : axis.stride(side)) *
                         scalarsPerStride(view.format.layout);
    const Count known = stride.constant().value_or(-1);
    if (box_.size() == 1 && known >= 0 && known < run + lineScalars) {
      run += (axis.length - 1) * known;
    } else {
      box_.push_back(axis.length);
      strides_.push_back(stride);
    }
  }

  // Most callbacks reach the elements where they would be without one.
  const Line first = emitter.line(0);
  starts_ = addressesAt(emitter, side, side == Side::In ? first.in : first.out, Part::Re);
  starts_.resize(bufferCount(view.format.layout));
  const auto keepsAlignment = [&](const Index& stride) { return stride.isMultipleOf(lineScalars); };
  const bool aligned = starts_.front().offset.isMultipleOf(lineScalars) &&
                       std::all_of(strides_.begin(), strides_.end(), keepsAlignment);
  box_.front() = ceilDiv(run, lineScalars) + (aligned ? 0 : 1);
}

Prefetch Prefetch::share(const Index& number, Count shares) const {
  Prefetch part = *this;
  part.number_ = number_ * shares + number;
  part.shares_ = shares_ * shares;
  return part;
}

void Prefetch::emit() const {
  if (starts_.empty()) return;
  // A piece is a run, or a part of one. Its lines take only one computation of an address.
  Extents pieces = box_;
  pieces.front() = std::clamp<Count>(shares_ / (product(box_) / box_.front()), 1, box_.front());
  const Count lines = ceilDiv(box_.front(), pieces.front());
  pieces.front() = ceilDiv(box_.front(), lines);
  const Count each = ceilDiv(product(pieces), shares_);
  if (each * lines > kMostLinesAtOnce) return;

  // number * pieces / shares, in fixed point so that it cannot overflow
  constexpr Count kOne = 256;
  const Index first = number_ * ceilDiv(kOne * product(pieces), shares_) / kOne;
  std::vector<std::size_t> order(box_.size());
  std::iota(order.begin(), order.end(), 0);
  for (Count i = 0; i < each; ++i) {
    Coordinates at = unflatten(first + i, pieces, order);
    at.front() = at.front() * lines;
    const Index offset = std::inner_product(at.begin(), at.end(), strides_.begin(), Index());
    for (Count line = 0; line < lines; ++line) {
      for (const Address& start : starts_)
        prefetch(*source_, start + (offset + strides_.front() * line));
    }
  }
}

}  // namespace clfft
