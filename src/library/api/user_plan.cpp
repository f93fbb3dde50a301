#include "api/user_plan.hpp"

#include <algorithm>

#include "api/arguments.hpp"
#include "api/boundary.hpp"
#include "api/library.hpp"
#include "api/to_case_name.hpp"
#include "api/to_problem.hpp"
#include "model/text.hpp"
#include "opencl/query.hpp"

namespace clfft {
namespace {

Memory memoryOf(const cl_mem* buffers, size_t offset, Layout layout, std::string_view name = "") {
  requirePointer(buffers, name);
  Memory memory{.start = saturatingProduct(saturated(offset), scalarsPerStride(layout))};
  std::copy_n(buffers, bufferCount(layout), memory.planes.begin());
  return memory;
}

void requireFilterKind(const Settings& settings) {
  if (settings.hasFilter()) return;
  throw Error(CLFFT_INVALID_OPERATION,
              "the plan is no convolution or correlation, so it takes no filter");
}

void requirePlanes(const HostPlanes& planes, Layout layout, std::string_view name) {
  requirePointer(planes[0], name);
  if ((planes[1] != nullptr) == (layout == Layout::Planar)) return;
  throw Error(
      CLFFT_INVALID_ARG_VALUE,
      concat(name, layout == Layout::Planar
                       ? " is planar, and has no imaginary plane: see clfftTransformHostPlanar"
                       : " is not planar, but has an imaginary plane"));
}

}  // namespace

UserPlan::UserPlan(cl_context context, Settings settings)
    : context_(retainContext(context)), settings_(std::move(settings)) {
  if (!settings_.effort) settings_.effort = Library::instance().environment()->effort;
}

std::uint64_t UserPlan::heldBytes() {
  const std::lock_guard lock(mutex_);
  return (baked_ ? baked_->heldBytes() : 0) + (shelved_ ? shelved_->heldBytes() : 0) +
         (host_ ? host_->heldBytes() : 0);
}

void UserPlan::unbake() {
  baked_.reset();
  shelved_.reset();
  host_.reset();
  hostFilter_.reset();
  settings_.batchThatRan = 0;
}

void UserPlan::shelve() {
  if (baked_) shelved_ = std::move(baked_);
  host_.reset();
  if (!settings_.hasFilterForEachItem()) return;
  shelved_.reset();
  hostFilter_.reset();
}

void UserPlan::observe(clfftObserver observer, void* userData) {
  const std::lock_guard lock(mutex_);
  observer_ = {observer, userData};
}

void UserPlan::bakeFor(clfftPlanHandle handle, cl_device_id device) {
  if (baked_ && (tiedToDevice_ || baked_->device() == device)) return;
  const double start = hostSeconds();
  auto baked = std::make_unique<BakedPlan>(settings_, context(), device);
  if (baked->wantsProfile()) baked->profileAs(toCaseName(settings_), start);
  baked->report(handle);
  settings_.dropUnitAxes();
  if (shelved_ && shelved_->device() == device) baked->takeFilterOf(*shelved_);
  shelved_.reset();
  baked_ = std::move(baked);
  tiedToDevice_ = false;
}

void UserPlan::bake(clfftPlanHandle handle, cl_command_queue queue) {
  cl_device_id device = queue != nullptr
                            ? deviceOf(queue, context())
                            : queryList<cl_device_id>(context(), CL_CONTEXT_DEVICES).at(0);
  const std::lock_guard lock(mutex_);
  bakeFor(handle, device);
  tiedToDevice_ = tiedToDevice_ || queue != nullptr;
}

void UserPlan::tune(clfftPlanHandle handle, cl_command_queue queue) {
  cl_device_id device = deviceOf(queue, context());
  const std::lock_guard lock(mutex_);
  Settings tuned = settings_;
  tuned.effort = Effort::Full;
  tuned.batchThatRan = 0;
  BakedPlan(tuned, context(), device).tune();
  settings_.effort = Effort::Full;
  unbake();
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

int UserPlan::directionOf(int asked) const {
  if (settings_.family() == Family::Fourier && settings_.isHalved())
    return settings_.inLayout == CLFFT_REAL ? CLFFT_FORWARD : CLFFT_BACKWARD;
  if (asked != CLFFT_FORWARD && asked != CLFFT_BACKWARD)
    throw Error(CLFFT_INVALID_ARG_VALUE, concat(asked, " is not a valid direction"));
  if (settings_.family() == Family::Cosine && asked == CLFFT_BACKWARD) {
    throw Error(CLFFT_NOTIMPLEMENTED,
                "cosine and sine transforms do not run backward: their inverses have axis kinds of "
                "their own");
  }
  return asked;
}

Run UserPlan::runFor(int asked) const {
  const bool isForward = directionOf(asked) == CLFFT_FORWARD;
  Run run{.preScalars = settings_.pre.scalars,
          .postScalars = settings_.post.scalars,
          .orientation = isForward == (settings_.exponentSign < 0) ? 1.0 : -1.0,
          .scale = isForward ? settings_.forwardScale : settings_.backwardScale,
          .isAdjoint = settings_.hasFilter() && !isForward};
  run[Buffer::PreData] = settings_.pre.data;
  run[Buffer::PostData] = settings_.post.data;
  return run;
}

Run UserPlan::runFor(const EnqueueRequest& request) const {
  Run run = runFor(request.direction);
  run.queue = request.queue;
  run.wait = request.wait;
  const bool inPlace = settings_.location == CLFFT_INPLACE;
  const Layout from = baked_->problem().layout(run.isAdjoint ? Side::Out : Side::In);
  const Layout to = baked_->problem().layout(run.isAdjoint ? Side::In : Side::Out);
  run[Buffer::Input] = memoryOf(request.inputs, request.inputOffset, from, "the input buffers");
  run[Buffer::Output] =
      inPlace ? run[Buffer::Input]
              : memoryOf(request.outputs, request.outputOffset, to, "the output buffers");
  run[Buffer::Scratch] = memoryOf(&request.scratch, request.scratchOffset, Layout::Interleaved);
  return run;
}

void UserPlan::enqueue(clfftPlanHandle handle, const EnqueueRequest& request) {
  cl_device_id device = deviceOf(request.queue, context());
  std::unique_lock lock(mutex_);
  if (hostFilter_) {
    throw Error(CLFFT_INVALID_OPERATION,
                "the plan's filter is for arrays on the host: call clfftEnqueueFilter for buffers");
  }
  claim(handle, device);
  const Observer observer = observer_;
  std::vector<EventHandle> events;
  const std::shared_ptr<const Routine> routine = baked_->enqueue(
      runFor(request), request.done, observer.function != nullptr ? &events : nullptr);
  noteRun();
  if (observer.function == nullptr) return;
  lock.unlock();
  observer.tell(*routine, events);
}

void UserPlan::runOnHost(clfftPlanHandle handle, int direction, HostRun request) {
  std::unique_lock lock(mutex_);
  if (!host_) host_ = std::make_shared<HostPlan>(handle, settings_);
  const std::shared_ptr<HostPlan> host = host_;
  request.run = runFor(direction);
  request.filter = hostFilter_;
  if (settings_.hasFilter() && !hostFilter_) {
    throw Error(CLFFT_INVALID_OPERATION,
                "the plan has no filter on the host: call clfftSetHostFilter, after all setters");
  }
  const bool inPlace = settings_.location == CLFFT_INPLACE;
  if (inPlace && request.output == HostPlanes()) request.output = request.input;
  if (inPlace && request.output != request.input) {
    throw Error(CLFFT_INVALID_ARG_VALUE,
                "the plan is in place, as it is by default, but the output is not the input: see "
                "clfftSetResultLocation");
  }
  if (request.output[1] != nullptr && request.output[0] == request.output[1])
    throw Error(CLFFT_INVALID_ARG_VALUE, "the real and imaginary output planes are one array");
  noteRun();
  lock.unlock();
  const bool swaps = request.run.isAdjoint;
  requirePlanes(request.input, host->problem().layout(swaps ? Side::Out : Side::In), "the input");
  requirePlanes(request.output, host->problem().layout(swaps ? Side::In : Side::Out), "the output");
  host->run(request);
}

void UserPlan::setHostFilter(const std::byte* taps) {
  const std::lock_guard lock(mutex_);
  requireFilterKind(settings_);
  requirePointer(taps, "the filter");
  const Problem problem = toProblem(settings_);
  const Count bytes = filterOf(problem, FilterForm::Taps).bytes(problem.precision);
  if (bytes > HostPlan::kMostBytes)
    throw Error(CLFFT_INVALID_BUFFER_SIZE, "the filter is beyond the host's addresses");
  hostFilter_ = std::make_shared<const std::vector<std::byte>>(
      taps, std::next(taps, static_cast<std::ptrdiff_t>(bytes)));
  noteRun();
}

void UserPlan::enqueueFilter(clfftPlanHandle handle, FilterForm form,
                             const EnqueueRequest& request) {
  cl_device_id device = deviceOf(request.queue, context());
  const std::lock_guard lock(mutex_);
  requireFilterKind(settings_);
  claim(handle, device);
  const Layout layout =
      settings_.isReal() && form == FilterForm::Taps ? Layout::Real : Layout::Interleaved;
  Run run{.queue = request.queue, .wait = request.wait};
  run[Buffer::Input] = memoryOf(request.inputs, request.inputOffset, layout);
  baked_->enqueueFilter(form, run, request.done);
  hostFilter_.reset();
  noteRun();
}

}  // namespace clfft
