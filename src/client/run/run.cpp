#include "client/run/run.hpp"

#include <algorithm>
#include <iostream>

#include "client/command_line/separate_files.hpp"
#include "client/common/checks.hpp"
#include "client/common/device_choice.hpp"
#include "client/common/progress.hpp"
#include "client/common/session.hpp"
#include "client/common/text_output.hpp"
#include "client/common/timing.hpp"
#include "client/compare/compare.hpp"
#include "client/compare/rounds.hpp"
#include "client/padding/padding.hpp"
#include "client/run/plot.hpp"
#include "client/run/records.hpp"
#include "client/tuning/tuning.hpp"
#include "opencl/query.hpp"
#include "report/numbers.hpp"
#include "tools/output_file.hpp"

namespace clfft::client {
namespace {

using tools::Transform;

/// Only a trace needs the samples.
Timing keptOf(const Options& options, Timing timing) {
  if (options.tracePath.empty()) timing.dropSamples();
  return timing;
}

Result examine(const Options& options, const tools::Session& session, const Transform& transform,
               const std::optional<tools::CopyKernel>& copy) {
  Workbench bench(session, transform);
  Result result{.transform = transform,
                .checkError = builtInCheck(bench),
                .planSeconds = bench.planSeconds(),
                .firstRunSeconds = bench.firstRunSeconds(),
                .scratchBytes = bench.plan().scratchBytes(),
                .plan = bench.plan().description()};
  if (options.verify) result.verifyError = verifyAgainstFftw(bench);
  result.passed = isAcceptable(result.checkError, transform) &&
                  isAcceptable(result.verifyError.value_or(0), transform);
  if (copy) result.timing = keptOf(options, timeRuns(bench, *copy, options.runs));
  return result;
}

void examineEach(const Options& options, const tools::Session& session,
                 const std::vector<Transform>& transforms,
                 const std::optional<tools::CopyKernel>& copy, std::vector<Result>& results) {
  // Tuning shows its own progress.
  Progress progress(options.tune ? 1 : transforms.size());
  for (const Transform& transform : transforms) {
    progress.begin(caseName(transform));
    try {
      std::optional<Tuning> tuning;
      if (options.tune)
        tuning = tuneAloud(options, session, transform, results.size() + 1, transforms.size());
      results.emplace_back(examine(options, session, transform, copy)).tuning = tuning;
    } catch (const std::exception& error) {
      throw std::runtime_error(caseName(transform) + ": " + error.what());
    }
  }
}

/// Stops at the first error, and returns it, so that what was measured before is not lost.
std::exception_ptr examineAll(const Options& options, cl_device_id device, Report& report) try {
  const std::vector<Transform> transforms = transformsFor(options, device);
  const ClientSession session(device);
  std::optional<tools::CopyKernel> copy;
  if (options.runs > 1) copy.emplace(session);
  examineEach(options, session, transforms, copy, report.results);
  if (options.pad) {
    tools::HostData input = inputForAll(report.results);
    retimeInTurn(report.results, [&](const Transform& transform) {
      Workbench bench(session, transform);
      return keptOf(options, timePlan(bench, input, options.runs));
    });
  }
  if (options.rounds > 0) timeRounds(session, report.results, options.rounds);
  return nullptr;
} catch (const std::exception&) {
  return std::current_exception();
}

void publish(const Options& options, const Report& report) {
  if (options.format == Format::Json) {
    writeJson(std::cout, report);
  } else if (options.format == Format::Csv) {
    writeCsv(std::cout, report);
  } else if (options.sweep.empty() && !options.pad) {
    printDetails(std::cout, report.results.front(), options.explain);
  } else {
    printTable(std::cout, report.results, options.explain);
  }
  if (!options.tracePath.empty()) {
    tools::writeFile(options.tracePath, [&](std::ostream& out) { writeTrace(out, report); });
  }
  if (!options.plotPath.empty()) {
    tools::writeFile(options.plotPath, [&](std::ostream& out) { writeSvg(out, chartOf(report)); });
  }
}

std::vector<std::vector<size_t>> sizesFor(const Options& options) {
  if (options.pad) return paddedSizes(options.transform);
  return options.sweep.empty() ? std::vector(1, options.transform.lengths) : options.sweep;
}

}  // namespace

std::vector<Transform> transformsFor(const Options& options, cl_device_id device) {
  const bool gpu = (query<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  const size_t usualMebibytes = gpu ? 256 : 32;
  const size_t fill = (options.fillMebibytes > 0 ? options.fillMebibytes : usualMebibytes) << 20;
  std::vector<Transform> transforms;
  for (const auto& lengths : sizesFor(options)) {
    Transform& t = transforms.emplace_back(options.transform);
    t.lengths = lengths;
    if (std::max({t.kinds.size(), t.in.window.size(), t.out.window.size(), t.taps.size(),
                  t.origins.size(), t.in.axisStarts.size(), t.out.axisStarts.size(),
                  t.in.weighted.size(), t.out.weighted.size(),
                  std::max({t.in.reversed.size(), t.out.reversed.size(), size_t{1}}) - 1}) >
        lengths.size()) {
      throw std::invalid_argument("a list has more entries than " + tools::lengthsName(lengths) +
                                  " has axes");
    }
    packUnsetStrides(t);
    const size_t pointBytes = t.scalarBytes() * (t.in.isReal() || t.out.isReal() ? 1 : 2);
    if (t.batch == 0) t.batch = std::max<size_t>(fill / pointBytes / t.points(), 1);
  }
  // Padding leaves the number of transforms as it is.
  if (options.pad) {
    for (Transform& t : transforms) t.batch = transforms.back().batch;
  }
  return transforms;
}

void runTransforms(const Options& options) {
  for (const std::string& path : {options.tracePath, options.plotPath}) {
    if (!path.empty()) tools::requireWritable(path);
  }
  std::optional<Baseline> baseline;
  if (!options.comparePath.empty()) baseline.emplace(options.comparePath);

  cl_device_id device = chooseDevice(options.device);
  requireTuningFileSpared(options, device);
  Report report = beginReport(options, device);
  const std::exception_ptr stopped = examineAll(options, device, report);
  if (options.pad && !report.results.empty()) rankPaddings(report.results);
  if (baseline) compareAll(options, *baseline, device, report);
  if (!report.results.empty()) publish(options, report);
  if (stopped) std::rethrow_exception(stopped);

  const auto wrong = std::find_if(report.results.begin(), report.results.end(),
                                  [](const Result& result) { return !result.passed; });
  if (options.format == Format::Text) printVerdict(std::cout, wrong == report.results.end());
  if (wrong != report.results.end()) {
    throw std::runtime_error(
        caseName(wrong->transform) + " gave a wrong result, with a relative error of " +
        scientific(std::max(wrong->checkError, wrong->verifyError.value_or(0)), 1));
  }
}

}  // namespace clfft::client
