#include "client/command_line/sweep.hpp"

#include <algorithm>
#include <stdexcept>

#include "client/command_line/typed_values.hpp"
#include "tools/parsing.hpp"

namespace clfft::client {
namespace {

using tools::split;
using Sizes = std::vector<std::vector<size_t>>;

constexpr size_t kMostSizes = 100'000;
constexpr const char* kSweepForms = "sizes and ranges such as 100,64x64,16..64:4,2^4..2^8";

/// The lengths that one axis takes. Between two powers, it is the exponent that steps.
struct AxisRange {
  Term first;
  size_t step = 1;
  size_t count = 1;

  [[nodiscard]] size_t at(size_t index) const {
    return Term{first.base, first.exponent + index * step}.value("a length in --sweep");
  }
};

void requireRoom(size_t count, size_t factor = 1) {
  if (count > kMostSizes / factor)
    throw std::invalid_argument("--sweep has more than " + std::to_string(kMostSizes) + " sizes");
}

std::invalid_argument notARange(const std::string& item) {
  return std::invalid_argument(
      inQuotes(item) +
      " in --sweep is not a rising range such as 16..64:4, 2^4..2^8 or 8x8..64x64:8");
}

AxisRange rangeOf(const std::string& from, const std::string& to, const std::string& by,
                  const std::string& item) {
  const Term first = readTerm(from, "a length in --sweep", 1, kSweepForms);
  const Term last = readTerm(to, "a length in --sweep", 1, kSweepForms);
  const size_t step = readTerm(by, "a step in --sweep", 1, kSweepForms).value("a step in --sweep");
  if (first.base != last.base || first.exponent > last.exponent) throw notARange(item);
  const size_t count = (last.exponent - first.exponent) / step + 1;
  requireRoom(count);
  return {first, step, count};
}

/// "FROM..TO:STEP" in pieces, or just "FROM".
struct RangeText {
  explicit RangeText(const std::string& text) {
    const std::vector<std::string> stepped = split(text, ":");
    const std::vector<std::string> ends = split(stepped.front(), "..");
    wellFormed = stepped.size() <= ends.size() && ends.size() <= 2;
    from = ends.front();
    to = ends.back();
    if (stepped.size() > 1) step = stepped.back();
  }

  bool wellFormed = false;
  std::string from;
  std::string to;
  std::string step = "1";
};

/// All axes step together, but for those whose ends are equal.
Sizes cornerToCorner(const RangeText& range, const std::string& item) {
  const std::vector<std::string> from = splitAxes(range.from);
  const std::vector<std::string> to = splitAxes(range.to);
  std::vector<std::string> steps = splitAxes(range.step);
  if (steps.size() == 1) steps.assign(from.size(), range.step);
  if (steps.size() != from.size()) throw notARange(item);

  std::vector<AxisRange> axes;
  for (size_t i = 0; i < from.size(); ++i) axes.push_back(rangeOf(from[i], to[i], steps[i], item));
  Sizes sizes(std::ranges::max(axes, {}, &AxisRange::count).count);
  for (const AxisRange& axis : axes) {
    if (axis.count != 1 && axis.count != sizes.size()) {
      throw std::invalid_argument("the axes of " + inQuotes(item) +
                                  " in --sweep take different numbers of steps; give each its "
                                  "own step, as in 16x8..64x32:16x8, or range, as in 16..64x8..32");
    }
    for (size_t i = 0; i < sizes.size(); ++i) sizes[i].push_back(axis.at(i % axis.count));
  }
  return sizes;
}

Sizes everyCombination(const std::string& item) {
  Sizes sizes(1);
  for (const std::string& text : splitAxes(item)) {
    const RangeText range(text);
    if (!range.wellFormed) throw notARange(item);
    const AxisRange axis = rangeOf(range.from, range.to, range.step, item);
    requireRoom(sizes.size(), axis.count);
    Sizes longer;
    for (const std::vector<size_t>& size : sizes) {
      for (size_t i = 0; i < axis.count; ++i) longer.emplace_back(size).push_back(axis.at(i));
    }
    sizes = std::move(longer);
  }
  return sizes;
}

Sizes sizesOf(const std::string& item) {
  constexpr size_t kMostAxes = 32;
  const RangeText range(item);
  const size_t axes = splitAxes(range.from).size();
  const bool hasCorners = range.wellFormed && axes == splitAxes(range.to).size();
  if ((hasCorners ? axes : splitAxes(item).size()) > kMostAxes)
    throw std::invalid_argument(inQuotes(item) + " in --sweep has more than 32 axes");
  // In "8..32:8x4" the x starts an axis: a range of one axis has one step.
  if (hasCorners && (axes > 1 || splitAxes(item).size() == 1)) return cornerToCorner(range, item);
  return everyCombination(item);
}

}  // namespace

Sizes parseSweep(const std::string& text) {
  Sizes sizes;
  for (const std::string& item : split(text, ",")) {
    const Sizes more = sizesOf(item);
    requireRoom(sizes.size() + more.size());
    sizes.insert(sizes.end(), more.begin(), more.end());
  }
  return sizes;
}

}  // namespace clfft::client
