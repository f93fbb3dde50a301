#include "client/run/plot.hpp"

#include <algorithm>
#include <limits>

namespace clfft::client {
namespace {

/// More GB/s do not make a padded size the better one, so those are drawn as times.
double plotted(const Result& result, double runSeconds) {
  if (result.padding) return runSeconds * 1e6 / static_cast<double>(result.transform.batch);
  return static_cast<double>(result.timing.value().run.bytes) / runSeconds / 1e9;
}

}  // namespace

tools::Chart chartOf(const Report& report) {
  using Style = tools::ChartSeries::Style;
  const Result& first = report.results.front();
  const tools::Transform& t = first.transform;
  tools::Chart chart{
      .title = kindName(t) + (t.precision == CLFFT_DOUBLE ? ", double" : ", single") +
               " precision, " + (t.inPlace ? "in place" : "out of place"),
      .subtitle = report.device + ", driver " + report.driver + ", clFFT " + report.libraryVersion,
      .valueLabel = first.padding ? "microseconds for each transform" : "GB/s of input and output",
      .series = {{"copy ceiling", {}, Style::DashedLine}, {"transform", {}, Style::Line}}};
  tools::ChartSeries baseline{"baseline", {}, Style::Line};
  for (const Result& result : report.results) {
    const Timing& timing = result.timing.value();
    const double copySeconds = static_cast<double>(timing.run.bytes) / timing.copyBytesPerSecond;
    chart.categories.push_back(tools::lengthsName(result.transform.lengths));
    chart.series[0].values.push_back(plotted(result, copySeconds));
    chart.series[1].values.push_back(plotted(result, timing.run.statistics.median));
    baseline.values.push_back(result.comparison ? plotted(result, result.comparison->oldMedian)
                                                : std::numeric_limits<double>::quiet_NaN());
  }
  if (std::ranges::any_of(report.results, [](const Result& r) { return r.comparison.has_value(); }))
    chart.series.push_back(baseline);
  return chart;
}

}  // namespace clfft::client
