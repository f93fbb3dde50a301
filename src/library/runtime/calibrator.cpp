#include "runtime/calibrator.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "embedded_kernels.hpp"
#include "model/text.hpp"
#include "opencl/event_times.hpp"
#include "opencl/program.hpp"
#include "plan/tuning/calibration_text.hpp"
#include "runtime/trials.hpp"
#include "runtime/tuning_file.hpp"

namespace clfft {
namespace {

constexpr Count kLeastStretchBytes = 64 * kKiB;
constexpr Count kMostStretchBytes = Count{1} << 30;  ///< four times the largest cache of a GPU
constexpr Count kVectorBytes = 16;
constexpr Count kPieceBytes = 64;
constexpr Count kReadsEach = 8;

/// Work stops growing here, far below the time after which a system resets a GPU.
constexpr double kLongKernelSeconds = 0.05;

Count wholeFrom(double value) {
  return std::llround(std::clamp(value, 1.0, 1e18));
}

/// A kernel whose arguments are a buffer and, in most, a count.
struct Gauge {
  KernelHandle kernel;
  Count threads = 1;  ///< a power of two
};

class Calibrator {
 public:
  explicit Calibrator(const Device& device)
      : device_(device),
        queue_(createQueue(device.context(), device.id())),
        bytes_(static_cast<Count>(std::bit_floor(static_cast<std::uint64_t>(
            std::clamp(std::min(facts().largestBuffer, facts().memoryBytes / 4),
                       2 * kLeastStretchBytes, kMostStretchBytes))))),
        data_(createBuffer(device.context(), static_cast<std::size_t>(bytes_))),
        program_(buildFromSource(
            device.context(), device.id(),
            concat("#define CLFFT_READS ", kReadsEach, "\n#define CLFFT_PIECE_WORDS ",
                   kPieceBytes / 4, "\n", kernels::kCalibration),
            "-w")),
        fill_(gaugeOf(program_, "clfft_calibration_fill", data_)),
        copy_(gaugeOf(program_, "clfft_calibration_copy", data_)),
        scatter_(gaugeOf(program_, "clfft_calibration_scatter", data_)) {}

  [[nodiscard]] double opsPerSecond(Precision precision) const {
    const bool single = precision == Precision::Single;
    const Count lanes =
        std::clamp<Count>(facts().isCpu ? facts().vectorBytes : 0, kVectorBytes, 64) /
        scalarBytes(precision);
    const ProgramHandle program =
        buildFromSource(device_.context(), device_.id(),
                        concat(single ? kernels::kSingle : kernels::kDouble, "typedef ",
                               single ? "float" : "double", lanes, " clfft_lanes;\n",
                               kernels::kCalibrationArithmetic),
                        "-w");
    const std::array<std::byte, kKiB> zeros{};
    const BufferHandle data = createBuffer(device_.context(), zeros.size(), zeros.data());
    const Gauge gauge = gaugeOf(program, "clfft_calibration_arithmetic", data);

    // First enough groups to fill the device many times, and then enough rounds.
    constexpr double kEnoughSeconds = 0.01;
    constexpr Count kMostRounds = 1 << 20;
    Count groups = facts().computeUnits;
    Count rounds = 1;
    const auto isTooShort = [&] {
      setCount(gauge, rounds);
      return leastSeconds(gauge, groups * gauge.threads, 1, 2) < kEnoughSeconds;
    };
    while (isTooShort() && rounds < kMostRounds)
      (rounds < 64 || groups >= 64 * facts().computeUnits ? rounds : groups) *= 2;
    // These also give an idle GPU the time to raise its clock.
    constexpr int kTimings = 12;
    return toDouble(32 * lanes * rounds * groups * gauge.threads) /
           leastSeconds(gauge, groups * gauge.threads, 1, kTimings);
  }

  /// What a kernel takes that moves next to nothing: by the device's clock, as the cost model was
  /// fitted, unless the host takes longer to queue one.
  [[nodiscard]] double launchSeconds() const {
    enqueue(fill_, kLeastStretchBytes / kVectorBytes);
    setCount(copy_, copy_.threads);
    secondsEach(copy_, copy_.threads, 1);
    const int runs = runsToFill(secondsEach(copy_, copy_.threads, 2));
    const double inARow = leastSeconds(copy_, copy_.threads, runs, 5);

    const QueueHandle timed =
        createQueue(device_.context(), device_.id(), CL_QUEUE_PROFILING_ENABLE);
    std::vector<EventHandle> events(std::min(runs, 64));
    const auto threads = static_cast<std::size_t>(copy_.threads);
    for (EventHandle& event : events)
      launch(timed.get(), copy_.kernel.get(), threads, threads, {}, event.receive());
    check(clFinish(timed.get()), "clFinish");
    std::vector<cl_ulong> times;
    times.reserve(events.size());
    for (const EventHandle& event : events) {
      times.push_back(nanosecondsAt(event.get(), CL_PROFILING_COMMAND_END) -
                      nanosecondsAt(event.get(), CL_PROFILING_COMMAND_START));
    }
    std::sort(times.begin(), times.end());
    return std::max(inARow, static_cast<double>(times[times.size() / 4]) * 1e-9);
  }

