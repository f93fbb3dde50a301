#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "client/compare/verdict.hpp"

namespace clfft::client {

/// The timings in an earlier writeJson().
class Baseline {
 public:
  /// Throws, naming the file and what is wrong with it.
  explicit Baseline(const std::string& path);

  [[nodiscard]] const std::string& device() const { return device_; }

  /// Nothing if the file has no timing of a transform with the same settings.
  [[nodiscard]] std::optional<Comparison> compare(const Result& result,
                                                  const Circumstances& circumstances) const;

 private:
  void add(const nlohmann::json& result);

  std::string device_;
  std::map<std::string, Measurement> timings_;
};

}  // namespace clfft::client
