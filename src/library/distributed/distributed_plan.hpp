// Runs one rank's steps. Whatever can fail on one rank alone is agreed on before each exchange.
#pragma once

#include <memory>
#include <optional>

#include "exchange.hpp"
#include "local_transform.hpp"
#include "opencl/pinned_memory.hpp"

namespace clfft::distributed {

struct Times {
  double transform = 0;
  double staging = 0;
  double exchange = 0;
};

class DistributedPlan {
 public:
  /// Does not communicate, so the plan cannot run until it has joined its team.
  DistributedPlan(const Problem& problem, clfftPrecision precision, cl_command_queue queue,
                  int rank);

  /// Collective.
  void join(Team team);

  /// Collective.
  void transform(int direction, double scale, cl_mem input, cl_mem output);

  [[nodiscard]] const Array& array(Place place) const {
    return place == Place::Samples ? samples_ : bins_;
  }
  [[nodiscard]] std::size_t bytesOf(const Array& array) const { return array.room * complexBytes_; }
  [[nodiscard]] const Grid& grid() const { return problem_.grid; }
  [[nodiscard]] const Times& times() const { return times_; }

 private:
  /// A step, with what it takes to run it.
  struct Task {
    Step step;
    std::unique_ptr<LocalTransform> transform;  ///< null for an empty box
    std::optional<Exchange> exchange;
    std::optional<Team> group;
  };

  /// The buffers of one run.
  struct Run {
    cl_mem samples;
    cl_mem bins;
    Place destination;
    double scale;
  };

  std::vector<Task> tasksFor(const std::vector<Step>& steps, clfftDirection direction, int rank);
  void requireBuffer(cl_mem buffer, const Array& array, const char* name) const;
  [[nodiscard]] cl_mem bufferAt(Place place, const Run& run) const;
  cl_mem scratchFor(const LocalStep& step, std::size_t bytes, const Run& run);
  void runLocally(const Task& task, const Run& run);
  void copy(cl_mem from, cl_mem to, std::size_t bytes);
  void download(const Array& array, const Run& run);
  void upload(const Array& array, const Run& run);

  Problem problem_;
  clfftPrecision precision_;
  std::size_t complexBytes_;
  QueueHandle queue_;
  cl_context context_;
  Array samples_;
  Array bins_;
  BufferHandle work_;
  BufferHandle scratch_;
  std::size_t scratchBytes_ = 0;
  std::optional<PinnedMemory> sent_;
  std::optional<PinnedMemory> received_;
  std::optional<Team> team_;
  std::vector<Task> forward_;
  std::vector<Task> backward_;
  Times times_;
};

}  // namespace clfft::distributed
