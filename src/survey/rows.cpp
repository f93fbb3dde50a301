#include "rows.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "model/text.hpp"

namespace clfft {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GroupLimits, threads, localBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceFacts, name, vendor, isCpu, computeUnits, vectorBytes,
                                   cacheBytes, coreCacheBytes, limits, nvidiaCapability,
                                   amdWaveWidth, amdSimdsPerUnit, intelEusPerSubslice,
                                   intelThreadsPerEu, intelSmallestSubgroup)

namespace survey {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimedKernel, digest, budgets, lag, limit, registers, spills)

namespace {

Row rowIn(const nlohmann::json& object) {
  const std::optional<FusionChoice> choice =
      fusionChoiceIn(object.at("schedule").get<std::string>());
  const auto microseconds = object.at("microseconds").get<double>();
  if (!choice) throw std::runtime_error("the schedule has an unknown word");
  if (microseconds <= 0) throw std::runtime_error("the time is not positive");
  return {object.at("shape").get<std::string>(), *choice, microseconds,
          object.at("kernel").get<TimedKernel>()};
}

}  // namespace

std::string lineOf(const DeviceFacts& device) {
  return nlohmann::json{{"device", device}}.dump(-1, ' ', false,
                                                 nlohmann::json::error_handler_t::replace);
}

std::string lineOf(const Row& row) {
  nlohmann::ordered_json object{{"shape", row.shape},
                                {"schedule", textOf(row.choice)},
                                {"microseconds", std::round(row.microseconds * 100) / 100}};
  if (row.kernel) object["kernel"] = nlohmann::json(*row.kernel);
  return object.dump();
}

std::vector<DeviceRows> readRows(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::vector<DeviceRows> all;
  std::optional<std::size_t> current;
  std::string line;
  for (std::size_t number = 1; std::getline(file, line); ++number) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      const nlohmann::json object = nlohmann::json::parse(line);
      if (!object.contains("device")) {
        if (!current) throw std::runtime_error("a row comes before the line for its device");
        all[*current].rows.push_back(rowIn(object));
        continue;
      }
      const auto device = object.at("device").get<DeviceFacts>();
      current = std::find_if(all.begin(), all.end(),
                             [&](const DeviceRows& known) { return known.device == device; }) -
                all.begin();
      if (*current == all.size()) all.push_back({device});
    } catch (const std::exception& error) {
      throw std::runtime_error(concat(path, ", line ", number, ": ", error.what()));
    }
  }
  return all;
}

}  // namespace survey
}  // namespace clfft
