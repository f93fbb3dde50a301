#include "tools/plan.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace clfft::tools {

void require(clfftStatus status) {
  if (status == CLFFT_SUCCESS) return;
  throw Error(status,
              std::string(clfftGetLastErrorMessage()) + " (" + clfftGetStatusText(status) + ")");
}

std::string textFrom(const std::function<clfftStatus(size_t, char*, size_t*)>& function) {
  size_t size = 0;
  require(function(0, nullptr, &size));
  std::string text(size, '\0');
  require(function(size, text.data(), nullptr));
  text.pop_back();
  return text;
}

std::string loadedLibraryPath() {
  Dl_info info{};
  if (dladdr(dlsym(RTLD_DEFAULT, "clfftSetup"), &info) == 0) return "unknown";
  return std::filesystem::weakly_canonical(info.dli_fname);
}

std::string loadedLibraryVersion() {
  cl_uint major = 0;
  cl_uint minor = 0;
  cl_uint patch = 0;
  require(clfftGetVersion(&major, &minor, &patch));
  return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

void configure(clfftPlanHandle plan, const Transform& transform) {
  const auto dim = static_cast<clfftDim>(transform.lengths.size());
  std::vector<size_t> inStrides = transform.in.strides;
  std::vector<size_t> outStrides = transform.out.strides;
  require(clfftSetPlanLength(plan, dim, transform.lengths.data()));
  require(clfftSetPlanPrecision(plan, transform.precision));
  require(clfftSetLayout(plan, transform.in.layout, transform.out.layout));
  require(clfftSetResultLocation(plan, transform.inPlace ? CLFFT_INPLACE : CLFFT_OUTOFPLACE));
  require(clfftSetPlanTransposeResult(plan,
                                      transform.transposed ? CLFFT_TRANSPOSED : CLFFT_NOTRANSPOSE));
  require(clfftSetPlanBatchSize(plan, transform.batch));
  require(clfftSetPlanInStride(plan, dim, inStrides.data()));
  require(clfftSetPlanOutStride(plan, dim, outStrides.data()));
  require(clfftSetPlanDistance(plan, transform.in.distance, transform.out.distance));
}

// Delegating first makes the destructor run if a setting is refused.
Plan::Plan(cl_context context, const Transform& transform) : Plan() {
  direction_ = transform.direction;
  require(clfftCreateDefaultPlan(&handle_, context, static_cast<clfftDim>(transform.lengths.size()),
                                 transform.lengths.data()));
  configure(handle_, transform);
}

void Plan::bake(cl_command_queue queue) const {
  require(clfftBakePlan(handle_, 1, &queue, nullptr, nullptr));
}

void Plan::enqueue(cl_command_queue queue, cl_mem* inputs, cl_mem* outputs, cl_event* done,
                   cl_mem scratch) const {
  require(clfftEnqueueTransform(handle_, direction_, 1, &queue, 0, nullptr, done, inputs, outputs,
                                scratch));
}

size_t Plan::scratchBytes() const {
  size_t bytes = 0;
  require(clfftGetTmpBufSize(handle_, &bytes));
  return bytes;
}

std::string Plan::description() const {
  return textFrom([&](size_t capacity, char* text, size_t* needed) {
    return clfftGetPlanDescription(handle_, capacity, text, needed);
  });
}

}  // namespace clfft::tools
