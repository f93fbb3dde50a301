// Results for programs to read. Users keep these files: a field, once released, keeps its name
// and its meaning, and every released version stays readable.
#pragma once

#include <map>
#include <ostream>
#include <string>

#include "client/result.hpp"

namespace clfft::client {

void writeJson(std::ostream& out, const Report& report);
void writeCsv(std::ostream& out, const Report& report);

/// Trace Event JSON.
void writeTrace(std::ostream& out, const Report& report);

/// The medians in an earlier writeJson().
class Baseline {
 public:
  /// Throws, naming the file and what is wrong with it.
  explicit Baseline(const std::string& path);

  [[nodiscard]] const std::string& device() const { return device_; }

  /// Nothing if the file has no timing of a transform with the same settings.
  [[nodiscard]] std::optional<Comparison> compare(const Result& result) const;

 private:
  struct Median {
    double value;
    double low;
    double high;
  };

  std::string device_;
  std::map<std::string, Median> medians_;
};

}  // namespace clfft::client
