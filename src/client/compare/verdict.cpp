#include "client/compare/verdict.hpp"

#include <algorithm>
#include <cmath>

#include "client/common/summary.hpp"

namespace clfft::client {
namespace {

// Rounds do not see what stays the same through a process, so a change must also exceed these
// ratios. src/bench/compare_trial.py tries them. A CPU shares its cores and caches with other work.
constexpr double kLeastChange = 1.05;
constexpr double kLeastChangeOnCpu = 1.2;
constexpr double kLeastChangeOnCpuWithoutRounds = 2;

Change changeBeyondNoise(const Comparison& comparison) {
  if (comparison.ratio > comparison.noise) return Change::Slower;
  return 1 / comparison.ratio > comparison.noise ? Change::Faster : Change::WithinNoise;
}

void compareRounds(const Rounds& old, const Rounds& now, const Circumstances& circumstances,
                   Comparison& comparison) {
  // The largest of n errors grows as sqrt(ln n).
  const double errors = std::sqrt(1 + std::log(static_cast<double>(circumstances.comparisons)));
  const double yardstickRatio = now.yardstickSeconds / old.yardstickSeconds;
  // A transform does not follow a change of pace exactly as the yardstick does.
  const double mismatch = 0.1 * std::abs(std::log(yardstickRatio));
  comparison.ratio = now.cost / old.cost;
  comparison.yardstickRatio = yardstickRatio;
  comparison.noise = (circumstances.onCpu ? kLeastChangeOnCpu : kLeastChange) *
                     std::exp(errors * std::hypot(old.error, now.error) + mismatch);
}

/// The copy kernel is a rough yardstick, so it may explain a change away, but not make one.
void compareMedians(const Measurement& old, const Measurement& now,
                    const Circumstances& circumstances, Comparison& comparison) {
  const double raw = now.median / old.median;
  const double pace = now.copyBytesPerSecond / old.copyBytesPerSecond;
  const bool knowsPace = circumstances.sameDevice && std::isnormal(pace);
  comparison.ratio =
      knowsPace ? std::clamp(raw * pace, std::min(raw, 1.0), std::max(raw, 1.0)) : raw;
  comparison.noise = circumstances.onCpu ? kLeastChangeOnCpuWithoutRounds : kLeastChange;
  if (now.medianLow <= old.medianHigh && old.medianLow <= now.medianHigh)
    comparison.noise = std::max({comparison.noise, raw, 1 / raw});
}

}  // namespace

std::optional<Rounds> summarizeRounds(const std::vector<RoundTimes>& rounds) {
  std::vector<double> yardsticks;
  std::vector<double> logCosts;
  for (const RoundTimes& round : rounds) {
    if (round.transform <= 0 || round.yardstick <= 0) continue;
    yardsticks.push_back(round.yardstick);
    logCosts.push_back(std::log(round.transform / round.yardstick));
  }
  if (logCosts.empty()) return std::nullopt;
  // The median of n normal samples has a standard error of 0.93 interquartile ranges / sqrt(n).
  const clfftStatistics costs = summarize(logCosts);
  return Rounds{.count = logCosts.size(),
                .yardstickSeconds = summarize(yardsticks).median,
                .cost = std::exp(costs.median),
                .error = 0.93 * (costs.percentile75 - costs.percentile25) /
                         std::sqrt(static_cast<double>(logCosts.size()))};
}

Comparison judge(const Measurement& old, const Measurement& now,
                 const Circumstances& circumstances) {
  Comparison comparison{.oldMedian = old.median};
  if (old.rounds && now.rounds && circumstances.sameDevice) {
    compareRounds(*old.rounds, *now.rounds, circumstances, comparison);
  } else {
    compareMedians(old, now, circumstances, comparison);
  }
  comparison.change = changeBeyondNoise(comparison);
  return comparison;
}

}  // namespace clfft::client
