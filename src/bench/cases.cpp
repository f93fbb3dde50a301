#include "bench/cases.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>

#include "math/integers.hpp"

namespace clfft::bench {
namespace {

class Lengths {
 public:
  explicit Lengths(unsigned seed) : random_(seed) {}

  bool oneIn(size_t n) { return random_() % n == 0; }

  std::string smooth(double low, double high, Count largestPrime) {
    return draw(low, high, [&](Count n) { return largestPrimeFactor(n) <= largestPrime; });
  }
  std::string prime(double low, double high) {
    return draw(low, high, [](Count n) { return largestPrimeFactor(n) == n; });
  }
  std::string shape(size_t rank, double low, double high) {
    std::string text;
    for (size_t i = 0; i < rank; ++i) text.append(i == 0 ? "" : "x").append(smooth(low, high, 7));
    return text;
  }
  std::string shape(size_t rank) { return rank == 2 ? shape(2, 32, 3000) : shape(rank, 16, 220); }

 private:
  /// The first accepted length at or above a point that is uniform on a log scale.
  template <class Accept>
  std::string draw(double low, double high, const Accept& accept) {
    const double fraction = static_cast<double>(random_() % 10000) / 10000;
    auto n = static_cast<Count>(low * std::pow(high / low, fraction));
    while (!accept(n)) ++n;
    return std::to_string(n);
  }

  std::mt19937_64 random_;
};

}  // namespace

std::vector<Case> readCases(std::istream& text, size_t bytes) {
  std::vector<Case> cases;
  size_t number = 0;
  for (std::string line; std::getline(text, line);) {
    if (++number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    std::istringstream fields(line.substr(0, line.find('#')));
    Case next;
    std::string surplus;
    if (!(fields >> next.family)) continue;
    try {
      if (!(fields >> next.name) || fields >> surplus)
        throw std::invalid_argument("expected a family and a case");
      next.transform = tools::parseCase(next.name);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument("line " + std::to_string(number) +
                                  " of the cases: " + error.what());
    }
    if (tools::Transform& t = next.transform; t.batch == 0) {
      t.batch = 1;
      const size_t item = t.scalarBytes() * std::min(t.bufferBytes(t.in) / t.scalarBytes(t.in),
                                                     t.bufferBytes(t.out) / t.scalarBytes(t.out));
      t.batch = std::max<size_t>(bytes / item, 1);
    }
    cases.push_back(std::move(next));
  }
  return cases;
}

std::string randomCases(size_t perFamily, unsigned seed) {
  Lengths lengths(seed);
  std::string text;
  const auto add = [&](const char* prefix, const auto& draw, const char* batch = "") {
    for (size_t i = 0; i < perFamily; ++i) {
      text.append(prefix).append(draw(i));
      text.append(lengths.oneIn(4) ? ":d" : ":s").append(batch).append("\n");
    }
  };
  add("smooth c2c:", [&](size_t) { return lengths.smooth(20, 12000, 13); });
  add("large c2c:", [&](size_t) { return lengths.smooth(20000, 8e6, 7); });
  add("prime c2c:", [&](size_t) { return lengths.prime(17, 100000); });
  add("real ", [&](size_t i) {
    std::string kind = lengths.oneIn(2) ? "r2c:" : "c2r:";
    return kind.append(i % 3 == 0 ? lengths.smooth(64, 2e6, 7) : lengths.shape(i % 3 + 1));
  });
  add("multi c2c:", [&](size_t i) { return lengths.shape(2 + i % 2); });
  add(
      "+lone ",
      [&](size_t i) {
        std::string kind = lengths.oneIn(2) ? "r2c:" : "c2c:";
        return kind.append(i % 3 == 0 ? lengths.smooth(1000, 8e6, 7) : lengths.shape(i % 3 + 1));
      },
      ":1");
  add(
      "+medium ",
      [&](size_t i) {
        std::string kind = lengths.oneIn(2) ? "c2c:" : (lengths.oneIn(2) ? "r2c:" : "c2r:");
        const size_t rank = i % 3 + 1;
        return kind.append(lengths.shape(rank, std::exp2(16.0 / static_cast<double>(rank)),
                                         std::exp2(22.0 / static_cast<double>(rank))));
      },
      ":1");
  return text;
}

}  // namespace clfft::bench
