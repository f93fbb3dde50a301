// Runs a routine. Kernel objects hold their arguments, so each plan has its own.
#pragma once

#include <memory>
#include <vector>

#include "runtime/routine.hpp"
#include "runtime/run.hpp"

namespace clfft {

/// Not thread-safe.
class Executor {
 public:
  explicit Executor(std::shared_ptr<const Routine> routine);

  [[nodiscard]] const std::shared_ptr<const Routine>& routine() const { return routine_; }

  /// `done`, unless null, receives the last kernel's event. `each`, unless null, receives a
  /// reference to the event of every kernel.
  void enqueue(const Run& run, cl_event* done, std::vector<EventHandle>* each = nullptr);

 private:
  /// A kernel object, and what it has been given.
  struct Instance {
    KernelHandle kernel;
    bool hasTables = false;
    std::vector<std::optional<NumberVector>> vectors;

    void bind(const Launch& launch, const Run& run);
  };

  std::shared_ptr<const Routine> routine_;
  std::vector<Instance> instances_;
};

}  // namespace clfft
