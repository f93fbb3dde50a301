#include "nufft/commands.hpp"

#include "api/library.hpp"
#include "opencl/program.hpp"

namespace clfft::nufft {

Workshop::Workshop(cl_context context, cl_device_id device)
    : environment(Library::instance().environment()),
      compiler(Library::instance().compilerFor(context, device, environment->style)),
      traits(portableTraits(compiler->facts())) {
  if (environment->style == KernelStyle::Plain) traits = plainTraits(traits);
}

Kernel::Kernel(const Workshop& workshop, const Source& source)
    : built(workshop.compiler->kernelFrom(source.kernel, *workshop.environment)),
      handle(createKernel(built->program.handle.get(), built->name)),
      threads(source.threads),
      precision(source.kernel.precision) {}

cl_mem Reusable::resize(const Device& device, Count bytes) {
  if (buffer_ && bytes <= bytes_ && bytes_ <= 2 * bytes + 64 * kKiB) return get();
  device.requireBuffer(bytes, CL_MEM_OBJECT_ALLOCATION_FAILURE, "for its points the plan needs");
  *this = {};
  buffer_ = createBuffer(device.context(), static_cast<std::size_t>(bytes));
  bytes_ = bytes;
  return get();
}

Commands::Commands(cl_command_queue queue, std::span<const cl_event> wait, bool needsEnd)
    : queue_(queue),
      wait_(wait.begin(), wait.end()),
      isInOrder_(Run{.queue = queue}.isInOrder()),
      needsEvents_(needsEnd || !isInOrder_) {}

void Commands::record(Routine& routine, std::vector<EventHandle>& events) {
  routine_ = &routine;
  events_ = &events;
  needsEvents_ = true;
}

void Commands::follow(EventHandle event) {
  last_ = std::move(event);
  wait_.assign(isInOrder_ ? 0 : 1, last_.get());
}

template <class Enqueue>
void Commands::add(const char* what, const Enqueue& enqueue) {
  EventHandle event;
  check(enqueue(static_cast<cl_uint>(wait_.size()), wait_.empty() ? nullptr : wait_.data(),
                needsEvents_ ? event.receive() : nullptr),
        what);
  follow(std::move(event));
}

void Commands::launch(const Kernel& kernel, const Call& call) {
  cl_kernel handle = kernel.handle.get();
  cl_uint index = 0;
  for (cl_mem buffer : call.buffers) setArgument(handle, index++, buffer);
  for (const Count count : call.counts) setArgument(handle, index++, static_cast<cl_ulong>(count));
  for (const double real : call.reals) {
    kernel.precision == Precision::Double ? setArgument(handle, index++, real)
                                          : setArgument(handle, index++, static_cast<float>(real));
  }
  const auto local = static_cast<std::size_t>(kernel.threads);
  const std::size_t global = static_cast<std::size_t>(call.groups) * local;
  EventHandle event;
  clfft::launch(queue_, handle, global, local, wait_, needsEvents_ ? event.receive() : nullptr);
  follow(std::move(event));
  if (routine_ == nullptr) return;
  Launch& launch = routine_->launches.emplace_back(kernel.built, global, local);
  launch.bytesRead = call.bytesRead;
  launch.bytesWritten = call.bytesWritten;
  events_->push_back(EventHandle::retain(last_.get()));
}

void Commands::run(BakedPlan& plan, Run run) {
  run.queue = queue_;
  run.wait = wait_;
  EventHandle event;
  std::vector<EventHandle> each;
  const std::shared_ptr<const Routine> ran = plan.enqueue(
      run, needsEvents_ ? event.receive() : nullptr, routine_ != nullptr ? &each : nullptr);
  follow(std::move(event));
  if (routine_ == nullptr) return;
  routine_->launches.insert(routine_->launches.end(), ran->launches.begin(), ran->launches.end());
  std::move(each.begin(), each.end(), std::back_inserter(*events_));
}

void Commands::setFilter(BakedPlan& plan, cl_mem taps) {
  Run run{.queue = queue_, .wait = wait_};
  run[Buffer::Input] = {{taps}};
  EventHandle event;
  plan.enqueueFilter(FilterForm::Taps, run, event.receive());
  follow(std::move(event));
}

void Commands::zero(cl_mem buffer, Count firstByte, Count bytes) {
  const cl_uint zeros = 0;
  add("clEnqueueFillBuffer", [&](auto... events) {
    return clEnqueueFillBuffer(queue_, buffer, &zeros, sizeof zeros,
                               static_cast<std::size_t>(firstByte), static_cast<std::size_t>(bytes),
                               events...);
  });
}

void Commands::copy(cl_mem from, Count firstByte, cl_mem to, Count bytes) {
  add("clEnqueueCopyBuffer", [&](auto... events) {
    return clEnqueueCopyBuffer(queue_, from, to, static_cast<std::size_t>(firstByte), 0,
                               static_cast<std::size_t>(bytes), events...);
  });
}

void Commands::read(cl_mem buffer, std::span<std::byte> bytes) {
  add("clEnqueueReadBuffer", [&](auto... events) {
    return clEnqueueReadBuffer(queue_, buffer, CL_TRUE, 0, bytes.size(), bytes.data(), events...);
  });
}

EventHandle Commands::last() {
  if (!last_) {
    needsEvents_ = true;
    add("clEnqueueMarkerWithWaitList",
        [&](auto... events) { return clEnqueueMarkerWithWaitList(queue_, events...); });
  }
  return EventHandle::retain(last_.get());
}

void Commands::finish() {
  waitFor(last());
}

}  // namespace clfft::nufft
