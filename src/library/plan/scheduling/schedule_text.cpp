#include "plan/scheduling/schedule_text.hpp"

#include <charconv>
#include <map>

#include "model/text.hpp"

namespace clfft {
namespace {

/// 0, which no schedule accepts, unless the text is a small whole number.
Count numberIn(std::string_view text) {
  std::uint16_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? value : 0;
}

/// The N of a text that is "name=N", but for blanks around it.
std::optional<Count> settingIn(std::string_view text, std::string_view name) {
  const std::vector<std::string_view> words = pieces(text, " ");
  if (words.size() != 1 || !words.front().starts_with(concat(name, "="))) return std::nullopt;
  const std::string_view value = words.front().substr(name.size() + 1);
  const Count number = numberIn(value);
  return number > 0 || value == "0" ? std::optional(number) : std::nullopt;
}

}  // namespace

std::string textOf(const Schedule& schedule) {
  const Tiling& tiling = tilingOf(schedule);
  const auto* gpu = std::get_if<GpuSchedule>(&schedule);
  std::string text = gpu != nullptr ? "threaded" : "serial";
  for (const auto& radices : tiling.radices) text += concat(" radices=", join(radices, "x"));
  return concat(text, " lines=", tiling.lines, " threads=", groupSize(schedule),
                " lanes=", laneCount(schedule), " twiddle-base=", tiling.twiddleBase,
                tiling.alignsLines ? " aligned" : "", tiling.stagedLoad ? " staged-load" : "",
                tiling.stagedStore ? " staged-store" : "",
                gpu != nullptr && gpu->splitExchange ? " split-exchange" : "");
}

std::optional<Schedule> scheduleIn(std::string_view text) {
  Tiling tiling;
  Count threads = 1;
  Count lanes = 1;
  bool splitExchange = false;
  bool serial = false;
  const std::map<std::string_view, Count*> numbers{{"lines", &tiling.lines},
                                                   {"threads", &threads},
                                                   {"lanes", &lanes},
                                                   {"twiddle-base", &tiling.twiddleBase}};
  const std::map<std::string_view, bool*> flags{{"aligned", &tiling.alignsLines},
                                                {"staged-load", &tiling.stagedLoad},
                                                {"staged-store", &tiling.stagedStore},
                                                {"split-exchange", &splitExchange}};
  for (const std::string_view word : pieces(text, " ")) {
    const std::string_view name = word.substr(0, word.find('='));
    const std::string_view value = word.substr(std::min(name.size() + 1, word.size()));
    if (word == "threaded" || word == "serial") {
      serial = word == "serial";
    } else if (name == "radices") {
      std::vector<Count>& radices = tiling.radices.emplace_back();
      for (const std::string_view radix : pieces(value, "x")) radices.push_back(numberIn(radix));
    } else if (numbers.contains(name)) {
      *numbers.at(name) = numberIn(value);
    } else if (flags.contains(word)) {
      *flags.at(word) = true;
    } else {
      return std::nullopt;
    }
  }
  if (serial ? threads != 1 || splitExchange : lanes != 1) return std::nullopt;
  return serial ? Schedule(CpuSchedule{tiling, lanes})
                : GpuSchedule{tiling, threads, splitExchange};
}

FusionChoice choiceOf(const LaunchPlan& launch) {
  FusionChoice choice{.slack = launch.pace.slack};
  for (const ScheduledPass& each : launch.passes) choice.schedules.push_back(each.schedule);
  return choice;
}

std::string textOf(const FusionChoice& choice) {
  std::vector<std::string> schedules;
  for (const Schedule& schedule : choice.schedules) schedules.push_back(textOf(schedule));
  return concat(join(schedules, " + "),
                schedules.size() > 1 ? concat(" slack=", choice.slack) : "");
}

std::optional<FusionChoice> fusionChoiceIn(std::string_view text) {
  const auto end = std::min(text.rfind("slack="), text.size());
  const std::optional<Count> slack = settingIn(text.substr(end), "slack");
  FusionChoice choice{.slack = slack.value_or(0)};
  for (const std::string_view piece : pieces(text.substr(0, end), "+")) {
    const std::optional<Schedule> schedule = scheduleIn(piece);
    if (!schedule) return std::nullopt;
    choice.schedules.push_back(*schedule);
  }
  const bool whole =
      slack ? choice.schedules.size() > 1 : choice.schedules.size() == 1 && end == text.size();
  return whole ? std::optional(choice) : std::nullopt;
}

std::optional<PlanChoice> planChoiceIn(std::string_view text) {
  const std::vector<std::string_view> parts = pieces(text, ";");
  PlanChoice choice{.cut = parts.empty() ? 0 : settingIn(parts.front(), "cut").value_or(0)};
  if (choice.cut == 0) return std::nullopt;
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const bool alone = pieces(part, " ") == std::vector<std::string_view>{"alone"};
    const std::optional<FusionChoice> launch = alone ? FusionChoice() : fusionChoiceIn(part);
    if (!launch) return std::nullopt;
    choice.launches.push_back(*launch);
  }
  return choice;
}

}  // namespace clfft