  /// Fills as much of the buffer as the device copies quickly, and returns the bytes of that.
  [[nodiscard]] Count fillWhileQuick() const {
    for (Count bytes = 2 * kLeastStretchBytes;; bytes *= 2) {
      enqueue(fill_, bytes / kVectorBytes);
      if (bytes == bytes_ || copySeconds(bytes, 1, 2) > kLongKernelSeconds) return bytes;
    }
  }

  [[nodiscard]] double bytesPerSecond(Count filled) const {
    return toDouble(filled) / copySeconds(filled, runsToFill(copySeconds(filled, 1, 2)), 5);
  }

  /// For stretches that grow by a quarter of an octave.
  [[nodiscard]] std::vector<ReadTime> readTimes(Count filled, double launchTime) const {
    const auto seconds = [&](Count bytes, Count items, int timings) {
      setCount(scatter_, bytes / kPieceBytes);
      return leastSeconds(scatter_, items, 1, timings);
    };
    // Even reads from the first cache must far outlast their launch.
    const double enough = std::min(100 * launchTime, kLongKernelSeconds / 16);
    constexpr Count kMostItems = Count{1} << 26;
    Count leastItems = scatter_.threads;
    while (leastItems < kMostItems && seconds(kLeastStretchBytes, leastItems, 2) < enough)
      leastItems *= 2;

    std::vector<ReadTime> times;
    for (Count octave = kLeastStretchBytes; octave <= filled; octave *= 2) {
      for (const Count sixteenths : {16, 19, 23, 27}) {
        const Count bytes = octave / 16 * sixteenths;
        if (bytes > filled) break;
        const Count items =
            std::max(leastItems, roundUp(bytes / kPieceBytes / kReadsEach, scatter_.threads));
        // The first of these brings the stretch into the cache.
        const double least = seconds(bytes, items, 4);
        times.push_back({bytes, least / toDouble(items * kReadsEach)});
        if (least > 4 * kLongKernelSeconds) return times;
      }
    }
    return times;
  }

 private:
  [[nodiscard]] const DeviceFacts& facts() const { return device_.facts(); }

  [[nodiscard]] Gauge gaugeOf(const ProgramHandle& program, const char* name,
                              const BufferHandle& data) const {
    KernelHandle kernel = createKernel(program.get(), name);
    setArgument(kernel.get(), 0, data.get());
    const auto allowed =
        query<std::size_t>(KernelOn{kernel.get(), device_.id()}, CL_KERNEL_WORK_GROUP_SIZE);
    const auto usual = static_cast<std::size_t>(std::min<Count>(facts().limits.threads, 256));
    return {std::move(kernel),
            static_cast<Count>(std::bit_floor(std::clamp<std::size_t>(allowed, 1, usual)))};
  }

  static void setCount(const Gauge& gauge, Count count) {
    setArgument(gauge.kernel.get(), 1, static_cast<cl_uint>(count));
  }

  /// How many runs in a row outlast the wait for the last of them by far.
  static int runsToFill(double secondsOfOne) {
    constexpr double kSecondsPerTiming = 0.005;
    return static_cast<int>(std::clamp(kSecondsPerTiming / secondsOfOne, 1.0, 500.0));
  }

  void enqueue(const Gauge& gauge, Count items) const {
    launch(queue_.get(), gauge.kernel.get(), static_cast<std::size_t>(items),
           static_cast<std::size_t>(gauge.threads));
  }

  /// By the host's clock, which no driver can get wrong.
  // NOLINTNEXTLINE(modernize-use-nodiscard): a first run only warms up
  double secondsEach(const Gauge& gauge, Count items, int runs) const {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < runs; ++i) enqueue(gauge, items);
    check(clFinish(queue_.get()), "clFinish");
    const std::chrono::duration<double> all = std::chrono::steady_clock::now() - start;
    return std::max(all.count(), 1e-9) / runs;
  }

