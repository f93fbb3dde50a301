#include "model/step.hpp"

#include "model/overloaded.hpp"

namespace clfft {
namespace {

Count extentAfter(const Mirror& mirror) {
  if (mirror.addsImages) return mirror.length;
  if (mirror.givesHalfSpectrum()) return hermitianLength(mirror.length);
  if (mirror.form == Mirror::Form::Combine) return mirror.length / 2;
  return mirror.length / mirror.period * hermitianLength(mirror.period);
}

}  // namespace

bool needsPositions(const Step& step, std::size_t along) {
  if (const auto* multiply = std::get_if<Multiply>(&step))
    return multiply->by != Multiply::By::Coordinate && along == 0;
  if (const auto* weigh = std::get_if<Weigh>(&step)) return weigh->along == along;
  if (const auto* evaluate = std::get_if<Evaluate>(&step)) return evaluate->lineAxis && along == 0;
  if (std::holds_alternative<TradeFirst>(step)) return along == 0;
  return std::holds_alternative<Call>(step);
}

void advance(Extents& extents, const Step& step) {
  std::visit(
      Overloaded{[&](const Dft& dft) { extents[dft.axis] = dft.extent(Side::Out); },
                 [&](const Mirror& mirror) { extents[mirror.axis] = extentAfter(mirror); },
                 [&](const SplitParts& split) { extents[split.axis] *= 2; },
                 [&](const JoinParts& join) { extents[join.axis] = join.length * join.inner; },
                 [&](const Permute& permute) { extents.front() = permute.extent(); },
                 [&](const Crop& crop) { extents[crop.axis] = crop.length; },
                 [&](const Evaluate& evaluate) {
                   if (evaluate.mixes())
                     extents[Evaluate::kMixedAxis] = std::ssize(evaluate.results);
                 },
                 [](const auto& /*other*/) {}},
      step);
}

bool needsGpuSchedule(const Step& step) {
  const auto* mirror = std::get_if<Mirror>(&step);
  const auto* evaluate = std::get_if<Evaluate>(&step);
  return std::holds_alternative<SplitParts>(step) || (mirror != nullptr && mirror->joinsDft) ||
         (evaluate != nullptr && (evaluate->joinsDfts || evaluate->stores()));
}

}  // namespace clfft
