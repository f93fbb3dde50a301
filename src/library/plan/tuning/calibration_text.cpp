#include "plan/tuning/calibration_text.hpp"

#include <array>
#include <charconv>
#include <map>
#include <utility>
#include <vector>

#include "model/text.hpp"

namespace clfft {
namespace {

constexpr std::array<std::pair<std::string_view, Count Calibration::*>, 6> kCalibrationFields{
    {{"memory-kB/s", &Calibration::memoryKilobytesPerSecond},
     {"single-kop/s", &Calibration::singleKiloOpsPerSecond},
     {"double-kop/s", &Calibration::doubleKiloOpsPerSecond},
     {"launch-ns", &Calibration::launchNanoseconds},
     {"cache-bytes", &Calibration::cacheBytes},
     {"local-bytes", &Calibration::localBytes}}};

}  // namespace

std::string calibrationKey(Count computeUnits) {
  return concat(kCalibrationWord, " units=", computeUnits);
}

std::string textOf(const Calibration& calibration) {
  std::vector<std::string> words;
  words.reserve(kCalibrationFields.size());
  for (const auto& [name, field] : kCalibrationFields)
    words.push_back(concat(name, "=", calibration.*field));
  return join(words, " ");
}

std::optional<Calibration> calibrationIn(std::string_view text) {
  std::map<std::string_view, std::string_view> values;
  for (const std::string_view word : pieces(text, " ")) {
    const std::size_t sign = word.find('=');
    if (sign == std::string_view::npos ||
        !values.emplace(word.substr(0, sign), word.substr(sign + 1)).second)
      return std::nullopt;
  }
  Calibration calibration;
  for (const auto& [name, field] : kCalibrationFields) {
    const std::string value(values[name]);
    const char* const last = value.data() + value.size();
    const auto [end, error] = std::from_chars(value.data(), last, calibration.*field);
    if (error != std::errc() || end != last) return std::nullopt;
  }
  return calibration;
}

}  // namespace clfft
