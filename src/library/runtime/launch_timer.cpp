#include "runtime/launch_timer.hpp"

#include <algorithm>
#include <chrono>
#include <random>

#include "opencl/event_times.hpp"

namespace clfft {
namespace {

/// Zeros can run faster than real data. These floats are ordinary numbers as doubles too.
BufferHandle randomBuffer(cl_context context, cl_command_queue queue, std::size_t bytes) {
  constexpr std::size_t kPatternFloats = std::size_t{1} << 20;
  std::vector<float> pattern(std::min(kPatternFloats, bytes / sizeof(float) + 1));
  std::minstd_rand random;
  for (float& value : pattern) value = std::uniform_real_distribution<float>(-1, 1)(random);
  BufferHandle buffer = createBuffer(context, bytes);
  for (std::size_t done = 0; done < bytes; done += kPatternFloats * sizeof(float)) {
    check(clEnqueueWriteBuffer(queue, buffer.get(), CL_TRUE, done,
                               std::min(bytes - done, kPatternFloats * sizeof(float)),
                               pattern.data(), 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  }
  return buffer;
}

}  // namespace

LaunchTimer::LaunchTimer(const Device& device, const Problem& problem, std::size_t scratchBytes,
                         Count filterBytes)
    : context_(device.context()),
      queue_(createQueue(context_, device.id(), CL_QUEUE_PROFILING_ENABLE)),
      untimedQueue_(createQueue(context_, device.id())) {
  const auto allocate = [&](Count bytes) {
    return randomBuffer(device.context(), queue_.get(), bytes);
  };
  const bool inPlace = problem.overlap != Overlap::None;
  // Both sides start at one offset, which leaves room for what negative strides reach before it.
  Count weights = 0;
  for (const Side side : {Side::In, Side::Out}) {
    const std::vector<Axis> axes = storedAxes(problem, side);
    start_ = std::max(
        start_, roundUp(extentBefore(axes, side) * scalarsPerStride(problem.storage(side)), 2));
    for (std::size_t i = 0; i < problem.axes.size(); ++i)
      weights += problem.axes[i].weights(side) ? axes[i].length : 0;
  }
  const Count inBytes = bufferBytes(problem, Side::In) + start_ * problem.storedBytes(Side::In);
  const Count outBytes = bufferBytes(problem, Side::Out) + start_ * problem.storedBytes(Side::Out);
  for (Count i = 0; i < bufferCount(problem.storage(Side::In)); ++i) {
    input_.at(i) = allocate(inPlace ? std::max(inBytes, outBytes) : inBytes);
  }
  for (Count i = 0; i < bufferCount(problem.storage(Side::Out)); ++i) {
    output_.at(i) = inPlace ? BufferHandle::retain(input_.at(i).get()) : allocate(outBytes);
  }
  if (weights > 0) weights_ = allocate(weights * scalarBytes(problem.precision));
  if (scratchBytes > 0) scratch_ = allocate(static_cast<Count>(scratchBytes));
  if (filterBytes > 0) filter_ = allocate(filterBytes);
}

Run LaunchTimer::runOf(const Routine& routine, BufferHandle& counters) const {
  if (std::vector<std::byte> zeros(routine.counterBytes()); !zeros.empty())
    counters = createBuffer(context_, zeros.size(), zeros.data());
  return {.queue = queue_.get(),
          .input = {input_[0].get(), input_[1].get()},
          .output = {output_[0].get(), output_[1].get()},
          .scratch = scratch_.get(),
          .starts = {start_, start_, 0},
          .filter = filter_.get(),
          .counters = counters.get(),
          .weights = weights_.get()};
}

double LaunchTimer::secondsInARow(std::vector<Launch> launches) const {
  Executor executor(std::make_shared<const Routine>(Routine{std::move(launches)}));
  BufferHandle counters;
  Run run = runOf(*executor.routine(), counters);
  run.queue = untimedQueue_.get();
  const auto secondsEach = [&](int runs) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < runs; ++i) executor.enqueue(run, nullptr);
    check(clFinish(run.queue), "clFinish");
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / runs;
  };
  secondsEach(1);
  constexpr double kSecondsPerTiming = 0.003;
  const auto runs = static_cast<int>(std::clamp(kSecondsPerTiming / secondsEach(2), 2.0, 500.0));
  return std::min({secondsEach(runs), secondsEach(runs), secondsEach(runs)});
}

double LaunchTimer::seconds(const Launch& launch) const {
  Executor executor(std::make_shared<const Routine>(Routine{{launch}}));
  BufferHandle counters;
  const Run run = runOf(*executor.routine(), counters);
  // A short kernel's time varies with the host's, so it gets more runs.
  constexpr std::size_t kSeries = 7;
  constexpr cl_ulong kEnoughNanoseconds = 700'000;
  std::vector<cl_ulong> times;
  for (cl_ulong total = 0; total < kEnoughNanoseconds && times.size() < 20 * kSeries;) {
    std::array<EventHandle, kSeries> events;
    for (EventHandle& event : events) executor.enqueue(run, event.receive());
    check(clFinish(queue_.get()), "clFinish");
    for (const EventHandle& event : events) {
      total += times.emplace_back(nanosecondsAt(event.get(), CL_PROFILING_COMMAND_END) -
                                  nanosecondsAt(event.get(), CL_PROFILING_COMMAND_START));
    }
  }
  std::sort(times.begin(), times.end());
  return static_cast<double>(times[times.size() / kSeries - 1]) * 1e-9;
}

}  // namespace clfft
