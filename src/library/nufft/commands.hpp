// Queues the non-uniform FFT's own kernels and its ordinary plans, one after another.
#pragma once

#include <memory>
#include <vector>

#include "api/baked_plan.hpp"
#include "nufft/sources.hpp"

namespace clfft::nufft {

/// A device, and what builds kernels for it.
struct Workshop {
  Workshop(cl_context context, cl_device_id device);

  [[nodiscard]] const Device& device() const { return compiler->device(); }

  std::shared_ptr<const Environment> environment;
  std::shared_ptr<Compiler> compiler;
  DeviceTraits traits;
};

/// It holds its arguments, so each plan has its own.
struct Kernel {
  Kernel(const Workshop& workshop, const Source& source);

  std::shared_ptr<const BuiltKernel> built;
  KernelHandle handle;
  Count threads;
  Precision precision;
};

struct Call {
  Count groups = 1;
  std::vector<cl_mem> buffers;
  std::vector<Count> counts;
  std::vector<double> reals;
  Count bytesRead = 0;
  Count bytesWritten = 0;
};

/// A buffer that serves again while its size is about right.
class Reusable {
 public:
  cl_mem resize(const Device& device, Count bytes);
  [[nodiscard]] cl_mem get() const { return buffer_.get(); }
  [[nodiscard]] Count bytes() const { return bytes_; }

 private:
  BufferHandle buffer_;
  Count bytes_ = 0;
};

class Commands {
 public:
  /// The first command waits for `wait`. With `needsEnd`, last() has an event.
  Commands(cl_command_queue queue, std::span<const cl_event> wait, bool needsEnd = false);

  /// From now on, each kernel is added to both.
  void record(Routine& routine, std::vector<EventHandle>& events);

  [[nodiscard]] cl_command_queue queue() const { return queue_; }

  void launch(const Kernel& kernel, const Call& call);
  void run(BakedPlan& plan, Run run);
  void setFilter(BakedPlan& plan, cl_mem taps);
  void zero(cl_mem buffer, Count firstByte, Count bytes);
  void copy(cl_mem from, Count firstByte, cl_mem to, Count bytes);

  /// These two wait.
  void read(cl_mem buffer, std::span<std::byte> bytes);
  void finish();

  /// The end of all that was queued.
  EventHandle last();

 private:
  /// Calls `enqueue(count, list, event)`, as the last three arguments of an OpenCL call.
  template <class Enqueue>
  void add(const char* what, const Enqueue& enqueue);
  void follow(EventHandle event);

  cl_command_queue queue_;
  std::vector<cl_event> wait_;  ///< of the next command
  bool isInOrder_;
  bool needsEvents_;
  EventHandle last_;
  Routine* routine_ = nullptr;
  std::vector<EventHandle>* events_ = nullptr;
};

}  // namespace clfft::nufft
