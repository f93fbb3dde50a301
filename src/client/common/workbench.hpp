// A plan with its buffers on a device.
#pragma once

#include <array>
#include <vector>

#include "tools/devices.hpp"
#include "tools/host_data.hpp"
#include "tools/plan.hpp"

namespace clfft::client {

class Workbench {
 public:
  /// Bakes the plan first, so that the library refuses a bad transform before anything is
  /// allocated.
  Workbench(const tools::Session& session, const tools::Transform& transform);

  [[nodiscard]] const tools::Session& session() const { return session_; }
  [[nodiscard]] const tools::Transform& transform() const { return transform_; }
  [[nodiscard]] const tools::Plan& plan() const { return plan_; }
  [[nodiscard]] double planSeconds() const { return planSeconds_; }

  /// Zeros, of the size of the input buffers.
  [[nodiscard]] tools::HostData blankInput() const;

  /// The data may be longer than the buffers.
  void upload(tools::HostData& input) const;

  /// Queues one run, with an event of its own.
  [[nodiscard]] EventHandle enqueue() { return enqueue(plan_); }
  /// The same with another plan for the same transform.
  [[nodiscard]] EventHandle enqueue(const tools::Plan& plan);

  /// Uploads, fills a separate output with NaN, runs once, and downloads.
  tools::HostData transformOnce(tools::HostData& input);
  [[nodiscard]] tools::HostData download() const;

  /// How long the first run took, from enqueue to completion.
  [[nodiscard]] double firstRunSeconds() const { return firstRunSeconds_; }

 private:
  const tools::Session& session_;
  tools::Transform transform_;
  tools::Plan plan_;
  double planSeconds_ = 0;
  double firstRunSeconds_ = 0;
  size_t inputBytes_ = 0;
  size_t outputBytes_ = 0;
  std::vector<BufferHandle> buffers_;
  std::array<cl_mem, 2> inputs_{};
  std::array<cl_mem, 2> outputs_{};
};

}  // namespace clfft::client
