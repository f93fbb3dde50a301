#include "model/formula.hpp"

#include <algorithm>
#include <functional>

namespace clfft {

bool FormulaArray::isPlain() const {
  return std::all_of(subscripts.begin(), subscripts.end(), std::mem_fn(&Subscript::isPlain));
}

Array FormulaArray::inMemory() const {
  Array array{{.buffer = buffer, .format = {layout, encoding}}};
  for (const Subscript& subscript : subscripts) array.shape.push_back(subscript.extent);
  return array;
}

Count Formula::stepOf(const Share& share) const {
  return saturatingProduct(share.factor, share.size ? lengths[*share.size] : 1);
}

Count Formula::reachOf(const Subscript& subscript) const {
  Count reach = 1;
  for (const Share& share : subscript.shares)
    reach = saturatingSum(reach, saturatingProduct(lengths[share.axis] - 1, stepOf(share)));
  return reach;
}

std::vector<Count> Formula::stridesOf(const FormulaArray& array) const {
  std::vector<Count> strides(lengths.size());
  for (const auto& [shares, extent] : array.subscripts) {
    for (const Share& share : shares)
      strides[share.axis] = lengths[share.axis] > 1 ? stepOf(share) * extent.stride : 0;
  }
  return strides;
}

std::vector<Frames> Formula::framesOf(const FormulaArray& output) const {
  std::vector<Frames> all;
  for (const Subscript& subscript : output.subscripts) {
    if (subscript.shares.size() < 2) continue;
    Share frame = subscript.shares.front();
    Share within = subscript.shares.back();
    if (stepOf(frame) < stepOf(within)) std::swap(frame, within);
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): factors and sizes are at least 1
    const Count depth = std::min((lengths[within.axis] - 1) * stepOf(within) / stepOf(frame) + 1,
                                 lengths[frame.axis]);
    const Count hop = stepOf(frame) % stepOf(within) == 0 ? stepOf(frame) / stepOf(within) : 0;
    if (depth > 1) all.push_back({frame.axis, within.axis, depth, hop});
  }
  return all;
}

Count Formula::lengthOf(const AxisTransform& transform) const {
  if (transform.size) return saturatingProduct(transform.sizeFactor, lengths[*transform.size]);
  const Count samples = lengths[transform.samples()];
  return samples == 0 && transform.kind == Kind::Complex ? lengths[transform.bins()] : samples;
}

Segments Formula::storedPart(const AxisTransform& transform, Side side) const {
  const Count length = lengthOf(transform);
  const Count stored = lengths[transform.axis(side)];
  const bool holdsBins = side != transform.sideOfSamples();
  const bool isHalved = holdsBins && transform.kind != Kind::Complex;
  if (stored == (isHalved ? hermitianLength(length) : length)) return {};
  const Count negative = holdsBins && !isHalved && !transform.isCosine() ? stored / 2 : 0;
  Segments segments = prefix(stored - negative);
  if (negative > 0) segments.push_back({length - negative, length, stored - negative});
  return segments;
}

Count Formula::points() const {
  Count most = 1;
  for (const FormulaNode& node : nodes) {
    const bool transforms = node.term.op == Operator::Transform;
    Count points = 1;
    for (const AxisId axis : node.axes) {
      points = saturatingProduct(points, transforms && axis == node.transform.to
                                             ? lengthOf(node.transform)
                                             : lengths[axis]);
    }
    most = std::max(most, points);
  }
  return most;
}

}  // namespace clfft
