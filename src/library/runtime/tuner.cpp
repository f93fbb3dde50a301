#include "runtime/tuner.hpp"

#include <algorithm>
#include <limits>

#include "model/describe.hpp"
#include "model/text.hpp"
#include "plan/cuts.hpp"
#include "runtime/launch_timer.hpp"
#include "runtime/tuning_file.hpp"

namespace clfft {
namespace {

constexpr std::size_t kCandidates = 12;
constexpr double kUnusable = std::numeric_limits<double>::infinity();

/// A challenger must win by more than timing noise.
constexpr double kMargin = 1.01;

/// The model's best, but no more than a few with the same radices or the same tile: where the
/// model is wrong, it is wrong about all of those alike.
std::vector<Schedule> candidatesFor(const Pass& pass, const DeviceTraits& traits) {
  std::vector<Schedule> chosen;
  for (const RatedSchedule& rated : rankSchedules(pass, traits)) {
    const auto sharing = [&](auto member) {
      return std::count_if(chosen.begin(), chosen.end(), [&](const Schedule& other) {
        return tilingOf(other).*member == tilingOf(rated.schedule).*member;
      });
    };
    if (sharing(&Tiling::radices) < 4 && sharing(&Tiling::lines) < 6)
      chosen.push_back(rated.schedule);
    if (chosen.size() == kCandidates) break;
  }
  return chosen;
}

class Tuner {
 public:
  Tuner(Compiler& compiler, const Request& request, const DeviceTraits& traits,
        const LaunchTimer& timer, Environment environment)
      : compiler_(compiler),
        request_(request),
        traits_(traits),
        timer_(timer),
        environment_(std::move(environment)) {
    // The losers would only push useful kernels out of the disk cache.
    environment_.cacheDirectory.clear();
  }

  /// The fastest cut without fusion and the fastest with it are both tuned, and then compared.
  ScheduledPlan fastestPlan(std::span<const Cut> cuts) {
    DeviceTraits unfused = traits_;
    unfused.fusionCacheBytes = 0;
    std::vector<ScheduledPlan> apart;
    std::vector<ScheduledPlan> fused;
    for (const Cut& cut : cuts) {
      const std::vector<Pass>& passes = cut.plan.passes;
      apart.push_back({cut, launchesFor(passes, request_.demands.overlap, unfused).plans});
      if (!traits_.mayFuse()) continue;
      // Also where the model expects a small loss.
      constexpr double kBenefitOfDoubt = 0.8;
      ScheduledPlan plan{
          cut, launchesFor(passes, request_.demands.overlap, traits_, kBenefitOfDoubt).plans};
      if (plan.launches.size() < passes.size()) fused.push_back(std::move(plan));
    }
    std::vector finalists{withBestLaunches(fastestOf(apart))};
    if (!fused.empty()) finalists.push_back(withBestLaunches(fastestOf(fused)));
    return fastestOf(finalists);
  }

 private:
  /// Empty if the device refuses a kernel.
  std::vector<Launch> build(const std::vector<LaunchPlan>& plans) {
    try {
      DeviceTraits allowed = traits_;
      return compiler_.buildAll(plans, allowed, environment_);
    } catch (const Error& error) {
      environment_.log(concat("not tuning with ", describe(plans.front().passes.front().schedule),
                              ": ", error.what()));
      return {};
    }
  }

  double secondsFor(const ScheduledPlan& plan) {
    std::vector<Launch> launches = build(plan.launches);
    return launches.empty() ? kUnusable : timer_.secondsInARow(std::move(launches));
  }

  double secondsFor(const LaunchPlan& plan) {
    const std::vector<Launch> launches = build({plan});
    return launches.empty() ? kUnusable : timer_.seconds(launches.front());
  }

  /// The first, unless another is faster by the margin.
  template <class Choice>
  Choice fastestOf(const std::vector<Choice>& choices) {
    std::size_t best = 0;
    double least = kUnusable;
    for (std::size_t i = 0; choices.size() > 1 && i < choices.size(); ++i) {
      if (const double own = secondsFor(choices[i]); own * kMargin < least)
        std::tie(best, least) = std::pair(i, own);
    }
    return choices.at(best);
  }

