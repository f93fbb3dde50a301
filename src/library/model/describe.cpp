#include "model/describe.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace clfft {
namespace {

/// The labels of steps or operations, with commas between.
template <class Steps>
std::string labelsOf(const Steps& steps) {
  std::vector<std::string> labels;
  for (const auto& step : steps)
    labels.push_back(std::visit([](const auto& each) { return each.label(); }, step));
  std::erase(labels, "");
  return join(labels, ", ");
}

std::string describe(const Pass& pass, Side side) {
  const View& view = pass.view(side);
  const std::string name = view.buffer >= Buffer::Arrays
                               ? concat("array ", arrayIn(view.buffer) + 1)
                           : view.buffer == Buffer::Input ? "input"
                                                          : "output";
  const std::string_view encoding = rowOf(view.format.encoding).name;
  return concat(view.buffer == Buffer::Scratch ? "scratch" : name,
                encoding.empty() ? "" : concat(" (", encoding, ")"),
                view.adding != Adding::Never ? " (added to)" : "",
                view.isSection ? " (in sections)" : "", view.edges ? " (edges packed)" : "",
                view.isPermuted() ? " (permuted)" : "",
                userCodeOf(pass, side) != nullptr ? " (callback)" : "");
}

std::string particulars(const GpuSchedule& schedule) {
  return concat(", threads ", schedule.threads, schedule.alignsLines ? ", aligned" : "",
                schedule.stagedLoad ? ", staged load" : "",
                schedule.stagedStore ? ", staged store" : "",
                schedule.splitExchange ? ", split exchange" : "");
}

std::string particulars(const CpuSchedule& schedule) {
  return concat(", lanes ", schedule.lanes,
                schedule.sourceUse == CacheUse::Prefetched ? ", prefetched load" : "",
                schedule.sinkUse == CacheUse::Prefetched ? ", prefetched store" : "",
                schedule.sinkUse == CacheUse::Bypassed ? ", streamed store" : "");
}

}  // namespace

std::string shortName(const Pass& pass) {
  if (pass.kernel) return pass.kernel->name;
  std::string_view kind = "fft";
  const auto extentsOn = [&](Side side) {
    Extents all = tileExtents(pass, side);
    if (pass.holdsInterleavedLines) all.pop_back();
    return all;
  };
  Extents extents = extentsOn(Side::In);
  const auto isComplexResult = [](const Step& step) {
    const auto* magnitude = std::get_if<Magnitude>(&step);
    return magnitude != nullptr && !magnitude->ofParts;
  };
  const bool toReal = pass.sink.format.layout == Layout::Real &&
                      std::none_of(pass.steps.begin(), pass.steps.end(), isComplexResult);
  if (hasStep<Evaluate>(pass.steps) || pass.sink.adding != Adding::Never) {
    kind = "formula";
    extents.front() *= pass.source.format.pairs ? 2 : 1;
  } else if (hasStep<Product>(pass.steps)) {
    kind = "conv";
    extents.front() *= pass.source.format.pairs ? 2 : 1;
  } else if (pass.source.format.layout == Layout::Real && toReal) {
    kind = "r2r";
    if (!pass.sink.maps.empty()) extents = {storedLength(pass.sink.maps.front().segments)};
  } else if (pass.source.format.layout == Layout::Real) {
    kind = "r2c";
    extents.front() *= pass.source.format.pairs ? 2 : 1;
  } else if (toReal) {
    kind = "c2r";
    extents = extentsOn(Side::Out);
    extents.back() *= pass.sink.format.pairs ? 2 : 1;
  }
  return describeSteps(pass) == "copy" ? "copy" : concat(kind, "_", join(extents, "x"));
}

std::string shortName(std::span<const ScheduledPass> passes) {
  std::vector<std::string> names;
  for (const ScheduledPass& each : passes) names.push_back(shortName(each.pass));
  return join(names, "_");
}

std::string describeSteps(const Pass& pass) {
  const std::string labels = pass.kernel ? "a fixed kernel" : labelsOf(pass.steps);
  if (labels.empty()) return "copy";
  return pass.holdsInterleavedLines
             ? concat(labels, ", for ", pass.tile.back().length, " interleaved lines")
             : labels;
}

std::string describePhase(const std::vector<Phase>& phases, std::size_t index) {
  std::string work = labelsOf(phases[index].operations);
  if (work.empty()) work = index == 0 ? "load" : (index + 1 == phases.size() ? "store" : "copy");
  return concat("phase ", index + 1, " of ", phases.size(), ": ", work);
}

std::string describeBuffers(const Pass& pass) {
  return concat(describe(pass, Side::In), " -> ", describe(pass, Side::Out),
                pass.takesTurns ? concat(", in ", pass.blockCount(), " turns") : "");
}

std::string describe(const Schedule& schedule) {
  const Tiling& tiling = tilingOf(schedule);
  std::vector<std::string> transforms;
  for (const auto& radices : tiling.radices) transforms.push_back(join(radices, "x"));
  return concat(
      "radices ", transforms.empty() ? "none" : join(transforms, " "), ", lines ", tiling.lines,
      std::visit([](const auto& own) { return particulars(own); }, schedule), ", twiddle base ",
      tiling.twiddleBase, tiling.wideIndices ? ", 64-bit indices" : "");
}

}  // namespace clfft
