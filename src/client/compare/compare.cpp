#include "client/compare/compare.hpp"

#include "client/common/device_choice.hpp"
#include "client/common/excerpt.hpp"
#include "client/common/summary.hpp"
#include "client/common/text_output.hpp"
#include "report/numbers.hpp"

namespace clfft::client {
namespace {

/// The verdicts leave out what slows every kernel, though that may be what the user is after.
void remarkOnPace(const Options& options, const std::vector<Result>& results) {
  constexpr double kNotable = 1.25;
  std::vector<double> ratios;
  bool lacksRounds = false;
  for (const Result& result : results) {
    if (!result.comparison) continue;
    const std::optional<double> ratio = result.comparison->yardstickRatio;
    if (ratio) ratios.push_back(*ratio);
    lacksRounds = lacksRounds || !ratio;
  }
  if (lacksRounds) {
    remarks(options) << "Note:       without rounds on both sides the verdicts are coarse; "
                        "--json writes them\n";
  }
  if (ratios.empty()) return;
  const double usual = summarize(ratios).median;
  if (usual < kNotable && usual > 1 / kNotable) return;
  remarks(options) << "Note:       a fixed kernel took " << fixed(usual, 2)
                   << " times as long as before (load, clocks or driver), which is left out\n";
}

}  // namespace

void compareAll(const Options& options, const Baseline& baseline, cl_device_id device,
                Report& report) {
  if (baseline.device() != report.device) {
    remarks(options) << "Note:       " << options.comparePath << " was measured on "
                     << excerpt(baseline.device()) << "\n";
  }
  const Circumstances circumstances{.comparisons = report.results.size(),
                                    .onCpu = isCpu(device),
                                    .sameDevice = baseline.device() == report.device};
  for (Result& result : report.results) {
    result.comparison = baseline.compare(result, circumstances);
    if (result.comparison) continue;
    remarks(options) << "Note:       " << options.comparePath << " has no "
                     << caseName(result.transform) << " with these settings\n";
  }
  if (circumstances.sameDevice) remarkOnPace(options, report.results);
}

}  // namespace clfft::client
