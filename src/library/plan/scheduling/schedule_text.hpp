// A schedule as the words that tuning files and the survey's rows have for it:
//   threaded radices=8x8x4 lines=3 threads=96 lanes=1 twiddle-base=2 staged-store
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/launch_plan.hpp"

namespace clfft {

std::string textOf(const Schedule& schedule);

/// Nothing if a word is unknown, or is for the other kind of schedule. The numbers are not checked.
std::optional<Schedule> scheduleIn(std::string_view text);

/// How one launch runs, as in `SCHEDULE` or `SCHEDULE + SCHEDULE slack=110`.
struct FusionChoice {
  std::vector<Schedule> schedules;
  Count slack = 0;
};

/// How a whole plan runs, as in `cut=4 ; LAUNCH ; alone`. The word `alone` gives a pass a launch to
/// itself, and no schedule.
struct PlanChoice {
  Count cut = 1;
  std::vector<FusionChoice> launches;
};

FusionChoice choiceOf(const LaunchPlan& launch);
std::string textOf(const FusionChoice& choice);
std::optional<FusionChoice> fusionChoiceIn(std::string_view text);
std::optional<PlanChoice> planChoiceIn(std::string_view text);

}  // namespace clfft
