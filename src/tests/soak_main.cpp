// clfft-soak: runs transforms very often, on several queues at once, and compares every result on
// the device. It is for fused passes, where a fault in the ordering of memory might show once in a
// million runs.
#include <array>
#include <future>
#include <iostream>

#include "opencl/program.hpp"
#include "support/check.hpp"
#include "tools/parsing.hpp"

namespace {

using namespace clfft;

constexpr const char* kUsage = "usage: clfft-soak RUNS QUEUES CASE...\n";

constexpr const char* kCompare = R"(
__kernel void compare(__global const uint* result, __global const uint* expected,
                      __global uint* wrong) {
  if (result[get_global_id(0)] != expected[get_global_id(0)]) atomic_inc(wrong);
})";

/// One queue's data. Runs alternate between two inputs, so that what one run leaves behind is wrong
/// for the next.
class Soaker {
 public:
  Soaker(const tools::Session& session, const tools::Transform& transform, cl_program compare,
         unsigned seed)
      : queue_(createQueue(session.context(), session.device())),
        compare_(createKernel(compare, "compare")),
        bytes_(transform.bufferBytes(transform.out)),
        result_(createBuffer(session.context(), bytes_)) {
    cl_uint zero = 0;
    wrong_ = createBuffer(session.context(), sizeof zero, &zero);
    for (size_t i = 0; i < inputs_.size(); ++i) {
      tools::HostData data(transform.precision, 1, transform.bufferBytes(transform.in));
      data.randomise(2 * seed + i);
      inputs_.at(i) = createBuffer(session.context(), data.bytes(0).size(), data.bytes(0).data());
      expected_.at(i) = createBuffer(session.context(), bytes_);
    }
  }

  /// The words that differ from those of the first run with the same input.
  cl_uint wrongWords(const tools::Plan& plan, size_t runs) {
    for (size_t i = 0; i < inputs_.size(); ++i) transform(plan, inputs_.at(i), expected_.at(i));
    setArgument(compare_.get(), 0, result_.get());
    setArgument(compare_.get(), 2, wrong_.get());
    const size_t words = bytes_ / sizeof(cl_uint);
    for (size_t run = 0; run < runs; ++run) {
      transform(plan, inputs_.at(run % 2), result_);
      setArgument(compare_.get(), 1, expected_.at(run % 2).get());
      check(clEnqueueNDRangeKernel(queue_.get(), compare_.get(), 1, nullptr, &words, nullptr, 0,
                                   nullptr, nullptr),
            "clEnqueueNDRangeKernel");
      if (run % 256 == 255) check(clFinish(queue_.get()), "clFinish");
    }
    cl_uint wrong = 0;
    check(clEnqueueReadBuffer(queue_.get(), wrong_.get(), CL_TRUE, 0, sizeof wrong, &wrong, 0,
                              nullptr, nullptr),
          "clEnqueueReadBuffer");
    return wrong;
  }

 private:
  void transform(const tools::Plan& plan, const BufferHandle& from, const BufferHandle& to) {
    cl_mem input = from.get();
    cl_mem output = to.get();
    plan.enqueue(queue_.get(), &input, &output);
  }

  QueueHandle queue_;
  KernelHandle compare_;
  size_t bytes_;
  BufferHandle result_;
  BufferHandle wrong_;
  std::array<BufferHandle, 2> inputs_;
  std::array<BufferHandle, 2> expected_;
};

/// All queues share one plan, which is checked against FFTW first.
bool survives(const tools::Session& session, const std::string& name, size_t runs, size_t queues) {
  const test::Case test = test::caseOf(name);
  const tools::Plan plan(session.context(), test.transform);
  const test::Outcome outcome = test::check(session, test, plan);
  if (!outcome.fault.empty()) throw std::runtime_error(outcome.fault);
  const ProgramHandle compare = buildFromSource(session.context(), session.device(), kCompare);
  std::vector<std::future<cl_uint>> results;
  for (unsigned i = 0; i < queues; ++i) {
    results.push_back(std::async(std::launch::async, [&, i] {
      return Soaker(session, test.transform, compare.get(), i).wrongWords(plan, runs / queues);
    }));
  }
  size_t wrong = 0;
  for (std::future<cl_uint>& result : results) wrong += result.get();
  const bool fused = outcome.plan.find("fused") != std::string::npos;
  std::cout << name << (fused ? ", fused: " : ", not fused: ") << runs / queues * queues
            << " runs, " << wrong << " wrong words" << std::endl;
  return wrong == 0;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 3) throw std::invalid_argument("too few arguments");
  const size_t queues = tools::parseCount(arguments[1], "QUEUES", 1);
  const size_t runs = tools::parseCount(arguments[0], "RUNS", queues);
  const tools::Session session(tools::preferredDevice());
  std::cout << tools::deviceName(session.device()) << ", " << tools::loadedLibraryPath()
            << std::endl;
  bool right = true;
  for (const std::string& name : std::span(arguments).subspan(2))
    right = survives(session, name, runs, queues) && right;
  clfftTeardown();
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "clfft-soak: " << error.what() << "\n" << kUsage;
  return 2;
}
