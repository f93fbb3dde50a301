#include "plan/rules/filter_spectrum.hpp"

#include <algorithm>

#include "model/access.hpp"

namespace clfft {

Along Filtering::padded(std::size_t axis) const {
  Along own = node.axes[axis];
  const Count length = spectrum.cycles[axis].length;
  for (Segments* segments : {&own.input, &own.output}) {
    if (segments->empty()) *segments = prefix(own.length);
    if (*segments == prefix(length)) segments->clear();
  }
  own.length = length;
  own.basis = Basis::Fourier;
  return own;
}

Transform Filtering::transform(Side side, std::span<const std::size_t> axes) const {
  Transform each;
  for (const std::size_t axis : axes)
    each.axes.push_back({oneSided(padded(axis), side), node.axes[axis].index});
  if (side == Side::Out) std::reverse(each.axes.begin(), each.axes.end());
  if (isReal() && axes.front() == 0)
    each.kind = side == Side::In ? Kind::RealToComplex : Kind::ComplexToReal;
  return each;
}

// The indices go in the order of the data's, so that both are read alike.
FilterSpectrum layOutSpectrum(const Job& job, const Convolution& node,
                              std::vector<CyclicFilter> cycles, bool isHalved) {
  std::vector<Axis> bins(job.from.shape.size());
  for (std::size_t i = 0; i < cycles.size(); ++i) {
    const std::size_t index = node.axes[i].index;
    const Count length = cycles[i].length;
    bins[index] = {isHalved && i == 0 ? hermitianLength(length) : length, job.loop(index).in};
  }
  for (const std::size_t index : node.filterIndices)
    bins[index] = {job.loop(index).length, loopSpacing(job.loop(index).in)};
  const bool real = job.from.view.format.layout == Layout::Real;
  Shape shape = temporary(bins, Side::In, real ? Pitch::Aligned : Pitch::Packed).shape;
  for (Extent& extent : shape) {
    if (extent.length == 1) extent.stride = 0;
  }
  return {.cycles = std::move(cycles), .shape = shape, .isHalved = isHalved};
}

}  // namespace clfft
