#include "client/run/records.hpp"

#include <nlohmann/json.hpp>

#include "report/trace_format.hpp"

namespace clfft::client {
namespace {

using Json = nlohmann::ordered_json;

/// A driver's text need not be valid UTF-8.
std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json toJson(const TimedSeries& series) {
  const clfftStatistics& s = series.statistics;
  return {{"name", series.name},
          {"bytes", series.bytes},
          {"gb_per_s", series.bytesPerSecond() / 1e9},
          {"count", s.count},
          {"dropped", s.dropped},
          {"min_us", s.minimum * kMicro},
          {"median_us", s.median * kMicro},
          {"median_low_us", s.medianLow * kMicro},
          {"median_high_us", s.medianHigh * kMicro},
          {"confidence", s.confidence},
          {"mean_us", s.mean * kMicro},
          {"stddev_us", s.standardDeviation * kMicro},
          {"p5_us", s.percentile5 * kMicro},
          {"p25_us", s.percentile25 * kMicro},
          {"p75_us", s.percentile75 * kMicro},
          {"p95_us", s.percentile95 * kMicro},
          {"p99_us", s.percentile99 * kMicro},
          {"max_us", s.maximum * kMicro}};
}

Json toJson(const Result& result) {
  Json json{{"case", caseName(result.transform)},
            {"transform", settingsOf(result.transform)},
            {"passed", result.passed},
            {"check_error", result.checkError},
            {"verify_error", result.verifyError ? Json(*result.verifyError) : Json()},
            {"plan_ms", result.planSeconds * 1e3},
            {"first_run_ms", result.firstRunSeconds * 1e3},
            {"scratch_bytes", result.scratchBytes},
            {"plan", result.plan},
            {"timing", nullptr},
            {"comparison", nullptr},
            {"padding", nullptr},
            {"tuning", nullptr}};
  if (const auto& timing = result.timing) {
    Json kernels = Json::array();
    for (const TimedSeries& kernel : timing->kernels) kernels.push_back(toJson(kernel));
    json["timing"] = {
        {"wall_us", timing->wallSeconds * kMicro},
        {"gflops", result.transform.operations() / timing->run.statistics.median / 1e9},
        {"per_transform_us", result.secondsEach() * kMicro},
        {"copy_gb_per_s", timing->copyBytesPerSecond / 1e9},
        {"output_rms", timing->outputRootMeanSquare},
        {"run", toJson(timing->run)},
        {"gaps", toJson(timing->gaps)},
        {"kernels", kernels},
        {"rounds", nullptr}};
    if (const auto& rounds = timing->rounds) {
      json["timing"]["rounds"] = {
          {"count", rounds->count},
          {"yardstick_hz", 1 / rounds->yardstickSeconds},
          {"median_ratio", rounds->cost * rounds->yardstickSeconds / timing->run.statistics.median},
          {"error", rounds->error}};
    }
  }
  if (const auto& comparison = result.comparison) {
    json["comparison"] = {
        {"old_median_us", comparison->oldMedian * kMicro},
        {"change", changeName(comparison->change)},
        {"time_ratio", comparison->ratio},
        {"noise_ratio", comparison->noise},
        {"yardstick_ratio",
         comparison->yardstickRatio ? Json(*comparison->yardstickRatio) : Json()}};
  }
  if (const auto& padding = result.padding) {
    json["padding"] = {{"unpadded_lengths", padding->unpadded},
                       {"rank", padding->rank},
                       {"speedup", padding->speedup}};
  }
  if (const auto& tuning = result.tuning) {
    json["tuning"] = {{"tuning_ms", tuning->seconds * 1e3},
                      {"gain", tuning->speedup.value_or(1)},
                      {"file", tuning->file}};
  }
  return json;
}

Json headOf(const Report& report) {
  return {{"format", kFormat},
          {"format_version", kFormatVersion},
          {"library_version", report.libraryVersion},
          {"library_path", report.libraryPath},
          {"device", report.device},
          {"driver", report.driver},
          {"platform", report.platform}};
}

std::string csvCell(const Json& value) {
  if (value.is_array()) return tools::lengthsName(value.get<std::vector<size_t>>());
  if (!value.is_string()) return value.is_null() || value.dump() == "null" ? "" : value.dump();
  const auto& text = value.get_ref<const std::string&>();
  // A spreadsheet would run text that starts like a formula.
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char character : text) cell.append(character == '"' ? 2 : 1, character);
  return cell + '"';
}

}  // namespace

