#include "bench/host_engine.hpp"

#include <array>
#include <limits>

#include "tools/stopwatch.hpp"

namespace clfft::bench {

Runner HostEngine::planForBestThreads(const Transform& transform,
                                      const std::function<Runner(int)>& plan) const {
  constexpr size_t kSmallBytes = size_t{2} << 20;
  if (threads_ == 1 || transform.bufferBytes(transform.in) > kSmallBytes) return plan(threads_);

  constexpr int kRounds = 5;
  constexpr int kRunsInRound = 8;
  const std::array runners{plan(1), plan(threads_)};
  Runner fastest;
  double least = std::numeric_limits<double>::infinity();
  for (int round = 0; round < kRounds; ++round) {
    for (const Runner& run : runners) {
      const double seconds = tools::secondsFor([&] {
        for (int i = 0; i < kRunsInRound; ++i) run();
      });
      if (seconds < least) fastest = run;
      least = std::min(least, seconds);
    }
  }
  return fastest;
}

}  // namespace clfft::bench
