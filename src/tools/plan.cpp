#include "tools/plan.hpp"

#include <algorithm>
#include <stdexcept>

#include "tools/host_data.hpp"
#include "tools/system.hpp"

namespace clfft::tools {
namespace {

void setFormat(clfftPlanHandle plan, const Transform& transform) {
  const auto storage = [](const DataLayout& side) {
    return static_cast<clfftStorage>(side.encoding);
  };
  require(clfftSetPlanPrecision(plan, transform.precision));
  require(clfftSetPlanStorage(plan, storage(transform.in), storage(transform.out)));
  require(clfftSetLayout(plan, transform.in.layout, transform.out.layout));
  require(clfftSetResultLocation(plan, transform.inPlace ? CLFFT_INPLACE : CLFFT_OUTOFPLACE));
  require(clfftSetPlanTransposeResult(plan,
                                      transform.transposed ? CLFFT_TRANSPOSED : CLFFT_NOTRANSPOSE));
}

/// Makes room for the batch. The first axis stays, because a real transform halves it.
void dropAnIdleAxis(std::vector<clfftAxis>& axes) {
  const auto idle = std::find_if(axes.begin() + 1, axes.end(), [](const clfftAxis& axis) {
    return axis.length == 1 && axis.inLength <= 1 && axis.outLength <= 1 &&
           (axis.kind == CLFFT_AXIS_BATCH || axis.kind == CLFFT_AXIS_FOURIER);
  });
  if (idle == axes.end()) {
    throw std::invalid_argument(
        "32 axes that include a batch axis leave no room for a batch: lengthen that axis instead");
  }
  axes.erase(idle);
}

/// Sets `plan` even if a later step throws.
void createFromAxes(clfftPlanHandle& plan, cl_context context, const Transform& transform) {
  constexpr size_t kMostAxes = 32;
  std::vector<clfftAxis> axes;
  for (size_t i = 0; i < transform.lengths.size(); ++i) axes.push_back(transform.axis(i));
  const auto isBatch = [](const clfftAxis& axis) { return axis.kind == CLFFT_AXIS_BATCH; };
  const size_t inDistance = transform.in.signedStride(axes.size());
  const size_t outDistance = transform.out.signedStride(axes.size());

  // Without another batch axis, clFFT's setters add the batch, and it takes no place in the list.
  const bool batchApart = std::none_of(axes.begin(), axes.end(), isBatch);
  if (!batchApart && transform.batch > 1) {
    if (axes.size() == kMostAxes) dropAnIdleAxis(axes);
    axes.push_back({CLFFT_AXIS_BATCH, transform.batch, inDistance, outDistance});
  }
  require(clfftCreatePlan(&plan, context, axes.size(), axes.data()));
  if (!batchApart) return;
  require(clfftSetPlanBatchSize(plan, transform.batch));
  require(clfftSetPlanDistance(plan, inDistance, outDistance));
}

/// Starts, weights and the form.
void setPipeline(clfftPlanHandle handle, const Transform& run) {
  const DataLayout& in = run.isAdjoint() ? run.out : run.in;
  const DataLayout& out = run.isAdjoint() ? run.in : run.out;
  if (!in.isInPipeline() && !out.isInPipeline()) return;
  require(clfftSetPlanResultForm(handle, run.out.form));
  size_t number = 0;
  for (size_t i = 0; i < run.lengths.size(); ++i) {
    const size_t inStart = entry(in.axisStarts, i);
    const size_t outStart = entry(out.axisStarts, i);
    const bool isSet = (inStart | outStart | entry(in.weighted, i) | entry(out.weighted, i)) != 0;
    if (run.axis(i).kind == CLFFT_AXIS_BATCH) {
      if (isSet) throw std::invalid_argument("a batch axis can have neither a start nor weights");
      continue;
    }
    const auto asLong = [](size_t start) {
      return static_cast<cl_long>(std::min<cl_ulong>(start, CL_LONG_MAX));
    };
    require(clfftSetPlanAxisStart(handle, number, asLong(inStart), asLong(outStart)));
    for (const DataLayout* side : {&in, &out}) {
      if (entry(side->weighted, i) == 0) continue;
      const std::vector<double> weights = run.weightsFor(*side, i);
      require(clfftSetPlanWeights(handle, side == &in ? CLFFT_INPUT : CLFFT_OUTPUT, number,
                                  weights.size(), weights.data()));
    }
    ++number;
  }
}

}  // namespace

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
  return fileDefining("clfftSetup");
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
  setFormat(plan, transform);
  require(clfftSetPlanBatchSize(plan, transform.batch));
  require(clfftSetPlanInStride(plan, dim, inStrides.data()));
  require(clfftSetPlanOutStride(plan, dim, outStrides.data()));
  require(clfftSetPlanDistance(plan, transform.in.distance, transform.out.distance));
}

// Delegating first makes the destructor run if a setting is refused.
Plan::Plan(cl_context context, const Transform& transform) : Plan() {
  transform_ = transform;
  classic_ = transform.isClassic();
  if (!classic_) {
    Transform forward = transform;
    if (transform.isAdjoint()) std::swap(forward.in, forward.out);
    createFromAxes(handle_, context, forward);
    setFormat(handle_, forward);
    setPipeline(handle_, transform);
    if (transform.exponentSign > 0) require(clfftSetPlanExponentSign(handle_, 1));
  } else {
    require(clfftCreateDefaultPlan(&handle_, context,
                                   static_cast<clfftDim>(transform.lengths.size()),
                                   transform.lengths.data()));
    configure(handle_, transform);
  }
  if (transform.effort) require(clfftSetPlanEffort(handle_, *transform.effort));
}

void Plan::bake(cl_command_queue queue) const {
  require(clfftBakePlan(handle_, 1, &queue, nullptr, nullptr));
}

void Plan::enqueue(cl_command_queue queue, cl_mem* inputs, cl_mem* outputs, cl_event* done,
                   cl_mem scratch, size_t scratchOffset) const {
  const clfftDirection direction = transform_.direction;
  const auto offset = [&](const DataLayout& side) {
    return side.start / side.scalarsPerStride() + (classic_ ? 0 : transform_.firstOffset(side));
  };
  require(classic_ && scratchOffset == 0
              ? clfftEnqueueTransform(handle_, direction, 1, &queue, 0, nullptr, done, inputs,
                                      outputs, scratch)
              : clfftEnqueueTransformAt(handle_, direction, queue, 0, nullptr, done, inputs,
                                        offset(transform_.in), outputs, offset(transform_.out),
                                        scratch, scratchOffset));
}

void Plan::loadFilter(const Session& session) const {
  if (transform_.kind() != Kind::Filter) return;
  HostData filter = filterFor(transform_);
  const BufferHandle buffer =
      createBuffer(session.context(), filter.bytes(0).size(), filter.bytes(0).data());
  const auto enqueue =
      transform_.filterIsSpectrum ? clfftEnqueueFilterSpectrum : clfftEnqueueFilter;
  require(enqueue(handle_, session.queue(), 0, nullptr, nullptr, buffer.get(), 0));
  session.finish();
}

size_t Plan::scratchBytes() const {
  size_t bytes = 0;
  require(clfftGetTmpBufSize(handle_, &bytes));
  return bytes;
}

cl_ulong Plan::heldBytes() const {
  cl_ulong bytes = 0;
  require(clfftGetPlanMemoryUsage(handle_, &bytes));
  return bytes;
}

std::string Plan::description() const {
  return textFrom([&](size_t capacity, char* text, size_t* needed) {
    return clfftGetPlanDescription(handle_, capacity, text, needed);
  });
}

}  // namespace clfft::tools
