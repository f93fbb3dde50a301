#include "api/user_plan.hpp"

#include <algorithm>

#include "api/boundary.hpp"
#include "api/to_case_name.hpp"
#include "model/text.hpp"
#include "opencl/query.hpp"

namespace clfft {
namespace {

ContextHandle retainContext(cl_context context) {
  if (context == nullptr) throw Error(CLFFT_INVALID_CONTEXT, "the context is null");
  return ContextHandle::retain(context);
}

Memory memoryOf(const cl_mem* buffers, size_t offset, Layout layout, std::string_view name = "") {
  requirePointer(buffers, name);
  Memory memory{.start = saturatingProduct(saturated(offset), scalarsPerStride(layout))};
  std::copy_n(buffers, bufferCount(layout), memory.planes.begin());
  return memory;
}

void tell(clfftObserver observer, void* userData, const Routine& routine,
          const std::vector<EventHandle>& events) {
  for (cl_uint i = 0; i < events.size(); ++i) {
    const Launch& launch = routine.launches[i];
    const clfftKernelInfo info{.event = events[i].get(),
                               .name = launch.name.c_str(),
                               .index = i,
                               .count = static_cast<cl_uint>(events.size()),
                               .globalWorkSize = launch.globalSize,
                               .localWorkSize = launch.localSize,
                               .bytesRead = static_cast<cl_ulong>(launch.bytesRead),
                               .bytesWritten = static_cast<cl_ulong>(launch.bytesWritten)};
    observer(&info, userData);
  }
}

}  // namespace

UserPlan::UserPlan(cl_context context, Settings settings)
    : context_(retainContext(context)), settings_(std::move(settings)) {}

std::uint64_t UserPlan::heldBytes() {
  const std::lock_guard lock(mutex_);
  return baked_ ? baked_->heldBytes() : 0;
}

void UserPlan::observe(clfftObserver observer, void* userData) {
  const std::lock_guard lock(mutex_);
  observer_ = observer;
  observerData_ = userData;
}

cl_device_id UserPlan::deviceOf(cl_command_queue queue) const {
  if (query<cl_context>(queue, CL_QUEUE_CONTEXT) != context()) {
    throw Error(CLFFT_INVALID_CONTEXT, "the queue belongs to another context than the plan");
  }
  return query<cl_device_id>(queue, CL_QUEUE_DEVICE);
}

void UserPlan::bakeFor(clfftPlanHandle handle, cl_device_id device) {
  if (baked_ && (tiedToDevice_ || baked_->device() == device)) return;
  const double start = hostSeconds();
  auto baked = std::make_unique<BakedPlan>(settings_, context(), device);
  if (baked->wantsProfile()) baked->profileAs(toCaseName(settings_), start);
  baked->report(handle);
  settings_.dropUnitAxes();
  baked_ = std::move(baked);
  tiedToDevice_ = false;
}

void UserPlan::bake(clfftPlanHandle handle, cl_command_queue queue) {
  cl_device_id device = queue != nullptr
                            ? deviceOf(queue)
                            : queryList<cl_device_id>(context(), CL_CONTEXT_DEVICES).at(0);
  const std::lock_guard lock(mutex_);
  bakeFor(handle, device);
  tiedToDevice_ = tiedToDevice_ || queue != nullptr;
}

void UserPlan::tune(clfftPlanHandle handle, cl_command_queue queue) {
  cl_device_id device = deviceOf(queue);
  const std::lock_guard lock(mutex_);
  BakedPlan(settings_, context(), device).tune();
  baked_.reset();
  bakeFor(handle, device);
  tiedToDevice_ = true;
}

void UserPlan::claim(clfftPlanHandle handle, cl_device_id device) {
  bakeFor(handle, device);
  tiedToDevice_ = true;
  if (baked_->device() != device) {
    throw Error(CLFFT_DEVICE_MISMATCH, "the plan was baked for another device than the queue's");
  }
}

int UserPlan::directionOf(const EnqueueRequest& request) const {
  if (settings_.family() == Family::Fourier && settings_.isHalved())
    return settings_.inLayout == CLFFT_REAL ? CLFFT_FORWARD : CLFFT_BACKWARD;
  if (request.direction != CLFFT_FORWARD && request.direction != CLFFT_BACKWARD) {
    throw Error(CLFFT_INVALID_ARG_VALUE, concat(request.direction, " is not a valid direction"));
  }
  if (settings_.family() == Family::Cosine && request.direction == CLFFT_BACKWARD) {
    throw Error(CLFFT_NOTIMPLEMENTED,
                "cosine and sine transforms do not run backward: their inverses have axis kinds of "
                "their own");
  }
  return request.direction;
}

Run UserPlan::runFor(const EnqueueRequest& request) const {
  const int direction = directionOf(request);
  const bool inPlace = settings_.location == CLFFT_INPLACE;
  const bool isAdjoint = settings_.hasFilter() && direction == CLFFT_BACKWARD;
  const Layout from = baked_->problem().layout(isAdjoint ? Side::Out : Side::In);
  const Layout to = baked_->problem().layout(isAdjoint ? Side::In : Side::Out);
  Run run{.queue = request.queue,
          .wait = request.wait,
          .preScalars = settings_.pre.scalars,
          .postScalars = settings_.post.scalars,
          .orientation = (direction == CLFFT_FORWARD) == (settings_.exponentSign < 0) ? 1.0 : -1.0,
          .scale = direction == CLFFT_FORWARD ? settings_.forwardScale : settings_.backwardScale,
          .isAdjoint = isAdjoint};
  run[Buffer::Input] = memoryOf(request.inputs, request.inputOffset, from, "the input buffers");
  run[Buffer::Output] =
      inPlace ? run[Buffer::Input]
              : memoryOf(request.outputs, request.outputOffset, to, "the output buffers");
  run[Buffer::Scratch] = memoryOf(&request.scratch, request.scratchOffset, Layout::Interleaved);
  run[Buffer::PreData] = settings_.pre.data;
  run[Buffer::PostData] = settings_.post.data;
  return run;
}

void UserPlan::enqueue(clfftPlanHandle handle, const EnqueueRequest& request) {
  cl_device_id device = deviceOf(request.queue);
  std::unique_lock lock(mutex_);
  claim(handle, device);
  const auto [observer, userData] = std::pair(observer_, observerData_);
  std::vector<EventHandle> events;
  const std::shared_ptr<const Routine> routine =
      baked_->enqueue(runFor(request), request.done, observer != nullptr ? &events : nullptr);
  if (observer == nullptr) return;
  lock.unlock();
  tell(observer, userData, *routine, events);
}

void UserPlan::enqueueFilter(clfftPlanHandle handle, FilterForm form,
                             const EnqueueRequest& request) {
  cl_device_id device = deviceOf(request.queue);
  const std::lock_guard lock(mutex_);
  if (!settings_.hasFilter()) {
    throw Error(CLFFT_INVALID_OPERATION,
                "the plan is no convolution or correlation, so it takes no filter");
  }
  claim(handle, device);
  const Layout layout =
      settings_.isReal() && form == FilterForm::Taps ? Layout::Real : Layout::Interleaved;
  Run run{.queue = request.queue, .wait = request.wait};
  run[Buffer::Input] = memoryOf(request.inputs, request.inputOffset, layout);
  baked_->enqueueFilter(form, run, request.done);
}

}  // namespace clfft