Json settingsOf(const tools::Transform& t) {
  return {{"lengths", t.lengths},
          {"batch", t.batch},
          {"precision", t.precision == CLFFT_DOUBLE ? "double" : "single"},
          {"direction", t.effectiveDirection() == CLFFT_FORWARD ? "forward" : "backward"},
          {"in_place", t.inPlace},
          {"in_layout", static_cast<int>(t.in.layout)},
          {"in_strides", t.in.strides},
          {"in_distance", t.in.distance},
          {"out_layout", static_cast<int>(t.out.layout)},
          {"out_strides", t.out.strides},
          {"out_distance", t.out.distance},
          {"axis_kinds", t.kinds},
          {"in_stored", t.in.window},
          {"out_stored", t.out.window},
          {"filter_lengths", t.taps},
          {"filter_origins", t.origins},
          {"in_start", t.in.start},
          {"out_start", t.out.start},
          {"half", t.out.holdsHalves()},
          {"in_axis_starts", t.in.axisStarts},
          {"out_axis_starts", t.out.axisStarts},
          {"in_weighted", t.in.weighted},
          {"out_weighted", t.out.weighted},
          {"in_reversed", t.in.reversed},
          {"out_reversed", t.out.reversed},
          {"form", kFormNames.at(t.out.form)},
          {"integers", t.in.holdsIntegers() ? rowOf(t.in.encoding).name : ""}};
}

void writeJson(std::ostream& out, const Report& report) {
  Json json = headOf(report);
  Json& results = json["results"] = Json::array();
  for (const Result& result : report.results) results.push_back(toJson(result));
  out << dump(json, 2) << "\n";
}

void writeCsv(std::ostream& out, const Report& report) {
  // Each column is a path in the JSON, and is named by the path's end. New ones go last.
  const std::vector<std::string> paths{"/format_version",
                                       "/library_version",
                                       "/device",
                                       "/driver",
                                       "/platform",
                                       "/case",
                                       "/transform/lengths",
                                       "/transform/batch",
                                       "/transform/precision",
                                       "/transform/direction",
                                       "/transform/in_place",
                                       "/transform/in_layout",
                                       "/transform/in_strides",
                                       "/transform/in_distance",
                                       "/transform/out_layout",
                                       "/transform/out_strides",
                                       "/transform/out_distance",
                                       "/passed",
                                       "/check_error",
                                       "/verify_error",
                                       "/plan_ms",
                                       "/first_run_ms",
                                       "/scratch_bytes",
                                       "/timing/wall_us",
                                       "/timing/run/count",
                                       "/timing/run/dropped",
                                       "/timing/run/min_us",
                                       "/timing/run/median_us",
                                       "/timing/run/median_low_us",
                                       "/timing/run/median_high_us",
                                       "/timing/run/mean_us",
                                       "/timing/run/stddev_us",
                                       "/timing/run/gb_per_s",
                                       "/timing/copy_gb_per_s",
                                       "/timing/gflops",
                                       "/comparison/old_median_us",
                                       "/comparison/change",
                                       "/transform/axis_kinds",
                                       "/transform/in_stored",
                                       "/transform/out_stored",
                                       "/transform/filter_lengths",
                                       "/transform/filter_origins",
                                       "/transform/in_start",
                                       "/transform/out_start",
                                       "/transform/half",
                                       "/timing/per_transform_us",
                                       "/comparison/time_ratio",
                                       "/comparison/noise_ratio",
                                       "/padding/rank",
                                       "/padding/speedup",
                                       "/transform/in_axis_starts",
                                       "/transform/out_axis_starts",
                                       "/transform/in_weighted",
                                       "/transform/out_weighted",
                                       "/transform/in_reversed",
                                       "/transform/out_reversed",
                                       "/transform/form",
                                       "/transform/integers"};
  const auto after = [&](const std::string& path) { return &path == &paths.back() ? "\n" : ","; };
  for (const std::string& path : paths) out << Json::json_pointer(path).back() << after(path);
  for (const Result& result : report.results) {
    Json row = headOf(report);
    row.update(toJson(result));
    for (const std::string& path : paths)
      out << csvCell(row[Json::json_pointer(path)]) << after(path);
  }
}

void writeTrace(std::ostream& out, const Report& report) {
  TraceText trace(dump(headOf(report), -1));
  // Each transform is a process of its own.
  size_t process = 0;
  for (const Result& result : report.results) {
    const Timing& timing = result.timing.value();
    trace.nameProcess(++process, caseName(result.transform));
    const auto write = [&](const TimedSeries& series, size_t thread) {
      const JsonObject details = JsonObject().count("bytes", series.bytes);
      for (size_t i = 0; i < series.starts.size(); ++i) {
        trace.addSlice({process, thread}, series.name, series.starts[i], series.durations[i],
                       details);
        if (trace.isFull()) out << trace.take();
      }
    };
    write(timing.run, 1);
    for (const TimedSeries& kernel : timing.kernels) write(kernel, 2);
  }
  out << trace.take() << TraceText::kEnd;
}

}  // namespace clfft::client