  LaunchPlan fastestAlone(const LaunchPlan& launch) {
    const Pass& pass = launch.passes.front().pass;
    std::vector<LaunchPlan> rivals{launch};
    const auto add = [&](const Schedule& schedule) {
      if (schedule != rivals.front().passes.front().schedule)
        rivals.push_back({.passes = {{pass, schedule}}});
    };
    for (const Schedule& schedule : candidatesFor(pass, traits_)) add(schedule);
    rivals = {fastestOf(rivals)};
    for (const Count base : {2, 4, 64}) {
      Schedule varied = rivals.front().passes.front().schedule;
      tilingOf(varied).twiddleBase = base;
      add(varied);
    }
    return fastestOf(rivals);
  }

  /// First the schedules, each at its favourite slack, and then the slack.
  LaunchPlan fastestFused(std::span<const Pass> passes) {
    const std::vector<RatedLaunch> ranked = Fusions(traits_, request_.demands.overlap).rank(passes);
    std::vector<LaunchPlan> rivals;
    for (const RatedLaunch& rated : ranked) {
      const auto alike = [&](const LaunchPlan& rival) {
        return rival.passes == rated.launch.passes;
      };
      if (rivals.size() < kCandidates && std::none_of(rivals.begin(), rivals.end(), alike))
        rivals.push_back(rated.launch);
    }
    rivals = {fastestOf(rivals)};
    for (const auto& [launch, cycles] : ranked) {
      if (launch.passes == rivals.front().passes && launch.pace != rivals.front().pace)
        rivals.push_back(launch);
    }
    return fastestOf(rivals);
  }

  ScheduledPlan withBestLaunches(ScheduledPlan plan) {
    // Slices repeat their launches.
    const std::vector<std::size_t> originals = originalsOf(plan.launches);
    std::span<const Pass> rest = plan.cut.plan.passes;
    for (std::size_t i = 0; i < plan.launches.size(); ++i) {
      LaunchPlan& launch = plan.launches[i];
      const std::span passes = rest.first(launch.passes.size());
      rest = rest.subspan(passes.size());
      if (originals[i] == i)
        launch = launch.isFused() ? fastestFused(passes) : fastestAlone(launch);
      const LaunchPlan& original = plan.launches[originals[i]];
      launch.pace = original.pace;
      for (std::size_t pass = 0; pass < passes.size(); ++pass)
        launch.passes[pass].schedule = original.passes[pass].schedule;
    }
    return plan;
  }

  Compiler& compiler_;
  const Request& request_;
  const DeviceTraits& traits_;
  const LaunchTimer& timer_;
  Environment environment_;
};

}  // namespace

void tune(Compiler& compiler, const Request& request, const Environment& environment) {
  TuningFile(compiler.facts(), environment).requireReplaceable();
  const std::shared_ptr<const Routine> routine = compiler.routineFor(request, environment);
  const DeviceTraits& traits = routine->traits;
  const std::vector<Cut> cuts = cutsOf(request, traits);
  const Plan& usual = cuts.front().plan;
  Count filterBytes = 0;
  for (const auto& [number, plan] : cuts)
    filterBytes =
        std::max(filterBytes, plan.spectrum ? plan.spectrum->bytes(request.program.precision) : 0);
  const LaunchTimer timer(compiler.device(), request, static_cast<std::size_t>(usual.scratchBytes),
                          filterBytes);
  const ScheduledPlan best = Tuner(compiler, request, traits, timer, environment).fastestPlan(cuts);

  TuningFile::update(compiler.facts(), environment, [&](TuningTable& table) {
    PlanChoice choice{.cut = best.cut.number};
    for (const LaunchPlan& launch : best.launches) {
      choice.launches.push_back(choiceOf(launch));
      if (!launch.isFused()) table.set(launch.passes.front().pass, launch.passes.front().schedule);
    }
    const bool isDefault = choice.cut == 1 && (!traits.mayFuse() || usual.passes.size() == 1);
    table.setPlan(usual.passes, isDefault ? std::nullopt : std::optional(choice));
  });
}

}  // namespace clfft
