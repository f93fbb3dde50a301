// Pass -> Schedule: lists the schedules that fit a device and ranks them by the cost model.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "plan/scheduling/enumerate.hpp"
#include "plan/scheduling/validity.hpp"

namespace clfft {

struct RatedSchedule {
  Schedule schedule;
  double cycles = 0;
};

/// Best first. Empty if the pass's tile does not fit a work-group. They spill only if all must.
std::vector<RatedSchedule> rankSchedules(const Pass& pass, const DeviceTraits& device);

/// The first of those.
std::optional<RatedSchedule> bestSchedule(const Pass& pass, const DeviceTraits& device);

/// Remembers the best schedules, since rules ask about the same passes often.
class Ratings {
 public:
  explicit Ratings(const DeviceTraits& device, Spills spills = Spills::Refused)
      : device_(device), spills_(spills) {}

  [[nodiscard]] const DeviceTraits& device() const { return device_; }

  /// How many passes it remembers.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Nothing if the pass has no schedule.
  std::optional<double> cyclesOf(const Pass& pass);

  /// As bestSchedule().
  std::optional<RatedSchedule> bestOf(const Pass& pass);

  /// From now on, cyclesOf() makes a pass seem very slow unless it fits a favoured schedule.
  void favour(Schedule schedule) { favoured_.push_back(std::move(schedule)); }

 private:
  std::optional<RatedSchedule> searched(const Pass& whole);

  DeviceTraits device_;
  Spills spills_;
  std::map<Extents, std::vector<std::pair<Pass, std::optional<RatedSchedule>>>> byTile_;
  std::size_t size_ = 0;
  std::vector<Schedule> favoured_;
};

/// A valid schedule with the fields that follow from the others: the width of its indices, its
/// budget of local memory and its use of the caches.
Schedule completed(Schedule schedule, const Pass& pass, const DeviceTraits& device);

/// The pass with its outermost loop rounded to a power of two, and no longer than it takes to fill
/// any device. So similar batch counts share one kernel, and one line of a tuning file.
Pass representative(Pass pass);

/// The pass that schedules are rated on: the representative of its outline. A small pass has only
/// its batch rounded, and not even that if a CPU has so few lines that they may not fill its
/// vectors.
Pass asRated(const Pass& whole, const DeviceTraits& device);

}  // namespace clfft
