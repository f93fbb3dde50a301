#include "plan/subproblem.hpp"

#include <algorithm>
#include <numeric>

namespace clfft {

WorkArray layOutScratch(std::span<const Axis> axes, Side side, Count start, Pitch pitch,
                        Storage storage) {
  std::vector<std::size_t> order(axes.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::pair(axes[a].spacing(side), a) < std::pair(axes[b].spacing(side), b);
  });
  constexpr Count kAlignment = 32;
  WorkArray array{.endpoint = {{.buffer = Buffer::Scratch,
                                .offset = roundUp(start, kAlignment),
                                .format = {storage}}},
                  .strides = std::vector<Count>(axes.size())};
  Count size = 1;
  for (const std::size_t i : order) {
    array.strides[i] = size;
    size *= axes[i].length;
    if (pitch == Pitch::Aligned && i == order.front() && size > 32)
      size = roundUp(size, size > 128 ? 16 : 4);
  }
  array.scratchEnd = array.endpoint.offset + scalarsPerStride(storage) * size;
  return array;
}

WorkArray reuse(const Endpoint& endpoint, std::span<const Axis> axes, Side side) {
  WorkArray array{endpoint.withoutSteps()};
  for (const Axis& axis : axes) array.strides.push_back(axis.stride(side));
  return array;
}

Endpoint endpointOf(const Problem& problem, Side side) {
  // In place, a spectrum starts wherever its samples do.
  const bool sharesRealStart =
      problem.kind() != Kind::Complex &&
      (problem.overlap == Overlap::SameStart || problem.spectrumMayStartOdd);
  const std::optional<Callback>& callback = problem.callback(side);
  // An indexed post-callback may read what the output held before the run.
  const bool writeOnly = side == Side::Out && (problem.writeOnlyOutput || isIndexed(callback));
  Endpoint endpoint{{.buffer = side == Side::In ? Buffer::Input : Buffer::Output,
                     .format = {.storage = problem.storage(side),
                                .encoding = problem.encoding(side),
                                .callback = isIndexed(callback) ? std::nullopt : callback},
                     .writeOnly = writeOnly,
                     .mayStartOdd = problem.storage(side) == Storage::Real || sharesRealStart}};

  // Passes only transform forward, so a backward transform is conjugated at both ends. Cosines
  // have no direction, so a mixed problem does that around its Fourier axes alone.
  const Dimension& axis = problem.axes.front();
  const bool isFourier = axis.basis == Basis::Fourier && !problem.isMixed();
  const bool eitherDirection = isFourier && problem.kind() == Kind::Complex;
  std::vector<Step>& steps = endpoint.steps;
  if (side == Side::In) {
    if (callback && callback->isIndexed) steps.emplace_back(Call{side, *callback});
    if (eitherDirection) steps.emplace_back(Orient{});
    if (isFourier && problem.kind() == Kind::ComplexToReal && !problem.conjugatesBins)
      steps.emplace_back(Conjugate{});
    return endpoint;
  }
  if ((axis.isFiltered() || problem.conjugatesBins) && problem.output != Storage::Real)
    steps.emplace_back(Conjugate{});
  steps.emplace_back(Scale{.orient = eitherDirection || problem.storesWholeSpectrum});
  if (problem.form != ResultForm::Plain) {
    steps.emplace_back(Magnitude{.squared = problem.form == ResultForm::Power,
                                 .ofParts = problem.output == Storage::Real});
  }
  if (callback && callback->isIndexed) steps.emplace_back(Call{side, *callback});
  return endpoint;
}

std::vector<Axis> allAxes(const Subproblem& sub) {
  std::vector<Axis> axes = sub.axes;
  axes.insert(axes.end(), sub.loops.begin(), sub.loops.end());
  return axes;
}

std::vector<Axis> complexAxes(const Subproblem& sub) {
  std::vector<Axis> axes = allAxes(sub);
  if (sub.kind != Kind::Complex) {
    Axis& real = axes[sub.kind == Kind::RealToComplex ? 0 : sub.axes.size() - 1];
    real.length = hermitianLength(real.length);
  }
  return axes;
}

std::pair<Subproblem, Subproblem> cutAt(const Subproblem& sub, const WorkArray& array) {
  Subproblem first = sub;
  Subproblem second = sub;
  first.sink = second.source = array.endpoint;
  first.scratchStart = second.scratchStart = array.scratchEnd;
  auto stride = array.strides.begin();
  for (const auto list : {&Subproblem::axes, &Subproblem::loops}) {
    for (std::size_t i = 0; i < (sub.*list).size(); ++i) {
      (first.*list)[i].out = (second.*list)[i].in = *stride++;
    }
  }
  return {first, second};
}

void setMaps(Subproblem& sub, const Segments& input, const Segments& output) {
  Axis& axis = sub.axes.front();
  if (input.empty() && output.empty()) return;
  const Count ordinal = std::exchange(axis.ordinal, 0);
  if (!input.empty()) sub.source.map = {.segments = input, .stride = axis.in, .ordinal = ordinal};
  if (!output.empty()) sub.sink.map = {.segments = output, .stride = axis.out, .ordinal = ordinal};
  axis.position = 1;
}

void addWeights(Subproblem& sub, const Dimension& axis) {
  if (axis.inWeights) sub.source.steps.emplace_back(Weigh{Side::In, *axis.inWeights});
  if (axis.outWeights)
    sub.sink.steps.emplace(sub.sink.steps.begin(), Weigh{Side::Out, *axis.outWeights});
}

void adopt(Subproblem& sub, const Dimension& axis) {
  addWeights(sub, axis);
  const auto segmentsOf = [&](Side side, const Endpoint& endpoint, Kind halving) {
    if (!axis.segments(side).empty() || !endpoint.needsPositions()) return axis.segments(side);
    return prefix(axis.stored(side, sub.kind == halving && !sub.filter).length);
  };
  setMaps(sub, segmentsOf(Side::In, sub.source, Kind::ComplexToReal),
          segmentsOf(Side::Out, sub.sink, Kind::RealToComplex));
}

}  // namespace clfft
