#include "plan/cuts.hpp"

#include <algorithm>

#include "plan/fusion/chains.hpp"
#include "plan/plan.hpp"

namespace clfft {
namespace {

constexpr std::array<Count, 2> kOtherCuts{4, 8};

std::optional<Cut> otherCut(Count number, const Plan& usual, const Request& request,
                            DeviceTraits device) {
  constexpr Count kLeastLocalBytes = 256;
  device.limits.localBytes /= number;
  if (device.limits.localBytes < kLeastLocalBytes) return std::nullopt;
  std::optional<Plan> plan = planPasses(request, device);
  if (!plan || plan->scratchBytes > usual.scratchBytes) return std::nullopt;
  return Cut{number, std::move(*plan)};
}

std::vector<Cut> withOtherCuts(Plan usual, const Request& request, const DeviceTraits& device) {
  std::vector<Cut> cuts{{.plan = std::move(usual)}};
  for (const Count number : kOtherCuts) {
    std::optional<Cut> cut = otherCut(number, cuts.front().plan, request, device);
    const auto same = [&](const Cut& known) { return known.plan.passes == cut->plan.passes; };
    if (cut && std::none_of(cuts.begin(), cuts.end(), same)) cuts.push_back(std::move(*cut));
  }
  return cuts;
}

/// The plan that a line of a tuning file describes, or what is wrong with that line.
std::variant<ScheduledPlan, std::string_view> follow(const PlanChoice& choice, const Plan& usual,
                                                     const Request& request,
                                                     const DeviceTraits& device) {
  const std::optional<Cut> cut =
      choice.cut == 1 ? Cut{.plan = usual} : otherCut(choice.cut, usual, request, device);
  if (!cut) return "there is no such cut";
  ScheduledPlan plan{*cut};
  std::span<const Pass> rest = cut->plan.passes;
  for (const FusionChoice& launch : choice.launches) {
    const std::size_t count = std::max<std::size_t>(launch.schedules.size(), 1);
    if (count > rest.size()) return "the plan has fewer passes";
    const std::optional<LaunchPlan> made =
        count == 1 ? launchAlone(rest.front(), device)
                   : Fusions(device, request.demands.overlap).follow(launch, rest.first(count));
    if (!made) return "those passes cannot be fused with those schedules";
    plan.launches.push_back(*made);
    plan.launches.back().tuned = count > 1;
    rest = rest.subspan(count);
  }
  if (!rest.empty()) return "the plan has more passes";
  return plan;
}

std::optional<ScheduledPlan> tunedPlan(const Plan& usual, const Request& request,
                                       const DeviceTraits& device, TuningTable& tuning) {
  std::optional<ScheduledPlan> plan;
  tuning.findPlan(usual.passes, [&](const PlanChoice& choice) -> Fault {
    auto followed = follow(choice, usual, request, device);
    if (const auto* fault = std::get_if<std::string_view>(&followed)) return *fault;
    plan = std::get<ScheduledPlan>(std::move(followed));
    return std::nullopt;
  });
  return plan;
}

ScheduledPlan cheapestPlan(Plan usual, const Request& request, const DeviceTraits& device) {
  const bool mayGain = device.mayFuse() && usual.passes.size() > 1;
  std::vector<Cut> cuts = mayGain ? withOtherCuts(std::move(usual), request, device)
                                  : std::vector<Cut>{{.plan = std::move(usual)}};
  std::optional<ScheduledPlan> best;
  double least = 0;
  for (Cut& cut : cuts) {
    auto [launches, cycles] = launchesFor(cut.plan.passes, request.demands.overlap, device);
    if (best && cycles >= least) continue;
    best = {std::move(cut), std::move(launches)};
    least = cycles;
  }
  return std::move(best).value();
}

}  // namespace

std::vector<Cut> cutsOf(const Request& request, const DeviceTraits& device) {
  std::optional<Plan> usual = planPasses(request, device);
  return usual ? withOtherCuts(std::move(*usual), request, device) : std::vector<Cut>();
}

std::optional<ScheduledPlan> schedulePlan(const Request& request, const DeviceTraits& device,
                                          TuningTable& tuning) {
  std::optional<Plan> usual = planPasses(request, device);
  if (!usual) return std::nullopt;
  std::optional<ScheduledPlan> plan = tunedPlan(*usual, request, device, tuning);
  if (!plan) plan = cheapestPlan(std::move(*usual), request, device);
  for (LaunchPlan& launch : plan->launches) {
    auto& [pass, schedule] = launch.passes.front();
    if (const auto tuned = launch.isFused() ? std::nullopt : tuning.find(pass, device)) {
      schedule = *tuned;
      launch.tuned = true;
    }
  }
  if (device.vectorBytes > 0)
    plan->launches = chained(plan->launches, request.demands.overlap, device);
  return plan;
}

}  // namespace clfft
