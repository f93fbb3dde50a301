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

Count weightCountOf(const Program& program) {
  Count count = 0;
  for (const Node& node : program.nodes) {
    for (const Along& axis : axesOf(node.action))
      count += (axis.inWeights ? axis.length : 0) + (axis.outWeights ? axis.length : 0);
  }
  return count;
}

}  // namespace

LaunchTimer::LaunchTimer(const Device& device, const Request& request, std::size_t scratchBytes,
                         Count filterBytes)
    : context_(device.context()),
      queue_(createQueue(context_, device.id(), CL_QUEUE_PROFILING_ENABLE)),
      untimedQueue_(createQueue(context_, device.id())),
      run_{.queue = queue_.get()} {
  const auto allocate = [&](Count bytes) {
    return bytes == 0 ? nullptr
                      : buffers_.emplace_back(randomBuffer(context_, queue_.get(), bytes)).get();
  };
  const Program& program = request.program;
  const Array& input = program.array(Side::In);
  const Array& output = program.array(Side::Out);
  // Both sides start at one offset, which leaves room for what negative strides reach before it.
  Count start = 0;
  for (const Array* array : {&input, &output}) {
    const Count before = extentBefore(array->axes(), Side::In);
    start = std::max(start, roundUp(before * scalarsPerStride(array->view.format.layout), 2));
  }
  const auto bytesOf = [&](const Array& array) {
    return array.bytes(program.precision) + start * scalarBytes(program.precision);
  };
  const bool inPlace = request.demands.overlap != Overlap::None;
  Memory& in = run_[Buffer::Input] = {.start = start};
  Memory& out = run_[Buffer::Output] = {.start = start};
  for (Count i = 0; i < bufferCount(input.view.format.layout); ++i)
    in.planes.at(i) = allocate(std::max(bytesOf(input), inPlace ? bytesOf(output) : 0));
  for (Count i = 0; i < bufferCount(output.view.format.layout); ++i)
    out.planes.at(i) = inPlace ? in.planes.at(i) : allocate(bytesOf(output));
  run_[Buffer::Weights] = {{allocate(weightCountOf(program) * scalarBytes(program.precision))}};
  run_[Buffer::Scratch] = {{allocate(static_cast<Count>(scratchBytes))}};
  run_[Buffer::Filter] = {{allocate(filterBytes)}};
}

Run LaunchTimer::runOf(const Routine& routine, BufferHandle& counters) const {
  if (std::vector<std::byte> zeros(routine.counterBytes()); !zeros.empty())
    counters = createBuffer(context_, zeros.size(), zeros.data());
  Run run = run_;
  run[Buffer::Counters] = {{counters.get()}};
  return run;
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
