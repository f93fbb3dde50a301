#include "profile/figures.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace clfft {
namespace {

bool hasGaps(const Problem& problem, Side side) {
  const std::vector<Axis> axes = storedAxes(problem, side);
  return extent(axes, side) != elementCount(axes);
}

}  // namespace

void Durations::add(double seconds) {
  if (reservoir_.size() < kReservoir) {
    reservoir_.push_back(seconds);
  } else if (const auto place = std::uniform_int_distribution<std::uint64_t>(0, count_)(random_);
             place < kReservoir) {
    reservoir_[static_cast<std::size_t>(place)] = seconds;
  }
  ++count_;
  total_ += seconds;
}

std::optional<clfftStatistics> Durations::statistics() const {
  if (reservoir_.empty()) return std::nullopt;
  return summarize(reservoir_, 0);
}

void Work::add(double seconds, double bytesMoved) {
  times.add(seconds);
  bytes += bytesMoved;
}

std::optional<double> Work::bytesPerSecond() const {
  const std::optional<clfftStatistics> statistics = times.statistics();
  if (!statistics || statistics->median <= 0) return std::nullopt;
  return bytes / static_cast<double>(times.count()) / statistics->median;
}

std::string Subject::layout() const {
  if (preparesFilter) return "its filter";
  if (!formula.empty()) return "its arrays";
  std::vector<std::string> words{inPlace ? "in place" : "out of place"};
  if (problem.input == Layout::Planar || problem.output == Layout::Planar)
    words.emplace_back("planar");
  if (hasGaps(problem, Side::In) || hasGaps(problem, Side::Out)) words.emplace_back("with gaps");
  if (problem.pre || problem.post) words.emplace_back("callbacks");
  return join(words, ", ");
}

std::vector<const TransformFigures*> byTotalTime(const Figures& figures) {
  std::vector<const TransformFigures*> sorted;
  sorted.reserve(figures.transforms.size());
  for (const TransformFigures& transform : figures.transforms) sorted.push_back(&transform);
  std::stable_sort(sorted.begin(), sorted.end(), [](const auto* a, const auto* b) {
    return a->work.times.total() > b->work.times.total();
  });
  return sorted;
}

}  // namespace clfft
