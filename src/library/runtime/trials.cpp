#include "runtime/trials.hpp"

#include <vector>

#include "embedded_kernels.hpp"
#include "model/text.hpp"
#include "opencl/program.hpp"

namespace clfft {
namespace {

/// A kernel whose one argument is a buffer of zeros.
struct Trial {
  std::string name;
  std::string source;
  std::size_t groups = 1;
  std::size_t threads = 1;
  std::vector<cl_uint> expected;
  std::string_view otherwise;  ///< for the log
};

std::vector<cl_uint> resultOf(const Trial& trial, const Device& device,
                              const Environment& environment) {
  std::vector<cl_uint> words(trial.expected.size());
  const std::size_t bytes = words.size() * sizeof(cl_uint);
  const QueueHandle queue = createQueue(device.context(), device.id());
  const ProgramHandle program =
      device.program({.name = trial.name, .text = trial.source}, environment).handle;
  const KernelHandle kernel = createKernel(program.get(), trial.name);
  const BufferHandle buffer = createBuffer(device.context(), bytes, words.data());
  setArgument(kernel.get(), 0, buffer.get());
  launch(queue.get(), kernel.get(), trial.groups * trial.threads, trial.threads);
  check(clEnqueueReadBuffer(queue.get(), buffer.get(), CL_TRUE, 0, bytes, words.data(), 0, nullptr,
                            nullptr),
        "clEnqueueReadBuffer");
  return words;
}

bool passes(const Trial& trial, const Device& device, const Environment& environment) {
  std::string failure = "it gave a wrong result";
  try {
    if (resultOf(trial, device, environment) == trial.expected) return true;
  } catch (const Error& error) {
    failure = error.what();
  }
  environment.log(concat(trial.otherwise, ": ", failure));
  return false;
}

}  // namespace

bool passesLimitsTrial(const Device& device, GroupLimits limits, const Environment& environment) {
  const auto words = static_cast<cl_uint>(limits.localBytes / 4);
  Trial trial{.name = "clfft_limits_trial",
              .source = concat("#define CLFFT_THREADS ", limits.threads, "\n#define CLFFT_WORDS ",
                               words, "\n", kernels::kLimitsTrial),
              .threads = static_cast<std::size_t>(limits.threads),
              .otherwise = "keeping to the reported limits after a trial of larger ones"};
  trial.expected.resize(trial.threads);
  for (cl_uint i = 0; i < words; ++i)
    trial.expected[i % trial.threads] += (words - 1 - i) * (words - 1 - i);
  return passes(trial, device, environment);
}

bool passesFusionTrial(const Device& device, const Environment& environment) {
  // Far more groups than the device holds at once. The lag is odd, so that they wait across units.
  const auto units = static_cast<cl_uint>(device.facts().computeUnits);
  const cl_uint groups = 256 * units;
  const cl_uint lag = 2 * units + 1;
  Trial trial{
      .name = "clfft_fusion_trial",
      .source = concat("#define CLFFT_LAG ", lag, "\n", kernels::kFusion, kernels::kFusionTrial),
      .groups = groups,
      .otherwise = "fusing no passes after a trial of it"};
  for (cl_uint group = 0; group < groups; ++group) trial.expected.push_back(group / lag + 1);
  trial.expected.resize(2 * trial.groups);  // the counters
  return passes(trial, device, environment);
}

}  // namespace clfft