  [[nodiscard]] double leastSeconds(const Gauge& gauge, Count items, int runs, int timings) const {
    double least = std::numeric_limits<double>::infinity();
    for (int i = 0; i < timings; ++i) least = std::min(least, secondsEach(gauge, items, runs));
    return least;
  }

  /// From the first half of so many bytes to the second.
  [[nodiscard]] double copySeconds(Count bytes, int runs, int timings) const {
    const Count items = bytes / 2 / kVectorBytes;
    setCount(copy_, items);
    return leastSeconds(copy_, items, runs, timings);
  }

  const Device& device_;
  QueueHandle queue_;
  Count bytes_;  ///< of `data_`; a power of two
  BufferHandle data_;
  ProgramHandle program_;
  Gauge fill_;
  Gauge copy_;
  Gauge scatter_;
};

/// The most that passes a trial, by bisection. 0 if it is not to be tried, or if not even half of
/// the reported size passes.
Count usableLocalBytes(const Device& device, KernelStyle style) {
  const DeviceFacts& facts = device.facts();
  const DeviceTraits traits = traitsFor(facts, style);
  // A CPU's local memory is ordinary memory, and PoCL on CUDA aborts where others refuse.
  if (traits.kind != DeviceKind::Gpu || facts.imitatesNvidia) return 0;
  const GroupLimits portable = portableTraits(facts).limits;
  const Count reported = facts.limits.localBytes;
  const auto works = [&](Count bytes) {
    // Plans leave the compiler a little of what is reported.
    constexpr Count kLeftFree = 16;
    return groupsCanUse(bytes > reported
                            ? GroupLimits{traits.limits.threads, bytes}
                            : GroupLimits{std::min<Count>(portable.threads, 64), bytes - kLeftFree},
                        device);
  };
  const Count step = std::clamp<Count>(portable.localBytes / 8, 1, 4 * kKiB);
  const auto mostBetween = [&](Count good, Count bad) {
    while (bad - good > step) {
      const Count middle = good + ceilDiv(bad - good, step) / 2 * step;
      (works(middle) ? good : bad) = middle;
    }
    return good;
  };
  if (!works(portable.localBytes)) {
    const Count half = portable.localBytes / 2;
    return works(half) ? mostBetween(half, portable.localBytes) : 0;
  }
  if (style == KernelStyle::Fastest && mayHaveUnreportedLimits(facts))
    return mostBetween(portable.localBytes, kMostCalibratedLocalBytes + 1);
  const Count most = std::min(reported, kMostCalibratedLocalBytes);
  return most == portable.localBytes || works(most) ? most : mostBetween(portable.localBytes, most);
}

Calibration measure(const Device& device, const Environment& environment) {
  Calibration measured{.localBytes = usableLocalBytes(device, environment.style)};
  const Calibrator calibrator(device);
  measured.singleKiloOpsPerSecond = wholeFrom(calibrator.opsPerSecond(Precision::Single) / 1000);
  if (device.facts().hasDouble)
    measured.doubleKiloOpsPerSecond = wholeFrom(calibrator.opsPerSecond(Precision::Double) / 1000);
  const double launchTime = calibrator.launchSeconds();
  measured.launchNanoseconds = wholeFrom(launchTime * 1e9);
  const Count filled = calibrator.fillWhileQuick();
  measured.memoryKilobytesPerSecond = wholeFrom(calibrator.bytesPerSecond(filled) / 1000);

  const std::vector<ReadTime> times = calibrator.readTimes(filled, launchTime);
  measured.cacheBytes = cacheShownBy(times);
  std::string curve = "KiB, and picoseconds for 1000 scattered reads within them:";
  for (const auto& [bytes, seconds] : times)
    curve += concat(" ", bytes / kKiB, ":", wholeFrom(seconds * 1e15));
  environment.log(curve);
  return measured;
}

}  // namespace

Calibration calibrate(const Device& device, const Environment& environment) {
  const DeviceFacts& facts = device.facts();
  TuningFile(facts, environment).requireReplaceable();
  const Calibration measured = measure(device, environment);
  if (const auto fault = absurdityOf(measured, facts)) {
    throw Error(CL_INVALID_OPERATION,
                concat("not saving the calibration, because ", *fault, ": ", textOf(measured)));
  }
  TuningFile::update(facts, environment,
                     [&](TuningTable& table) { table.setCalibration(facts, measured); });
  return measured;
}

}  // namespace clfft
