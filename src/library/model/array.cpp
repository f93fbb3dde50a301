#include "model/array.hpp"

namespace clfft {

std::vector<Axis> Array::axes() const {
  std::vector<Axis> all;
  for (const auto& [length, stride] : shape) all.push_back({length, stride, stride});
  return all;
}

Count Array::bytes(Precision precision) const {
  return saturatingProduct(
      extent(axes(), Side::In),
      scalarsPerStride(view.format.layout) * scalarBytes(view.format.encoding, precision));
}

Shape packedShape(std::span<const Count> lengths) {
  Shape shape;
  Count stride = 1;
  for (const Count length : lengths) {
    shape.push_back({length, stride});
    stride = saturatingProduct(stride, length);
  }
  return shape;
}

}  // namespace clfft
