#include "plan/shortlist.hpp"

#include <algorithm>
#include <cmath>

#include "plan/cost/cost_model.hpp"
#include "plan/planner.hpp"

namespace clfft {
namespace {

double bitsOf(Count length) {
  return std::log2(toDouble(length));
}

/// The entries with the lowest estimates, without those.
template <class Entry>
std::vector<Entry> cheapest(std::vector<std::pair<double, Entry>> rated, std::size_t count) {
  std::sort(rated.begin(), rated.end());
  std::vector<Entry> entries;
  for (std::size_t i = 0; i < std::min(count, rated.size()); ++i)
    entries.push_back(rated[i].second);
  return entries;
}

}  // namespace

/// A pass of columns and a twiddle, over all of the problem's points.
double Shortlist::factorCycles(Count length) {
  if (length > planner_.largestTile()) return Split().cycles;
  constexpr Count kWideTile = 16;
  const Count lines = roundUp(planner_.linesOf(length), kWideTile);
  PassDraft columns{.tile = {{.length = length, .in = lines, .out = lines}},
                    .loops = {{.length = lines, .in = 1, .out = 1, .column = 1}},
                    .sink = {{.buffer = Buffer::Scratch}}};
  planner_.addTransform(columns, 0, length);
  columns.steps.emplace_back(Twiddle{.order = length * lines, .columns = lines});
  // The lines were rounded up, but a pass with few of them gains little by having fewer.
  const double share = std::max(toDouble(planner_.linesOf(1)) / toDouble(length * lines), 0.5);
  // Short factors all cost one trip, but leave their neighbours few columns: prefer even ones.
  constexpr double kUnevenness = 0.001;
  const double bits = bitsOf(length);
  return planner_.rate(std::move(columns)).cycles * share * (1 + kUnevenness * bits * bits);
}

const Split& Shortlist::split(Count length, Count factorCount) {
  const std::pair key(length, factorCount);
  if (const auto known = splits_.find(key); known != splits_.end()) return known->second;
  if (factorCount == 1) return splits_[key] = {{length}, factorCycles(length)};

  Split best;
  const double root = std::pow(toDouble(length), 1 / toDouble(factorCount));
  const std::vector<Count> divisors =
      divisorsUpTo(length, std::min(planner_.largestTile(), length / 2));
  // The smallest factor is at most that root. Try those nearest to it first.
  constexpr int kMostTries = 8;
  int tries = 0;
  for (auto factor = divisors.rbegin(); factor != divisors.rend() && tries < kMostTries; ++factor) {
    if (*factor == 1 || toDouble(*factor) > root + 0.5) continue;
    const Split& others = split(length / *factor, factorCount - 1);
    if (!std::isfinite(others.cycles)) continue;
    ++tries;
    if (const double cycles = others.cycles + split(*factor, 1).cycles; cycles < best.cycles) {
      best = {others.factors, cycles};
      best.factors.push_back(*factor);
    }
  }
  return splits_[key] = std::move(best);
}

std::vector<Split> Shortlist::splits(Count length, Count fewest) {
  const std::vector<Count> primes = primeFactors(length);
  std::vector<Split> found;
  if (primes.empty() || primes.back() > planner_.largestTile()) return found;
  for (Count count = fewest; count <= std::ssize(primes) && found.size() < 2; ++count) {
    const Split& candidate = split(length, count);
    if (std::isfinite(candidate.cycles)) found.push_back(candidate);
  }
  constexpr double kClose = 1.1;
  if (found.size() == 2 && found.back().cycles > kClose * found.front().cycles) found.pop_back();
  return found;
}

std::vector<Count> Shortlist::realFactors(Count length) {
  const Count largest = planner_.largestTile();
  std::vector<Count> factors = divisorsUpTo(length, std::min(2 * largest, length / 2));
  // Factors far from an even share of two or three passes are not worth rating.
  constexpr std::size_t kMostRated = 24;
  const auto imbalance = [&](Count factor) {
    return std::min(std::abs(bitsOf(factor) - bitsOf(length) / 2),
                    std::abs(bitsOf(factor) - bitsOf(length) / 3));
  };
  if (factors.size() > kMostRated && length < largest * largest) {
    std::sort(factors.begin(), factors.end(),
              [&](Count a, Count b) { return imbalance(a) < imbalance(b); });
    factors.resize(kMostRated);
  }

  std::vector<std::pair<double, Count>> rated;
  for (const Count factor : factors) {
    if (factor == 1) continue;
    const double realCycles = split(factor % 2 == 0 && factor > 2 ? factor / 2 : factor, 1).cycles;
    if (!std::isfinite(realCycles)) continue;
    // A cofactor with a large prime has no split. It takes three passes over twice the points or
    // more.
    constexpr double kBluesteinTrips = 8;
    double complexCycles = kBluesteinTrips * realCycles;
    for (const Split& each : splits(length / factor, 1))
      complexCycles = std::min(complexCycles, each.cycles);
    const double kept = 2 * toDouble(hermitianLength(factor)) / toDouble(factor);
    rated.emplace_back(realCycles + kept * complexCycles, factor);
  }
  // These estimates know nothing of how the columns are aligned.
  constexpr std::size_t kPlanned = 8;
  return cheapest(std::move(rated), kPlanned);
}

std::vector<std::vector<Count>> Shortlist::bluesteinSplits(Count length) {
  std::vector<std::pair<double, std::vector<Count>>> rated;
  for (const Count longer : convolutionLengthsFor(length)) {
    for (const Split& each : splits(longer, 2))
      rated.emplace_back(each.cycles * toDouble(longer), each.factors);
  }
  constexpr std::size_t kPlanned = 3;
  return cheapest(std::move(rated), kPlanned);
}

}  // namespace clfft
