#include "model/problem.hpp"

#include <algorithm>

namespace clfft {

std::vector<Axis> storedAxes(const Problem& problem, Side side) {
  std::vector<Axis> axes = problem.axes;
  if (problem.isReal() && problem.storage(side) != Storage::Real) {
    axes.front().length = hermitianLength(axes.front().length);
  }
  axes.insert(axes.end(), problem.loops.begin(), problem.loops.end());
  return axes;
}

Count elementCount(std::span<const Axis> axes) {
  Count count = 1;
  for (const Axis& axis : axes) count = saturatingProduct(count, axis.length);
  return count;
}

Count extent(std::span<const Axis> axes, Side side) {
  Count end = 1;
  for (const Axis& axis : axes) {
    end = saturatingSum(end, saturatingProduct(axis.length - 1, axis.stride(side)));
  }
  return end;
}

Count bufferBytes(const Problem& problem, Side side) {
  return saturatingProduct(
      extent(storedAxes(problem, side), side),
      scalarsPerStride(problem.storage(side)) * scalarBytes(problem.precision));
}

bool isNested(std::span<const Axis> axes, Side side, Count blockSize) {
  std::vector<Axis> sorted(axes.begin(), axes.end());
  std::sort(sorted.begin(), sorted.end(),
            [&](const Axis& a, const Axis& b) { return a.stride(side) < b.stride(side); });
  Count covered = blockSize;
  for (const Axis& axis : sorted) {
    if (axis.length > 1 && axis.stride(side) < covered) return false;
    covered += (axis.length - 1) * axis.stride(side);
  }
  return true;
}

}  // namespace clfft
