#include "plan/fusion/launches.hpp"

#include <algorithm>

#include "plan/cost/cost_model.hpp"

namespace clfft {
namespace {

/// The same passes, as if their data were at the start of each buffer. Slices become equal.
std::vector<Pass> atOrigin(std::span<const Pass> passes, Overlap overlap) {
  const auto memoryOf = [&](const View& view) {
    return view.buffer == Buffer::Output && overlap != Overlap::None ? Buffer::Input : view.buffer;
  };
  std::vector<Pass> moved(passes.begin(), passes.end());
  std::map<Buffer, Count> starts;
  for (Pass& pass : moved) {
    for (View* view : {&pass.source, &pass.sink})
      view->offset -= starts.try_emplace(memoryOf(*view), view->offset).first->second;
  }
  return moved;
}

/// The best launch for each run of passes that it is asked about.
class BestLaunches {
 public:
  BestLaunches(Ratings& ratings, const Demands& demands)
      : ratings_(ratings), overlap_(demands.overlap), fusions_(ratings.device(), demands) {}

  /// Nothing if the passes cannot be fused.
  std::optional<RatedLaunch> of(std::span<const Pass> passes) {
    const std::vector<Pass> key = atOrigin(passes, overlap_);
    auto found = std::find_if(known_.begin(), known_.end(),
                              [&](const auto& entry) { return entry.first == key; });
    if (found == known_.end()) found = known_.emplace(known_.end(), key, search(passes));
    std::optional<RatedLaunch> best = found->second;
    for (std::size_t i = 0; best && i < passes.size(); ++i) {
      best->launch.passes[i].pass.source = passes[i].source;
      best->launch.passes[i].pass.sink = passes[i].sink;
    }
    return best;
  }

 private:
  std::optional<RatedLaunch> search(std::span<const Pass> passes) {
    if (passes.size() == 1) {
      const auto [schedule, cycles] = ratings_.bestOf(passes.front()).value();
      return RatedLaunch{{.passes = {{passes.front(), schedule}}}, cycles};
    }
    const std::vector<RatedLaunch> ranked = fusions_.rank(passes);
    return ranked.empty() ? std::nullopt : std::optional(ranked.front());
  }

  Ratings& ratings_;
  Overlap overlap_;
  Fusions fusions_;
  std::vector<std::pair<std::vector<Pass>, std::optional<RatedLaunch>>> known_;
};

/// A launch's share of a series of runs, which is how programs use small transforms. The host
/// queues a kernel while the one before it runs. That hides a part of the launch, unless the host
/// is the slower of the two. The ratios were measured on H100s and H200s, whose hosts took 4.4 to
/// 6.5 µs for a launch.
double inSeries(double cycles, const DeviceTraits& device) {
  constexpr double kHidden = 0.45;
  constexpr double kQueueing = 1.35;
  return std::max(cycles - kHidden * launchCycles(device), kQueueing * launchCycles(device));
}

}  // namespace

Launches cheapestDivision(std::size_t passes, std::size_t longest, const LaunchOf& launchOf) {
  // Entry i has the last launch of the best way to run the first i passes, and the cycles of all.
  std::vector<RatedLaunch> upTo(1);
  for (std::size_t end = 1; end <= passes; ++end) {
    for (std::size_t count = 1; count <= std::min(end, longest); ++count) {
      std::optional<RatedLaunch> last = launchOf(end - count, count);
      if (!last) continue;
      last->cycles += upTo[end - count].cycles;
      if (count == 1) {
        upTo.push_back(std::move(*last));
      } else if (last->cycles < upTo.back().cycles) {
        upTo.back() = std::move(*last);
      }
    }
  }

  Launches launches{.cycles = upTo.back().cycles};
  for (std::size_t end = passes; end > 0; end -= launches.plans.back().passes.size())
    launches.plans.push_back(std::move(upTo[end].launch));
  std::reverse(launches.plans.begin(), launches.plans.end());
  return launches;
}

Launches launchesFor(std::span<const Pass> passes, const Demands& demands, Ratings& ratings,
                     double fusedWeight) {
  const DeviceTraits& device = ratings.device();
  BestLaunches bestLaunches(ratings, demands);
  const auto launchOf = [&](std::size_t first, std::size_t count) {
    std::optional<RatedLaunch> best = bestLaunches.of(passes.subspan(first, count));
    if (best) best->cycles = (count > 1 ? fusedWeight : 1) * inSeries(best->cycles, device);
    return best;
  };
  return cheapestDivision(passes.size(),
                          device.mayFuse() && fusedWeight < kUnfused ? kMostFused : 1, launchOf);
}

}  // namespace clfft
