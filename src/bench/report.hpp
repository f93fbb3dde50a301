// The benchmark's results, as Markdown tables.
#pragma once

#include <ostream>

#include "bench/measure.hpp"
#include "tools/chart.hpp"

namespace clfft::bench {

/// The engines are the copy kernel, this library, and then the peers.
class Report {
 public:
  /// Prints the head of the table of cases.
  Report(std::ostream& out, std::vector<std::string> engines);

  /// Prints a row at once.
  void add(const Case& done, const std::vector<Measurement>& results);

  /// Prints our speed relative to each engine and to the fastest peer, by family, and the planning
  /// times.
  void summarise() const;

  [[nodiscard]] tools::Chart chart(const std::string& device) const;
  [[nodiscard]] bool oursFailed() const;

 private:
  struct Row {
    std::string family;
    std::string name;
    std::vector<Measurement> results;
    bool extra = false;
  };

  using Speed = std::function<std::optional<double>(const std::vector<Measurement>&)>;

  /// For the family's cases that have one, from the lowest.
  [[nodiscard]] std::vector<double> speedsIn(const std::string& family, const Speed& speedOf) const;

  void printHead(const std::vector<std::string>& columns) const;
  void printMeans(const std::string& family) const;

  std::ostream& out_;
  std::vector<std::string> engines_;
  std::vector<Row> rows_;
};

}  // namespace clfft::bench
