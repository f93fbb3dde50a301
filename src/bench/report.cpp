#include "bench/report.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "report/numbers.hpp"

namespace clfft::bench {
namespace {

constexpr size_t kOurs = 1;
constexpr const char* kAllFamilies = "all";

/// Our speed over another engine's. Nothing unless both have a time.
std::optional<double> speedOver(std::span<const Measurement> results, size_t engine) {
  if (!results[kOurs].ok() || !results[engine].ok()) return std::nullopt;
  return results[engine].microseconds / results[kOurs].microseconds;
}

std::optional<double> speedOverFastestPeer(std::span<const Measurement> results) {
  std::optional<double> least;
  for (size_t i = kOurs + 1; i < results.size(); ++i) {
    if (const auto speed = speedOver(results, i); speed && (!least || speed < least)) least = speed;
  }
  return least;
}

std::optional<double> geometricMean(std::span<const double> values) {
  if (values.empty()) return std::nullopt;
  double logs = 0;
  for (const double value : values) logs += std::log(value);
  return std::exp(logs / static_cast<double>(values.size()));
}

std::string cell(std::optional<double> ratio) {
  return " " + (ratio ? fixed(*ratio, 2) : "") + " |";
}

}  // namespace

Report::Report(std::ostream& out, std::vector<std::string> engines)
    : out_(out), engines_(std::move(engines)) {
  std::vector<std::string> columns{"family", "case"};
  for (const std::string& engine : engines_) columns.push_back(engine + " µs");
  for (size_t i = kOurs + 1; i < engines_.size(); ++i) columns.push_back("vs " + engines_[i]);
  columns.emplace_back("vs fastest");
  for (size_t i = kOurs; i < engines_.size(); ++i) columns.push_back(engines_[i] + " error");
  printHead(columns);
}

void Report::printHead(const std::vector<std::string>& columns) const {
  out_ << "\n|";
  for (const std::string& column : columns) out_ << " " << column << " |";
  out_ << "\n|";
  for (size_t i = 0; i < columns.size(); ++i) out_ << "---|";
  out_ << "\n";
}

void Report::add(const Case& done, const std::vector<Measurement>& results) {
  rows_.push_back({done.family, done.name, results, done.isExtra()});
  out_ << "| " << done.family << " | " << done.name << " |";
  for (const Measurement& result : results) {
    out_ << " " << (result.ok() ? fixed(result.microseconds, 1) : result.failure) << " |";
  }
  for (size_t i = kOurs + 1; i < results.size(); ++i) out_ << cell(speedOver(results, i));
  out_ << cell(speedOverFastestPeer(results));
  for (size_t i = kOurs; i < results.size(); ++i) {
    out_ << " " << (results[i].microseconds > 0 ? scientific(results[i].error, 1) : "") << " |";
  }
  out_ << std::endl;
}

std::vector<double> Report::speedsIn(const std::string& family, const Speed& speedOf) const {
  std::vector<double> speeds;
  for (const Row& row : rows_) {
    if (family == kAllFamilies ? row.extra : family != row.family) continue;
    if (const std::optional<double> speed = speedOf(row.results)) speeds.push_back(*speed);
  }
  std::sort(speeds.begin(), speeds.end());
  return speeds;
}

void Report::printMeans(const std::string& family) const {
  out_ << "| " << family << " |";
  for (size_t i = 0; i < engines_.size(); ++i) {
    const auto overEngine = [&](const auto& results) { return speedOver(results, i); };
    if (i != kOurs) out_ << cell(geometricMean(speedsIn(family, overEngine)));
  }
  const std::vector<double> speeds = speedsIn(family, speedOverFastestPeer);
  if (speeds.empty()) {
    out_ << "  |  |  |\n";
    return;
  }
  const double median = (speeds[(speeds.size() - 1) / 2] + speeds[speeds.size() / 2]) / 2;
  out_ << cell(geometricMean(speeds)) << cell(median) << cell(speeds.front()) << "\n";
}

void Report::summarise() const {
  std::vector<std::string> columns{"our speed, geometric mean"};
  for (size_t i = 0; i < engines_.size(); ++i) {
    if (i != kOurs) columns.push_back("vs " + engines_[i]);
  }
  columns.insert(columns.end(), {"vs fastest", "its median", "its worst"});
  printHead(columns);
  for (auto row = rows_.begin(); row != rows_.end(); ++row) {
    if (std::none_of(rows_.begin(), row,
                     [&](const Row& earlier) { return earlier.family == row->family; })) {
      printMeans(row->family);
    }
  }
  printMeans(kAllFamilies);

  printHead({"plan and first run", "median ms", "worst ms"});
  for (size_t i = kOurs; i < engines_.size(); ++i) {
    std::vector<double> times;
    for (const Row& row : rows_) {
      if (row.results[i].ok() && !row.extra) times.push_back(row.results[i].firstRunMilliseconds);
    }
    if (times.empty()) continue;
    std::sort(times.begin(), times.end());
    out_ << "| " << engines_[i] << " | " << fixed(times[times.size() / 2], 0) << " | "
         << fixed(times.back(), 0) << " |\n";
  }
}

tools::Chart Report::chart(const std::string& device) const {
  tools::Chart chart{.title = "Speed as a share of one trip through memory (higher is better)",
                     .subtitle = device,
                     .valueLabel = "% of the copy kernel's speed"};
  for (const std::string& engine : engines_) chart.series.push_back({engine});
  chart.series.front().style = tools::ChartSeries::Style::DashedLine;
  for (const auto& [family, name, results, extra] : rows_) {
    if (extra) continue;
    chart.categories.push_back(name);
    for (size_t i = 0; i < results.size(); ++i) {
      chart.series[i].values.push_back(results[i].ok() ? 100 * results.front().microseconds /
                                                             results[i].microseconds
                                                       : std::nan(""));
    }
  }
  return chart;
}

bool Report::oursFailed() const {
  return std::any_of(rows_.begin(), rows_.end(),
                     [](const Row& row) { return !row.results[kOurs].ok(); });
}

}  // namespace clfft::bench
