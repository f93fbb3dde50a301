#include "client/common/text_output.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>

#include "client/common/device_choice.hpp"
#include "opencl/query.hpp"
#include "report/numbers.hpp"
#include "tools/devices.hpp"
#include "tools/plan.hpp"

namespace clfft::client {
namespace {

using Row = std::vector<std::string>;

std::string micro(double seconds) {
  return fixed(seconds * 1e6, 1);
}

/// With three digits or more, since a short transform of a large batch takes nanoseconds.
std::string microEach(const Result& result) {
  const double time = result.secondsEach() * 1e6;
  return fixed(time,
               time > 0 ? std::max(2 - static_cast<int>(std::floor(std::log10(time))), 1) : 1);
}

std::string percent(double fraction) {
  return fixed(100 * fraction, 0) + "%";
}

std::string signedPercent(double ratio, int decimals) {
  return (ratio >= 1 ? "+" : "") + fixed(100 * (ratio - 1), decimals) + "%";
}

double growthOf(const Result& padded) {
  return static_cast<double>(padded.transform.points()) /
         static_cast<double>(tools::product(padded.padding.value().unpadded));
}

std::string paddingAdvice(const Result& fastest) {
  const Padding& padding = fastest.padding.value();
  const std::string size = tools::lengthsName(fastest.transform.lengths);
  if (fastest.transform.lengths == padding.unpadded) return size + " itself, so do not pad";
  return size + ", " + fixed(padding.speedup, 2) + " times as fast as " +
         tools::lengthsName(padding.unpadded);
}

/// The first column is set to the left, and the others to the right.
void printRows(std::ostream& out, const std::vector<Row>& rows) {
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      out << (i == 0 ? row[i] : "  ") << padding << (i == 0 ? "" : row[i]);
    }
    out << "\n";
  }
}

Row seriesRow(const std::string& name, const TimedSeries& series, const Timing& timing) {
  const clfftStatistics& s = series.statistics;
  Row row{name,
          micro(s.median),
          micro(s.minimum),
          micro(s.mean),
          micro(s.standardDeviation),
          micro(s.percentile95)};
  if (series.bytes > 0) {
    row.push_back(fixed(series.bytesPerSecond() / 1e9, 1));
    row.push_back(percent(series.bytesPerSecond() / timing.copyBytesPerSecond));
  }
  return row;
}

std::string changeText(const Comparison& comparison) {
  return signedPercent(comparison.ratio, 1) + " " + changeName(comparison.change);
}

std::string medianChangeText(const Result& result) {
  return signedPercent(
      result.timing.value().run.statistics.median / result.comparison.value().oldMedian, 1);
}

}  // namespace

void printTiming(std::ostream& out, const tools::Transform& transform, const Timing& timing) {
  std::vector<Row> rows{
      {"time in us", "median", "min", "mean", "stddev", "p95", "GB/s", "of copy"}};
  for (const TimedSeries& kernel : timing.kernels) {
    rows.push_back(seriesRow(std::to_string(rows.size()) + " " + kernel.name, kernel, timing));
  }
  if (timing.kernels.size() > 1) rows.push_back(seriesRow("gaps", timing.gaps, timing));
  rows.push_back(seriesRow("transform", timing.run, timing));
  out << "\n";
  printRows(out, rows);

  const clfftStatistics& s = timing.run.statistics;
  out << "\nRuns:       " << s.count + s.dropped << ", of which " << s.dropped
      << " dropped as outliers"
      << "\nMedian:     " << micro(s.medianLow) << " to " << micro(s.medianHigh) << " us with "
      << percent(s.confidence) << " confidence, "
      << fixed(transform.operations() / s.median / 1e9, 1) << " GFLOPS"
      << "\nCopy:       " << fixed(timing.copyBytesPerSecond / 1e9, 1)
      << " GB/s over as many bytes\n"
      << "\nExecution wall time: " << fixed(timing.wallSeconds * 1e3, 6) << " ms"
      << "\nExecution gflops: " << fixed(transform.operations() / timing.wallSeconds / 1e9, 4)
      << "\n";
}

