#include "client/compare/baseline.hpp"

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "client/common/excerpt.hpp"
#include "client/compare/bounded_json.hpp"
#include "client/run/records.hpp"

namespace clfft::client {
namespace {

/// In microseconds. Between them, the ratio of two medians is an ordinary number.
constexpr double kLeastMedian = 1e-6;
constexpr double kLongestTime = 1e12;

/// The same for 16 and 16.0, as other programs may save it.
std::string spelling(const nlohmann::json& value) {
  if (value.is_number()) return nlohmann::json(value.get<double>()).dump();
  if (!value.is_array()) return value.dump();
  std::string text;
  for (const nlohmann::json& entry : value) text += spelling(entry) + ",";
  return text;
}

/// The same for equal settings, whatever order a file has them in. Older files lack the later
/// settings, and mean their defaults.
std::string keyOf(const nlohmann::json& settings) {
  static const nlohmann::json kDefaults = settingsOf({});
  std::string key;
  for (const auto& field : kDefaults.items())
    key += spelling(settings.value(field.key(), field.value())) + ";";
  return key;
}

using TypeTest = bool (nlohmann::json::*)() const noexcept;

const nlohmann::json& fieldOf(const nlohmann::json& object, const char* name, TypeTest hasType) {
  const std::string field = std::string("the field ") + name;
  const auto found = object.find(name);
  if (found == object.end()) throw std::runtime_error(field + " is missing");
  if (((*found).*hasType)()) return *found;
  throw std::runtime_error(field + " is " + excerpt(found->dump()));
}

void requireKnownFormat(const nlohmann::json& head) {
  const auto& format = fieldOf(head, "format", &nlohmann::json::is_string);
  if (format != kFormat) throw std::runtime_error("its format is " + excerpt(format.dump()));
  const auto& version = fieldOf(head, "format_version", &nlohmann::json::is_number);
  if (version.get<double>() == kFormatVersion) return;
  throw std::runtime_error(
      "its format_version is " + version.dump() +
      (version.get<double>() > kFormatVersion ? ", from a newer client" : ", which never existed"));
}

double secondsIn(const nlohmann::json& run, const std::string& name, double least) {
  const nlohmann::json& time = fieldOf(run, name.c_str(), &nlohmann::json::is_number);
  const auto micro = time.get<double>();
  if (micro >= least && micro <= kLongestTime) return micro / kMicro;
  throw std::runtime_error("a " + name + " of " + time.dump() + " is no time that a run can take");
}

double numberIn(const nlohmann::json& rounds, const std::string& name, double least, double most) {
  const nlohmann::json& field = fieldOf(rounds, name.c_str(), &nlohmann::json::is_number);
  if (const auto number = field.get<double>(); number >= least && number <= most) return number;
  throw std::runtime_error("the rounds' " + name + " of " + field.dump() + " is out of range");
}

Rounds roundsIn(const nlohmann::json& rounds, double medianSeconds) {
  const double hertz = numberIn(rounds, "yardstick_hz", 1e-12, 1e12);
  return {.count = static_cast<size_t>(numberIn(rounds, "count", 1, 1e9)),
          .yardstickSeconds = 1 / hertz,
          .cost = medianSeconds * numberIn(rounds, "median_ratio", 1e-12, 1e12) * hertz,
          .error = numberIn(rounds, "error", 0, 100)};
}

}  // namespace

Baseline::Baseline(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) throw std::runtime_error("cannot read " + path);
  try {
    // Another format's results would give a misleading message, so their faults wait for its name.
    std::exception_ptr fault;
    const nlohmann::json head = readBoundedJson(file, "results", [&](const nlohmann::json& result) {
      try {
        if (!fault) add(result);
      } catch (const std::exception&) {
        fault = std::current_exception();
      }
    });
    requireKnownFormat(head);
    if (fault) std::rethrow_exception(fault);
    device_ = fieldOf(head, "device", &nlohmann::json::is_string);
    if (timings_.empty()) throw std::runtime_error("it has no timings; write it with -p");
  } catch (const std::exception& error) {
    throw std::runtime_error(path + " is not usable output of --json: " + error.what());
  }
}

void Baseline::add(const nlohmann::json& result) {
  if (result.contains("timing") && result["timing"].is_null()) return;
  constexpr TypeTest kObject = &nlohmann::json::is_object;
  const nlohmann::json& timing = fieldOf(result, "timing", kObject);
  const nlohmann::json& run = fieldOf(timing, "run", kObject);
  Measurement old{secondsIn(run, "median_us", kLeastMedian), secondsIn(run, "median_low_us", 0),
                  secondsIn(run, "median_high_us", 0)};
  // It is null if the device's clock missed the copy.
  if (const auto copy = timing.find("copy_gb_per_s"); copy != timing.end() && copy->is_number())
    old.copyBytesPerSecond = copy->get<double>() * 1e9;
  if (timing.contains("rounds") && !timing["rounds"].is_null())
    old.rounds = roundsIn(fieldOf(timing, "rounds", kObject), old.median);
  timings_[keyOf(fieldOf(result, "transform", kObject))] = old;
}

std::optional<Comparison> Baseline::compare(const Result& result,
                                            const Circumstances& circumstances) const {
  const auto found = timings_.find(keyOf(settingsOf(result.transform)));
  if (found == timings_.end() || !result.timing) return std::nullopt;
  const clfftStatistics& run = result.timing->run.statistics;
  const Measurement now{run.median, run.medianLow, run.medianHigh,
                        result.timing->copyBytesPerSecond, result.timing->rounds};
  return judge(found->second, now, circumstances);
}

}  // namespace clfft::client
