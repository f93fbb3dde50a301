#include "client/common/timing.hpp"

#include <algorithm>
#include <cmath>

#include "client/common/timed_plan.hpp"

namespace clfft::client {
namespace {

constexpr size_t kWarmUpRuns = 2;
constexpr size_t kCopyRuns = 15;

size_t dataBytes(const tools::Transform& t, const tools::DataLayout& side) {
  return tools::product(t.storedLengths(side)) * t.batch * t.scalarBytes(side) *
         (side.isReal() ? 1 : 2);
}

/// In place the copy is too, so that both find as much of their data in the caches.
double copyBytesPerSecond(const Workbench& bench, const tools::CopyKernel& copy, size_t traffic) {
  const size_t bytes = std::max<size_t>(traffic / 32 * 16, 16);
  const tools::Session& session = bench.session();
  tools::HostData data(CLFFT_SINGLE, 1, bytes);
  data.randomise(1);
  const BufferHandle from = createBuffer(session.context(), bytes, data.bytes(0).data());
  const BufferHandle to = bench.transform().inPlace ? BufferHandle::retain(from.get())
                                                    : createBuffer(session.context(), bytes);
  const GpuTimer timer(kWarmUpRuns);
  for (size_t i = 0; i < kWarmUpRuns + kCopyRuns; ++i) {
    EventHandle done;
    copy.enqueue(from.get(), to.get(), bytes, done.receive());
    timer.add(done, "copy", bytes);
  }
  return timer.series().front().bytesPerSecond();
}

double rootMeanSquare(const Workbench& bench) {
  const tools::Transform& t = bench.transform();
  const tools::Signal last = bench.download().signal(t, t.out, t.batch - 1);
  long double squares = 0;
  for (const auto& value : last) squares += std::norm(value);
  return static_cast<double>(std::sqrt(squares / last.size()));
}

}  // namespace

tools::HostData inputForAll(const std::vector<Result>& results) {
  size_t bytes = 0;
  for (const Result& result : results) {
    const tools::Transform& t = result.transform;
    bytes = std::max({bytes, t.bufferBytes(t.in), t.inPlace ? t.bufferBytes(t.out) : 0});
  }
  const tools::Transform& first = results.front().transform;
  tools::HostData input(first, first.in, bytes);
  input.randomise(1);
  return input;
}

Timing timePlan(Workbench& bench, tools::HostData& input, size_t runs) {
  TimedPlan timed(bench, bench.plan(), input, kWarmUpRuns);
  const double seconds = timed.run(runs).wall;

  std::vector<TimedSeries> series = timed.timer().series();
  Timing timing{
      .run = std::move(series.at(0)),
      .gaps = std::move(series.at(1)),
      .kernels = {std::move_iterator(series.begin() + 2), std::move_iterator(series.end())},
      .wallSeconds = seconds / static_cast<double>(runs)};
  const tools::Transform& t = bench.transform();
  timing.run.bytes = dataBytes(t, t.in) + dataBytes(t, t.out);
  return timing;
}

Timing timeRuns(Workbench& bench, const tools::CopyKernel& copy, size_t runs) {
  tools::HostData input = bench.blankInput();
  input.randomise(1);
  Timing timing = timePlan(bench, input, runs);
  timing.outputRootMeanSquare = rootMeanSquare(bench);
  timing.copyBytesPerSecond = copyBytesPerSecond(bench, copy, timing.run.bytes);
  return timing;
}

}  // namespace clfft::client