void printDetails(std::ostream& out, const Result& result, bool explain) {
  const tools::Transform& t = result.transform;
  out << "Transform:  " << caseName(t)
      << (t.effectiveDirection() == CLFFT_FORWARD ? ", forward" : ", backward")
      << (t.inPlace ? ", in place" : ", out of place")  //
      << "\nPlan time:  " << fixed(result.planSeconds * 1e3, 1) << " ms, and "
      << fixed(result.firstRunSeconds * 1e3, 1) << " ms for the first run"
      << "\nError:      " << scientific(result.checkError, 1) << " on the built-in signal";
  if (result.verifyError) out << ", " << scientific(*result.verifyError, 1) << " against FFTW";
  out << "\n";
  if (const auto& comparison = result.comparison) {
    out << "Time change: " << changeText(*comparison) << " (noise "
        << percent(comparison->noise - 1) << ", median " << medianChangeText(result);
    if (comparison->yardstickRatio)
      out << ", yardstick " << signedPercent(*comparison->yardstickRatio, 1);
    out << ")\n";
  }
  if (explain) out << "\n" << result.plan;
  if (result.timing) printTiming(out, t, *result.timing);
}

void printTable(std::ostream& out, const std::vector<Result>& results, bool explain) {
  std::vector<Row> rows{{"transform", "check", "error", "plan ms"}};
  if (results.front().timing) {
    rows[0].insert(rows[0].end(), {"kernels", "median us", "us each", "GB/s", "of copy", "GFLOPS"});
  }
  if (results.front().padding) rows[0].insert(rows[0].end(), {"points", "speedup"});
  if (std::any_of(results.begin(), results.end(),
                  [](const Result& r) { return r.comparison.has_value(); })) {
    rows[0].insert(rows[0].end(), {"median change", "noise", "time change"});
  }
  for (const Result& result : results) {
    if (explain) out << "\n" << caseName(result.transform) << ": " << result.plan;
    Row& row = rows.emplace_back(Row{caseName(result.transform), result.passed ? "pass" : "FAIL",
                                     scientific(result.verifyError.value_or(result.checkError), 1),
                                     fixed(result.planSeconds * 1e3, 1)});
    if (!result.timing) continue;
    const TimedSeries& run = result.timing->run;
    row.insert(row.end(),
               {std::to_string(result.timing->kernels.size()), micro(run.statistics.median),
                microEach(result), fixed(run.bytesPerSecond() / 1e9, 1),
                percent(run.bytesPerSecond() / result.timing->copyBytesPerSecond),
                fixed(result.transform.operations() / run.statistics.median / 1e9, 1)});
    if (result.padding) {
      row.push_back(signedPercent(growthOf(result), 0));
      row.push_back(fixed(result.padding->speedup, 2));
    }
    if (const auto& comparison = result.comparison) {
      row.insert(row.end(), {medianChangeText(result), percent(comparison->noise - 1),
                             changeText(*comparison)});
    }
  }
  out << "\n";
  printRows(out, rows);
  if (results.front().padding) out << "\nFastest:    " << paddingAdvice(results.front()) << "\n";
}

void printTuning(std::ostream& out, const Tuning& tuning) {
  out << "Gain:       "
      << (tuning.speedup ? fixed(*tuning.speedup, 2) + " times as fast as before"
                         : "none, as the kernels were already the fastest")
      << ", after " << fixed(tuning.seconds, 1) << " s of tuning"
      << "\nSaved in:   " << tuning.file << std::endl;
}

void printVerdict(std::ostream& out, bool passed) {
  out << "\n\n\t\tInternal Client Test *****" << (passed ? "PASS" : "FAIL") << "*****\n";
}

std::ostream& remarks(const Options& options) {
  return options.format == Format::Text ? std::cout : std::cerr;
}

Report beginReport(const Options& options, cl_device_id device) {
  if (options.printChosen) describeDevice(remarks(options), device);
  Report report{
      .device = tools::deviceName(device),
      .driver = queryText(device, CL_DRIVER_VERSION),
      .platform = queryText(query<cl_platform_id>(device, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME),
      .libraryVersion = tools::loadedLibraryVersion(),
      .libraryPath = tools::loadedLibraryPath()};
  if (options.format == Format::Text) {
    std::cout << "Device:     " << report.device << " (" << report.platform << ", driver "
              << report.driver << ")\nLibrary:    " << report.libraryVersion << ", "
              << report.libraryPath << std::endl;
  }
  return report;
}

}  // namespace clfft::client
