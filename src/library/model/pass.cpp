#include "model/pass.hpp"

namespace clfft {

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
