// Runs a routine. Kernel objects hold their arguments, so each plan has its own.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "runtime/routine.hpp"

namespace clfft {

/// One buffer, or a real and an imaginary plane.
using Planes = std::array<cl_mem, 2>;

/// What a callback gets with each run.
struct CallbackData {
  cl_mem buffer = nullptr;
  Count offset = 0;  ///< in bytes
  std::array<double, kCallbackScalars> scalars{};
};

struct Run {
  cl_command_queue queue = nullptr;
  std::span<const cl_event> wait;
  Planes input{};
  Planes output{};
  cl_mem scratch = nullptr;
  std::array<Count, 3> starts{};  ///< for each Buffer, in scalars
  cl_mem filter = nullptr;        ///< the spectrum
  cl_mem counters = nullptr;      ///< zeros, for fused launches; no other run may have them at once
  cl_mem weights = nullptr;
  CallbackData preData;
  CallbackData postData;
  double orientation = 1;
  double scale = 1;
  bool isAdjoint = false;
  bool overwritesInput = false;

  /// Whether the queue ends each command before it starts the next.
  [[nodiscard]] bool isInOrder() const;

  Count& start(Buffer buffer) { return starts.at(static_cast<std::size_t>(buffer)); }
  [[nodiscard]] Count start(Buffer buffer) const {
    return starts.at(static_cast<std::size_t>(buffer));
  }
};

/// Not thread-safe.
class Executor {
 public:
  explicit Executor(std::shared_ptr<const Routine> routine);

  [[nodiscard]] const std::shared_ptr<const Routine>& routine() const { return routine_; }

  /// `done`, unless null, receives the last kernel's event. `each`, unless null, receives a
  /// reference to the event of every kernel.
  void enqueue(const Run& run, cl_event* done, std::vector<EventHandle>* each = nullptr);

 private:
  /// A kernel object, and the bits that each of its numbers was last given.
  struct Instance {
    KernelHandle kernel;
    std::vector<std::optional<cl_ulong>> held;  ///< one for each binding
  };

  std::shared_ptr<const Routine> routine_;
  std::vector<Instance> instances_;
};

}  // namespace clfft
