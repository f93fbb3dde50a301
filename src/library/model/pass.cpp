#include "model/pass.hpp"

#include <algorithm>
#include <numeric>

namespace clfft {

void advance(Extents& extents, const Step& step) {
  if (const auto* dft = std::get_if<Dft>(&step)) extents[dft->axis] = dft->length;
  if (const auto* crop = std::get_if<Crop>(&step)) extents[crop->axis] = crop->length;
  if (const auto* mirror = std::get_if<Mirror>(&step)) {
    Count& length = extents[mirror->axis];
    if (mirror->form == Mirror::Form::Separate) length = hermitianLength(mirror->length);
    if (mirror->form == Mirror::Form::Combine) length = mirror->length / 2;
    if (mirror->form == Mirror::Form::Extend) length = mirror->length;
  }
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

std::vector<Count> dimensionStrides(const Pass& pass, Side side) {
  std::vector<Count> strides;
  for (const Axis& axis : pass.tile) strides.push_back(axis.stride(side));
  strides.push_back(pass.loops.empty() ? kUnbounded : pass.loops.front().stride(side));
  return strides;
}

std::vector<std::size_t> dimensionOrder(const Pass& pass, Side side) {
  const std::vector<Count> strides = dimensionStrides(pass, side);
  std::vector<std::size_t> order(strides.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(strides[a], a) < std::pair(strides[b], b);
  });
  return order;
}

Count trafficBytes(const Pass& pass, Side side) {
  const View& view = pass.view(side);
  Count elements = product(tileExtents(pass, side)) * pass.lineCount();
  if (view.limit) {
    Count positions = pass.tile.front().length;
    for (const Axis& loop : pass.loops) positions *= loop.position != 0 ? loop.length : 1;
    elements = elements / positions * *view.limit;
  }
  if (view.fold) {
    const Count visited =
        hermitianLength(view.fold->period) * view.fold->length / view.fold->period;
    elements = elements / visited * hermitianLength(view.fold->length);
  }
  const bool lacksImaginary = view.storage == Storage::Real && !view.pairStride;
  return elements * (lacksImaginary ? scalarBytes(pass.precision) : complexBytes(pass.precision));
}

Count callbackLocalBytes(const Pass& pass) {
  Count bytes = 0;
  for (const Side side : {Side::In, Side::Out}) {
    if (const auto& callback = pass.view(side).callback) bytes += callback->localBytes;
  }
  return roundUp(bytes, 16);
}

}  // namespace clfft
