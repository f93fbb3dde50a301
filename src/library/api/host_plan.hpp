// A plan for arrays that lie on the host.
#pragma once

#include <list>
#include <mutex>

#include "api/baked_plan.hpp"
#include "api/host_arrays.hpp"
#include "runtime/channels.hpp"

namespace clfft {

/// The taps of a filter, as clfftSetHostFilter copied them.
using HostFilter = std::shared_ptr<const std::vector<std::byte>>;

struct HostRun {
  Run run;  ///< all but its queue and its data
  std::span<const cl_command_queue> queues;
  HostPlanes input{};
  HostPlanes output{};
  HostFilter filter;
};

/// It bakes a plan for each form of chunk on each device that it meets. Thread-safe.
class HostPlan {
 public:
  static constexpr Count kMostBytes = std::min<Count>(Count{1} << 48, PTRDIFF_MAX);

  HostPlan(clfftPlanHandle handle, Settings settings);

  [[nodiscard]] const Problem& problem() const { return problem_; }

  /// Waits for the result.
  void run(const HostRun& request);

  [[nodiscard]] std::uint64_t heldBytes();

 private:
  struct Place {
    cl_context context = nullptr;
    cl_device_id device = nullptr;

    bool operator==(const Place&) const = default;
  };

  /// The filters of one chunk, or of a whole run.
  struct Taps {
    HostFilter all;
    Count first = 0;

    bool operator==(const Taps&) const = default;
  };

  struct Baked {
    Place place;
    bool inPlace = false;
    std::unique_ptr<BakedPlan> plan;
    Taps taps;  ///< that the plan has
  };

  /// The trips for devices that have room for chunks of `mostBytes`.
  struct Itinerary {
    bool isAdjoint = false;
    Count mostBytes = 0;
    Trips trips;
  };

  /// Throws if it cannot run in that direction.
  const Problem& problemFor(bool isAdjoint);
  const Trips& tripsOf(bool isAdjoint, Count mostBytes);
  Baked& bakedFor(const Problem& problem, bool inPlace, Place place);

  /// Queues a run, after its filter if the plan has another.
  void enqueue(Baked& baked, const Run& run, const Taps& taps);

  /// On a CPU, with no copies.
  void runWhereItLies(const Problem& problem, const HostRun& request, Place place);

  /// Takes every `stride`-th chunk, from the `first` on.
  void runChunks(const Trip& trip, const HostArrays& arrays, const HostRun& request, Place place,
                 std::size_t first, std::size_t stride);

  clfftPlanHandle handle_;
  const Settings settings_;
  const Problem problem_;
  std::mutex mutex_;
  std::array<std::optional<Problem>, 2> checked_;  ///< forward, and the adjoint
  std::list<Itinerary> itineraries_;
  std::list<Baked> baked_;
};

}  // namespace clfft
