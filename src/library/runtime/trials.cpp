#include "runtime/trials.hpp"

#include <vector>

#include "embedded_kernels.hpp"
#include "model/text.hpp"
#include "opencl/program.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/sha256.hpp"

namespace clfft {
namespace {

/// A kernel whose one argument is a buffer of zeros.
struct Trial {
  std::string name;
  std::string source;
  std::size_t groups = 1;
  std::size_t threads = 1;
  std::function<std::vector<cl_uint>()> expected;
  std::size_t spareWords = 0;  ///< follow the expected ones, and may end with any value
  std::string_view otherwise;  ///< for the log
};

std::vector<cl_uint> resultOf(const Trial& trial, std::size_t wordCount, const Device& device,
                              Environment environment) {
  environment.cacheDirectory.clear();  // the verdict is all that is worth keeping
  std::vector<cl_uint> words(wordCount + trial.spareWords);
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
  words.resize(wordCount);
  return words;
}

bool passes(const Trial& trial, const Device& device, const Environment& environment) {
  const DiskCache cache(environment);
  const std::string key = sha256(concat("verdict\n", device.facts().identity, "\n", trial.source));
  if (cache.find(key)) return true;
  std::string failure = "it gave a wrong result";
  try {
    const std::vector<cl_uint> expected = trial.expected();
    if (resultOf(trial, expected.size(), device, environment) == expected) {
      cache.store(key, "passed");
      return true;
    }
  } catch (const Error& error) {
    failure = error.what();
  }
  environment.log(concat(trial.otherwise, ": ", failure));
  return false;
}

Trial limitsTrial(GroupLimits limits) {
  const auto words = static_cast<cl_uint>(limits.localBytes / 4);
  Trial trial{.name = "clfft_limits_trial",
              .source = concat("#define CLFFT_THREADS ", limits.threads, "\n#define CLFFT_WORDS ",
                               words, "\n", kernels::kLimitsTrial),
              .threads = static_cast<std::size_t>(limits.threads),
              .otherwise = "keeping to the reported limits after a trial of larger ones"};
  trial.expected = [words, threads = trial.threads] {
    std::vector<cl_uint> sums(threads);
    for (cl_uint i = 0; i < words; ++i) sums[i % threads] += (words - 1 - i) * (words - 1 - i);
    return sums;
  };
  return trial;
}

Trial fusionTrial(const Device& device, Precision precision) {
  // Far more groups than the device holds at once. The lag is odd, so that they wait across units.
  const auto units = static_cast<cl_uint>(device.facts().computeUnits);
  const cl_uint groups = 256 * units;
  const cl_uint lag = 2 * units + 1;
  constexpr std::size_t kLineWords = 128 / sizeof(cl_uint);
  Trial trial{.name = "clfft_fusion_trial",
              .source = concat("#define CLFFT_LAG ", lag, "\n",
                               precision == Precision::Single ? kernels::kSingle : kernels::kDouble,
                               kernels::kFusion, streamingSource(precision), kernels::kFusionTrial),
              .groups = groups,
              .spareWords = kLineWords * 2 * lag,
              .otherwise = "fusing no passes after a trial of it"};
  trial.expected = [groups, lag] {
    std::vector<cl_uint> words(std::size_t{2} * groups);  // the second half has the counters
    for (cl_uint group = 0; group < groups; ++group) words[group] = group / lag + 1;
    return words;
  };
  return trial;
}

}  // namespace

bool groupsCanUse(GroupLimits limits, const Device& device) {
  return passes(limitsTrial(limits), device, Environment());
}

bool Trials::mayExceedReportedLimits(Count localBytes, const Device& device,
                                     const Environment& environment) {
  return limits_.of(localBytes, [&] {
    const GroupLimits limits{fastestTraits(device.facts()).limits.threads, localBytes};
    return passes(limitsTrial(limits), device, environment);
  });
}

bool Trials::mayFuse(Precision precision, const Device& device, const Environment& environment) {
  return fusion_.of(precision,
                    [&] { return passes(fusionTrial(device, precision), device, environment); });
}

}  // namespace clfft
