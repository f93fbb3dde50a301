#include "plan/choices.hpp"

#include <algorithm>

#include "model/access.hpp"
#include "plan/compiling.hpp"
#include "plan/cost/cost_model.hpp"
#include "plan/fusion/chains.hpp"
#include "plan/fusion/ring.hpp"

namespace clfft {

namespace {

/// Whether it is one pass that several could not beat. A lone tile, which leaves the device idle,
/// is no such pass; nor is one whose tile is too large for whole cache lines.
bool runsAtSpeedOfMemory(const Choice& choice, const DeviceTraits& device) {
  constexpr double kLeastForTwoPasses = 1.2;
  const std::vector<Pass>& passes = choice.plan.passes;
  const Count bytes = accessOf(passes.front(), Side::In).distinctBytes +
                      accessOf(passes.front(), Side::Out).distinctBytes;
  return passes.size() == 1 &&
         choice.launches.cycles <= kLeastForTwoPasses * leastPassCycles(bytes, device);
}

bool hasFormula(const Program& program) {
  return std::ranges::any_of(
      program.nodes, [](const Node& node) { return std::holds_alternative<Formula>(node.action); });
}

/// Whether the launch fits the portable limits unchanged, with the padding of its local memory.
bool runsOn(const DeviceTraits& portable, const LaunchPlan& launch) {
  const auto& [pass, schedule] = launch.passes.front();
  const auto* gpu = std::get_if<GpuSchedule>(&schedule);
  return !launch.isFused() && !faultOf(pass, schedule, portable) &&
         (gpu == nullptr || gpu->localBudget <= portable.limits.localBytes);
}

}  // namespace

Chooser::Chooser(Request request, const DeviceTraits& device)
    : request_(std::move(request)), ratings_(device), usual_(planPasses(request_, ratings_)) {}

std::optional<Plan> Chooser::cut(Count number) const {
  if (number == 1) return usual_;
  constexpr Count kLeastLocalBytes = 256;
  DeviceTraits smaller = device();
  smaller.limits.localBytes /= number;
  if (smaller.limits.localBytes < kLeastLocalBytes) return std::nullopt;
  std::optional<Plan> plan = planPasses(request_, smaller);
  return plan && hasUsualScratch(*plan) ? plan : std::nullopt;
}

bool Chooser::hasUsualScratch(const Plan& plan) const {
  // A real pass of p points keeps p / 2 + 1 residues, which is a larger share if p is smaller.
  const Count usual = usual_.value().scratchBytes;
  return plan.scratchBytes <= usual ||
         plan.scratchBytes <=
             std::min(request_.demands.scratchLimit, saturatingSum(usual, usual / 16));
}

std::vector<Choice> Chooser::cuts() const {
  std::vector<Choice> all{{.plan = usual_.value()}};
  std::vector<Count> numbers{4, 8};
  // Where no two of three passes can be fused, four smaller ones may make two pairs.
  if (usual_->passes.size() == 3) numbers.insert(numbers.end(), {16, 32});
  for (const Count number : numbers) {
    std::optional<Plan> plan = cut(number);
    const auto same = [&](const Choice& known) { return known.plan.passes == plan->passes; };
    if (plan && std::none_of(all.begin(), all.end(), same))
      all.push_back({number, std::move(*plan)});
  }
  return all;
}

Choice Chooser::launched(Choice choice, double fusedWeight) {
  choice.launches = launchesFor(choice.plan.passes, request_.demands, ratings_, fusedWeight);
  return choice;
}

Choice Chooser::cheapestCut() {
  // Where fused and separate passes were rated alike, the separate ones were mostly faster.
  constexpr double kFusedWeight = 1.04;
  Choice first = launched({.plan = usual_.value()}, kFusedWeight);
  if (!device().mayFuse() || runsAtSpeedOfMemory(first, device())) return first;
  std::vector<Choice> all = cuts();
  for (Choice& choice : all) choice = launched(std::move(choice), kFusedWeight);
  return *std::min_element(all.begin(), all.end(), [](const Choice& a, const Choice& b) {
    return a.launches.cycles < b.launches.cycles;
  });
}

Choice Chooser::best() {
  Choice cheapest = cheapestCut();
  const DeviceTraits portable = device().withinPromises();
  const std::vector<LaunchPlan>& launches = cheapest.launches.plans;
  if (hasFormula(request_.program) ||
      std::ranges::all_of(launches, [&](const auto& each) { return runsOn(portable, each); }))
    return cheapest;

  // The estimates for large groups and fused passes are less sure. On an H100, transforms that were
  // rated less than this far ahead gained nothing in the mean, and some lost a tenth. Formulas did
  // gain, up to a sixth.
  constexpr double kLead = 1.05;
  Chooser modest(request_, portable);
  if (!modest.usual() || modest.usual()->scratchBytes > usual_->scratchBytes) return cheapest;
  Choice safe = modest.cheapestCut();
  return safe.launches.cycles < kLead * cheapest.launches.cycles ? safe : cheapest;
}

Choice Chooser::finished(Choice choice) const {
  if (device().vectorBytes > 0)
    choice.launches = chained(choice.launches.plans, request_.demands, device());
  if (const std::optional<Count> scalars = useRingInScratch(choice.launches.plans, device()))
    choice.plan.scratchBytes = *scalars * scalarBytes(request_.program.precision);
  for (LaunchPlan& launch : choice.launches.plans) {
    launch.registerLimit = registerLimitFor(launch, device());
    launch.embedsTables = isBoundByHost(launch, device());
  }
  return choice;
}

std::optional<Choice> quickChoice(const Request& request, Ratings& ratings) {
  constexpr Count kLongestAxis = Count{1} << 22;
  for (const Node& node : request.program.nodes) {
    for (const Along& axis : axesOf(node.action)) {
      if (axis.length > kLongestAxis && !axis.isFiltered()) return std::nullopt;
    }
  }
  std::optional<Plan> plan = planPasses(request, ratings);
  if (!plan || plan->scratchBytes > request.demands.scratchLimit) return std::nullopt;
  Launches launches = launchesFor(plan->passes, request.demands, ratings, kUnfused);
  return Choice{.plan = std::move(*plan), .launches = std::move(launches)};
}

Request withFullEffort(Request request) {
  request.demands.effort = Effort::Full;
  return request;
}

std::optional<Choice> bestChoice(const Request& request, const DeviceTraits& device) {
  if (request.demands.effort == Effort::Quick) {
    Ratings ratings(device);
    if (std::optional<Choice> choice = quickChoice(request, ratings)) return choice;
  }
  Chooser chooser(withFullEffort(request), device);
  if (!chooser.usual()) return std::nullopt;
  return chooser.finished(chooser.best());
}

}  // namespace clfft
