#include "plan/tuning/tuned_choice.hpp"

#include <algorithm>
#include <variant>

#include "plan/tuning/keys.hpp"

namespace clfft {
namespace {

/// The launches that a line describes, or what is wrong with it.
std::variant<Launches, std::string_view> follow(const PlanChoice& line, std::span<const Pass> rest,
                                                Chooser& chooser) {
  const Fusions fusions(chooser.device(), chooser.request().demands);
  Launches launches;
  for (const FusionChoice& launch : line.launches) {
    const std::size_t count = std::max<std::size_t>(launch.schedules.size(), 1);
    if (count > rest.size()) return "the plan has fewer passes";
    const Pass& first = rest.front();
    std::optional<LaunchPlan> made;
    if (launch.schedules.empty()) {
      made = {.passes = {{first, chooser.ratings().bestOf(first).value().schedule}}};
    } else if (count > 1) {
      made = fusions.follow(launch, rest.first(count));
      if (!made) return "those passes cannot be fused with those schedules";
    } else {
      const Schedule& schedule = launch.schedules.front();
      if (const Fault fault = faultOf(first, schedule, chooser.device())) return *fault;
      made = {.passes = {{first, completed(schedule, first, chooser.device())}}};
    }
    launches.plans.emplace_back(*made).tuned = !launch.schedules.empty();
    rest = rest.subspan(count);
  }
  if (!rest.empty()) return "the plan has more passes";
  return launches;
}

/// The passes that the rules make if they take those with the line's radices for far the cheapest.
/// So a line still finds its passes once the rules or the cost model have changed.
std::optional<Plan> steeredBy(const PlanChoice& line, const Chooser& chooser) {
  Ratings ratings(chooser.device());
  for (const FusionChoice& launch : line.launches) {
    for (const Schedule& schedule : launch.schedules) ratings.favour(schedule);
  }
  std::optional<Plan> plan = planPasses(chooser.request(), ratings);
  return plan && chooser.hasUsualScratch(*plan) ? plan : std::nullopt;
}

std::optional<Choice> choiceFor(const std::string& key, Chooser& chooser, TuningTable& table) {
  std::optional<Choice> choice;
  table.findPlan(key, [&](const PlanChoice& line) -> Fault {
    const auto take = [&](const std::optional<Plan>& plan) -> Fault {
      if (!plan) return "there is no such cut";
      auto launches = follow(line, plan->passes, chooser);
      if (const auto* fault = std::get_if<std::string_view>(&launches)) return *fault;
      choice = {line.cut, *plan, std::get<Launches>(std::move(launches))};
      return std::nullopt;
    };
    const Fault fault = take(chooser.cut(line.cut));
    const auto hasSchedules = [](const FusionChoice& launch) { return !launch.schedules.empty(); };
    const bool canSteer = std::all_of(line.launches.begin(), line.launches.end(), hasSchedules);
    return fault && canSteer && !take(steeredBy(line, chooser)) ? std::nullopt : fault;
  });
  return choice;
}

/// By the lines that name passes, in the files of earlier releases.
Choice choiceByPasses(Chooser& chooser, TuningTable& table) {
  std::optional<Choice> choice = choiceFor(keyOf(chooser.usual().value().passes), chooser, table);
  if (!choice) choice = chooser.best();
  for (LaunchPlan& launch : choice->launches.plans) {
    auto& [pass, schedule] = launch.passes.front();
    if (const auto tuned = launch.isFused() ? std::nullopt : table.find(pass, chooser.device())) {
      schedule = *tuned;
      launch.tuned = true;
    }
  }
  return chooser.finished(std::move(*choice));
}

/// The plan that those releases made, if it was tuned.
std::optional<Choice> choiceByEarlyPasses(Request request, const DeviceTraits& device,
                                          TuningTable& table) {
  request.demands.keepsEarlyPasses = true;
  Chooser chooser(std::move(request), device);
  if (!chooser.usual()) return std::nullopt;
  const std::vector<Pass>& passes = chooser.usual()->passes;
  const auto hasLine = [&](const Pass& pass) { return table.has(keyOf(pass)); };
  if (!table.has(keyOf(passes)) && !std::all_of(passes.begin(), passes.end(), hasLine))
    return std::nullopt;
  return choiceByPasses(chooser, table);
}

}  // namespace

std::optional<Choice> tunedChoice(const Request& request, const DeviceTraits& device,
                                  TuningTable& table) {
  Chooser chooser(request, device);
  if (!chooser.usual()) return std::nullopt;
  if (std::optional<Choice> choice = choiceFor(keyOf(request), chooser, table))
    return chooser.finished(std::move(*choice));
  if (!table.hasLinesForPasses()) return chooser.finished(chooser.best());
  std::optional<Choice> choice = choiceByEarlyPasses(request, device, table);
  return choice ? choice : choiceByPasses(chooser, table);
}

std::string textOf(const Choice& choice) {
  std::string text = concat("cut=", choice.cut);
  for (const LaunchPlan& launch : choice.launches.plans)
    text += concat(" ; ", textOf(choiceOf(launch)));
  return text;
}

}  // namespace clfft
