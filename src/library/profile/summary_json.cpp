// The format is described in doc/profiling.md. A version may gain fields, but never lose one.
#include <array>
#include <limits>

#include "profile/advice.hpp"
#include "profile/summary.hpp"
#include "report/json.hpp"

namespace clfft {
namespace {

constexpr std::uint64_t kFormatVersion = 1;
constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// In the order of Advice::Kind.
constexpr std::array kAdviceNames{"keep_plan", "pad", "batch", "quick_effort"};

JsonObject withTimes(JsonObject object, const Work& work) {
  const std::optional<clfftStatistics> times = work.times.statistics();
  return object.number("total_us", work.times.total() * 1e6)
      .number("median_us", times ? times->median * 1e6 : kUnknown)
      .number("p25_us", times ? times->percentile25 * 1e6 : kUnknown)
      .number("p75_us", times ? times->percentile75 * 1e6 : kUnknown)
      .number("gb_per_s", work.bytesPerSecond().value_or(kUnknown) * 1e-9);
}

JsonObject jsonOf(const TransformFigures& transform) {
  std::vector<JsonObject> kernels;
  for (const auto& [label, work] : transform.kernels) {
    kernels.push_back(withTimes(
        JsonObject().text("name", label.name).count("launches", work.times.count()), work));
  }
  return withTimes(JsonObject()
                       .text("name", transform.subject.title())
                       .text("layout", transform.subject.layout())
                       .count("device", transform.subject.device)
                       .count("runs", transform.runs)
                       .count("timed_runs", transform.work.times.count()),
                   transform.work)
      .number("host_us", transform.hostSeconds * 1e6)
      .count("bakes", transform.bakes)
      .number("bake_us", transform.bakeSeconds * 1e6)
      .count("kernels_compiled", transform.origins.compiled)
      .count("disk_cache_hits", transform.origins.diskCache)
      .count("memory_cache_hits", transform.origins.memoryCache)
      .count("scratch_bytes", transform.scratchBytes)
      .array("kernels", kernels);
}

}  // namespace

std::string summaryJson(const Figures& figures) {
  std::vector<JsonObject> devices;
  for (const std::string& name : figures.devices)
    devices.push_back(JsonObject().text("name", name));
  std::vector<JsonObject> transforms;
  for (const TransformFigures* transform : byTotalTime(figures))
    transforms.push_back(jsonOf(*transform));
  std::vector<JsonObject> advice;
  for (const Advice& piece : advise(figures)) {
    advice.push_back(JsonObject()
                         .text("kind", kAdviceNames.at(static_cast<std::size_t>(piece.kind)))
                         .text("transform", piece.transform)
                         .number("saves_us", piece.savedSeconds * 1e6)
                         .text("text", piece.text));
  }
  return JsonObject()
             .text("format", "clfft-profile")
             .count("format_version", kFormatVersion)
             .count("process", figures.process)
             .array("devices", devices)
             .array("transforms", transforms)
             .count("unlisted_bakes", figures.unlistedBakes)
             .array("advice", advice)
             .json() +
         "\n";
}

}  // namespace clfft
