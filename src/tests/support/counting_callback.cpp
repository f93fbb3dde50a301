#include "support/counting_callback.hpp"

namespace clfft::test {
namespace {

/// R stands for the scalar type and C for the complex one.
std::string sourceFor(const tools::DataLayout& side, clfftCallbackType type, bool local) {
  const bool planar = side.planes() == 2;
  const std::string element = side.storesReals() ? "R" : "C";
  std::string parameters = planar ? "__global void* a, __global void* b" : "__global void* a";
  parameters += ", uint i, __global void* counts";
  std::string body = "atomic_inc((__global int*)counts + i);\n";
  // Every work-item writes the last word, so the write is atomic.
  if (local) body += "atomic_xchg((__local int*)shared + 15, 1);\n";
  if (type == PRECALLBACK) {
    body += planar ? "return (R)2 * (C)(((__global R*)a)[i], ((__global R*)b)[i]);"
                   : "return (R)2 * ((__global " + element + "*)a)[i];";
  } else {
    parameters += planar ? ", R re, R im" : ", " + element + " value";
    body += planar ? "((__global R*)a)[i] = 2 * re; ((__global R*)b)[i] = 2 * im;"
                   : "((__global " + element + "*)a)[i] = (R)2 * value;";
  }
  if (local) parameters += ", __local void* shared";
  return (type == PRECALLBACK ? element + " before(" : "void after(") + parameters + ") {\n" +
         body + "\n}";
}

}  // namespace

CountingCallback::CountingCallback(const Session& session, const Case& test, clfftCallbackType type,
                                   const tools::Plan& plan)
    : session_(session) {
  const Transform& transform = test.transform;
  const tools::DataLayout& side = type == PRECALLBACK ? transform.in : transform.out;
  expected_.resize(transform.bufferBytes(side) / transform.scalarBytes());
  counts_ = createBuffer(session.context(), expected_.size() * sizeof(cl_int), expected_.data());
  // Items that share their input each load it.
  cl_int calls = 1;
  for (size_t i = 0; i < side.window.size(); ++i) {
    if (transform.axis(i).kind == CLFFT_AXIS_BATCH && side.window[i] == 1)
      calls *= static_cast<cl_int>(transform.lengths[i]);
  }
  for (size_t item = 0; item < transform.batch; ++item) {
    transform.forEachOffset(side, item, [&](size_t offset) {
      expected_[side.start / side.scalarsPerStride() + offset] += calls;
    });
  }

  std::string source = transform.precision == CLFFT_DOUBLE ? "#define R double\n#define C double2\n"
                                                           : "#define R float\n#define C float2\n";
  source += sourceFor(side, type, test.callbackLocalMemory);
  cl_mem counts = counts_.get();
  tools::require(clfftSetPlanCallback(plan.get(), type == PRECALLBACK ? "before" : "after",
                                      source.c_str(), test.callbackLocalMemory ? 64 : 0, type,
                                      &counts, 1));
}

bool CountingCallback::ranOnceForEach() const {
  std::vector<cl_int> counts(expected_.size());
  session_.read(counts_.get(), std::as_writable_bytes(std::span(counts)));
  return counts == expected_;
}

}  // namespace clfft::test
