#include "client/compare/rounds.hpp"

#include <algorithm>
#include <bit>

#include "client/common/device_choice.hpp"
#include "client/common/progress.hpp"
#include "client/common/summary.hpp"
#include "client/common/timed_plan.hpp"
#include "client/common/timing.hpp"
#include "client/compare/verdict.hpp"
#include "embedded_kernels.hpp"
#include "opencl/program.hpp"
#include "tools/system.hpp"

namespace clfft::client {
namespace {

/// The yardstick kernel, on new buffers of about `bytes`.
class Yardstick {
 public:
  Yardstick(const tools::Session& session, cl_kernel kernel, size_t bytes, bool inPlace)
      : session_(session), kernel_(kernel) {
    constexpr size_t kBytesPerItem = 64;
    const size_t items = std::max<size_t>(bytes / kBytesPerItem, 1);
    groupSize_ =
        std::min({size_t{128}, std::bit_floor(items),
                  query<size_t>(KernelOn{kernel, session.device()}, CL_KERNEL_WORK_GROUP_SIZE)});
    items_ = items / groupSize_ * groupSize_;
    std::vector<std::byte> zeros(items_ * kBytesPerItem);
    in_ = createBuffer(session.context(), zeros.size(), zeros.data());
    out_ =
        inPlace ? BufferHandle::retain(in_.get()) : createBuffer(session.context(), zeros.size());
    setArgument(kernel, 0, in_.get());
    setArgument(kernel, 1, out_.get());
    run(1);
  }

  HostTimes run(size_t count) {
    HostTimes times;
    times.count([&] {
      for (size_t i = 0; i < count; ++i) {
        EventHandle done;
        launch(session_.queue(), kernel_, items_, groupSize_, {}, done.receive());
        timer_.add(done, "yardstick", 0);
      }
      session_.finish();
    });
    return times;
  }

  [[nodiscard]] const GpuTimer& timer() const { return timer_; }

 private:
  const tools::Session& session_;
  cl_kernel kernel_;
  size_t groupSize_ = 0;
  size_t items_ = 0;
  BufferHandle in_;
  BufferHandle out_;
  GpuTimer timer_{1};
};

RoundTimes timeRound(const tools::Session& session, const Result& result, cl_kernel kernel,
                     tools::HostData& input, double leastSeconds) {
  constexpr size_t kLeastTurns = 3;
  const auto bytes = static_cast<size_t>(result.timing.value().run.bytes / 2);
  // The first of some short runs finds the device asleep.
  const size_t runsInTurn = bytes < (2 << 20) ? 4 : 1;

  Workbench bench(session, result.transform);
  TimedPlan plan(bench, bench.plan(), input, 1);
  Yardstick yardstick(session, kernel, bytes, result.transform.inPlace);
  std::vector<double> transformWork;
  std::vector<double> yardstickWork;
  double seconds = 0;
  while (transformWork.size() < kLeastTurns || seconds < leastSeconds) {
    const HostTimes own = plan.run(runsInTurn);
    const HostTimes other = yardstick.run(runsInTurn);
    transformWork.push_back(own.processor / static_cast<double>(runsInTurn));
    yardstickWork.push_back(other.processor / static_cast<double>(runsInTurn));
    seconds += own.wall + other.wall;
  }

  // On a CPU, other programs interrupt a long kernel more than a short one, and take cores from it.
  // Processor time leaves that out. With little data it would be mostly the driver's.
  if (isCpu(session.device()) && bytes >= (256 << 10) && tools::processorSeconds() > 0)
    return {summarize(transformWork).median, summarize(yardstickWork).median};
  // Interruptions only add time, so the lower quartile is steadier than the median.
  return {plan.timer().runs().percentile25, yardstick.timer().runs().percentile25};
}

}  // namespace

void timeRounds(const tools::Session& session, std::vector<Result>& results, size_t count) {
  const ProgramHandle program =
      buildFromSource(session.context(), session.device(), kernels::kYardstick);
  const KernelHandle kernel = createKernel(program.get(), "clfft_yardstick");
  tools::HostData input = inputForAll(results);
  std::vector<std::vector<RoundTimes>> times(results.size());
  // The rounds must span seconds, as spells of noise do. A long sweep sees to that by itself.
  const double leastSeconds = std::max(0.03, 0.12 / static_cast<double>(results.size()));
  Progress progress(count);
  for (size_t round = 0; round < count; ++round) {
    progress.begin("rounds against the yardstick");
    for (size_t i = 0; i < results.size(); ++i)
      times[i].push_back(timeRound(session, results[i], kernel.get(), input, leastSeconds));
  }
  for (size_t i = 0; i < results.size(); ++i)
    results[i].timing.value().rounds = summarizeRounds(times[i]);
}

}  // namespace clfft::client
