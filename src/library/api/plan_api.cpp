// The exported functions that create, bake, run and destroy plans.
#include <algorithm>

#include "api/arguments.hpp"
#include "api/boundary.hpp"
#include "api/library.hpp"
#include "api/user_plan.hpp"
#include "model/text.hpp"

using namespace clfft;

namespace {

std::shared_ptr<UserPlan> find(clfftPlanHandle plan) {
  return Library::instance().find(plan);
}

void requireOneQueue(cl_uint count) {
  if (count > 1) throw Error(CLFFT_NOTIMPLEMENTED, concat("a plan runs on one queue, not ", count));
}

clfftStatus enqueueFilter(FilterForm form, clfftPlanHandle plan, cl_command_queue queue,
                          cl_uint waitCount, const cl_event* waitList, cl_event* done,
                          cl_mem filter, size_t offset) {
  return guarded([&] {
    const auto found = find(plan);
    found->enqueueFilter(plan, form,
                         {.queue = firstQueue(&queue),
                          .wait = waitListOf(waitCount, waitList),
                          .done = done,
                          .inputs = &filter,
                          .inputOffset = offset});
  });
}

}  // namespace

clfftStatus clfftCreatePlan(clfftPlanHandle* plan, cl_context context, size_t axisCount,
                            const clfftAxis* axes) {
  return guarded([&] {
    clfftPlanHandle& handle = required(plan, "the plan handle");
    handle = Library::instance().add(
        std::make_shared<UserPlan>(context, Settings(axesArgument(axisCount, axes))));
  });
}

clfftStatus clfftCopyPlan(clfftPlanHandle* copy, cl_context context, clfftPlanHandle source) {
  return guarded([&] {
    std::shared_ptr<UserPlan> plan;
    find(source)->read([&](const Settings& settings) {
      requirePointer(copy, "the plan handle");
      plan = std::make_shared<UserPlan>(context, settings);
    });
    *copy = Library::instance().add(plan);
  });
}

clfftStatus clfftDestroyPlan(clfftPlanHandle* plan) {
  return guarded([&] {
    Library::instance().remove(required(plan, "the plan handle"));
    *plan = 0;
  });
}

clfftStatus clfftBakePlan(clfftPlanHandle plan, cl_uint queueCount, cl_command_queue* queues,
                          void(CL_CALLBACK* notify)(clfftPlanHandle, void*), void* userData) {
  return guarded([&] {
    requireOneQueue(queueCount);
    const auto found = find(plan);
    found->bake(plan, queueCount == 0 && queues == nullptr ? nullptr : firstQueue(queues));
    if (notify != nullptr) notify(plan, userData);
  });
}

clfftStatus clfftTunePlan(clfftPlanHandle plan, cl_command_queue queue) {
  return guarded([&] { find(plan)->tune(plan, firstQueue(&queue)); });
}

clfftStatus clfftEnqueueTransform(clfftPlanHandle plan, clfftDirection direction,
                                  cl_uint queueCount, cl_command_queue* queues, cl_uint waitCount,
                                  const cl_event* waitList, cl_event* done, cl_mem* inputs,
                                  cl_mem* outputs, cl_mem scratch) {
  return guarded([&] {
    requireOneQueue(queueCount);
    const auto found = find(plan);
    found->enqueue(plan, {.direction = valueOf(direction),
                          .queue = firstQueue(queues),
                          .wait = waitListOf(waitCount, waitList),
                          .done = done,
                          .inputs = inputs,
                          .outputs = outputs,
                          .scratch = scratch});
  });
}

clfftStatus clfftEnqueueTransformAt(clfftPlanHandle plan, clfftDirection direction,
                                    cl_command_queue queue, cl_uint waitCount,
                                    const cl_event* waitList, cl_event* done, const cl_mem* inputs,
                                    size_t inputOffset, const cl_mem* outputs, size_t outputOffset,
                                    cl_mem scratch, size_t scratchOffset) {
  return guarded([&] {
    const auto found = find(plan);
    found->enqueue(plan, {.direction = valueOf(direction),
                          .queue = firstQueue(&queue),
                          .wait = waitListOf(waitCount, waitList),
                          .done = done,
                          .inputs = inputs,
                          .outputs = outputs,
                          .scratch = scratch,
                          .inputOffset = inputOffset,
                          .outputOffset = outputOffset,
                          .scratchOffset = scratchOffset});
  });
}

clfftStatus clfftEnqueueFilter(clfftPlanHandle plan, cl_command_queue queue, cl_uint waitCount,
                               const cl_event* waitList, cl_event* done, cl_mem filter,
                               size_t offset) {
  return enqueueFilter(FilterForm::Taps, plan, queue, waitCount, waitList, done, filter, offset);
}

clfftStatus clfftEnqueueFilterSpectrum(clfftPlanHandle plan, cl_command_queue queue,
                                       cl_uint waitCount, const cl_event* waitList, cl_event* done,
                                       cl_mem spectrum, size_t offset) {
  return enqueueFilter(FilterForm::Spectrum, plan, queue, waitCount, waitList, done, spectrum,
                       offset);
}

clfftStatus clfftGetFastLength(size_t least, size_t* length) {
  return guarded([&] {
    if (least >= static_cast<size_t>(saturated(SIZE_MAX)) / 2) {
      throw Error(CLFFT_INVALID_ARG_VALUE, concat("no plan can be as long as ", least));
    }
    required(length, "the length") = smoothFrom(std::max<Count>(saturated(least), 1));
  });
}

clfftStatus clfftGetPlanContext(clfftPlanHandle plan, cl_context* context) {
  return guarded([&] { required(context, "the context") = find(plan)->context(); });
}

clfftStatus clfftGetTmpBufSize(clfftPlanHandle plan, size_t* bytes) {
  return guarded([&] {
    find(plan)->readRoutine(
        [&](const Routine& routine) { required(bytes, "the size") = routine.scratchBytes; });
  });
}

clfftStatus clfftGetPlanMemoryUsage(clfftPlanHandle plan, cl_ulong* bytes) {
  return guarded([&] {
    const auto found = find(plan);
    required(bytes, "the size") = found->heldBytes();
  });
}

clfftStatus clfftGetPlanDescription(clfftPlanHandle plan, size_t capacity, char* text,
                                    size_t* needed) {
  return guarded([&] {
    find(plan)->readRoutine(
        [&](const Routine& routine) { returnText(describe(routine), capacity, text, needed); });
  });
}

clfftStatus clfftSetPlanObserver(clfftPlanHandle plan, clfftObserver observer, void* userData) {
  return guarded([&] { find(plan)->observe(observer, userData); });
}
