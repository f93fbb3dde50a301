#include "runtime/tuner.hpp"

#include <algorithm>
#include <limits>

#include "model/describe.hpp"
#include "model/text.hpp"
#include "plan/compiling.hpp"
#include "plan/tuning/keys.hpp"
#include "plan/tuning/tuned_choice.hpp"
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
  Tuner(Compiler& compiler, Chooser& chooser, const LaunchTimer& timer, Environment environment)
      : compiler_(compiler),
        chooser_(chooser),
        traits_(chooser.device()),
        timer_(timer),
        environment_(std::move(environment)) {
    // The losers would only push useful kernels out of the disk cache.
    environment_.cacheDirectory.clear();
  }

  /// The fastest cut without fusion and the fastest with it are both tuned, and then compared.
  Choice fastestPlan(std::span<const Choice> cuts) {
    std::vector<Choice> apart;
    std::vector<Choice> fused;
    for (const Choice& cut : cuts) {
      apart.push_back(chooser_.launched(cut, kUnfused));
      // Also where the model expects a small loss.
      constexpr double kBenefitOfDoubt = 0.8;
      Choice choice = chooser_.launched(cut, kBenefitOfDoubt);
      if (choice.launches.plans.size() < cut.plan.passes.size()) fused.push_back(std::move(choice));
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
      Blueprint blueprint{plans};
      for (LaunchPlan& plan : blueprint.launches)
        plan.registerLimit = registerLimitFor(plan, traits_);
      return compiler_.buildAll(blueprint, allowed, environment_);
    } catch (const Error& error) {
      environment_.log(concat("not tuning with ", describe(plans.front().passes.front().schedule),
                              ": ", error.what()));
      return {};
    }
  }

  double secondsFor(const Choice& choice) {
    std::vector<Launch> launches = build(choice.launches.plans);
    return launches.empty() ? kUnusable : timer_.secondsInARow(std::move(launches));
  }

  double secondsFor(const LaunchPlan& plan) {
    const std::vector<Launch> launches = build({plan});
    return launches.empty() ? kUnusable : timer_.seconds(launches.front());
  }

  /// The first, unless another is faster by the margin.
  template <class Rival>
  Rival fastestOf(const std::vector<Rival>& choices) {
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
    const std::vector<RatedLaunch> ranked =
        Fusions(traits_, chooser_.request().demands).rank(passes);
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

  Choice withBestLaunches(Choice choice) {
    // Slices repeat their launches.
    const std::vector<std::size_t> originals = originalsOf(choice.launches.plans);
    std::span<const Pass> rest = choice.plan.passes;
    for (std::size_t i = 0; i < choice.launches.plans.size(); ++i) {
      LaunchPlan& launch = choice.launches.plans[i];
      const std::span passes = rest.first(launch.passes.size());
      rest = rest.subspan(passes.size());
      if (originals[i] == i)
        launch = launch.isFused() ? fastestFused(passes) : fastestAlone(launch);
      const LaunchPlan& original = choice.launches.plans[originals[i]];
      launch.pace = original.pace;
      for (std::size_t pass = 0; pass < passes.size(); ++pass)
        launch.passes[pass].schedule = original.passes[pass].schedule;
    }
    return choice;
  }

  Compiler& compiler_;
  Chooser& chooser_;
  const DeviceTraits& traits_;
  const LaunchTimer& timer_;
  Environment environment_;
};

}  // namespace

void tune(Compiler& compiler, const Request& request, const Environment& environment) {
  TuningFile(compiler.facts(), environment).requireReplaceable();
  const std::shared_ptr<const Routine> routine = compiler.routineFor(request, environment);
  Chooser chooser(request, routine->traits);
  const std::vector<Choice> cuts = chooser.cuts();
  Count scratchBytes = 0;
  Count filterBytes = 0;
  for (const Choice& cut : cuts) {
    scratchBytes = std::max(scratchBytes, cut.plan.scratchBytes);
    const std::optional<FilterSpectrum>& spectrum = cut.plan.spectrum;
    filterBytes = std::max(filterBytes, spectrum ? spectrum->bytes(request.program.precision) : 0);
  }
  const LaunchTimer timer(compiler.device(), request, static_cast<std::size_t>(scratchBytes),
                          filterBytes);
  const Choice best = Tuner(compiler, chooser, timer, environment).fastestPlan(cuts);
  TuningFile::update(compiler.facts(), environment,
                     [&](TuningTable& table) { table.set(keyOf(request), textOf(best)); });
}

}  // namespace clfft
