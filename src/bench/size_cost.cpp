// Measures quick effort on seeded random lengths, which are even in their logarithm: the programs
// that they build, the bake of a further length, and their runs beside those of full effort.
#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <iostream>
#include <random>

#include "report/numbers.hpp"
#include "tools/host_data.hpp"
#include "tools/notation.hpp"
#include "tools/parsing.hpp"
#include "tools/plan.hpp"
#include "tools/stopwatch.hpp"

namespace {

using namespace clfft;
using namespace clfft::tools;

std::atomic<int> programsBuilt = 0;  // NOLINT(*-non-const-global-variables)

std::vector<std::size_t> randomLengths(std::size_t count, double mostBits, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::size_t> lengths;
  while (lengths.size() < count) {
    const double share = static_cast<double>(random()) / std::mt19937::max();
    const auto length = static_cast<std::size_t>(std::exp2(1 + share * (mostBits - 1)));
    if (std::ranges::count(lengths, length) == 0) lengths.push_back(length);
  }
  return lengths;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

struct Job {
  const Session& session;
  std::string kind;
  std::string precision;

  /// With as many items as have about this many points.
  [[nodiscard]] Transform transform(std::size_t length, std::size_t points,
                                    clfftEffort effort) const {
    Transform t = parseCase(kind + ":" + std::to_string(length) + ":" + precision);
    t.batch = std::max<std::size_t>(points / length, 1);
    t.effort = effort;
    return t;
  }

  [[nodiscard]] double bakeSeconds(std::size_t length) const {
    const Plan plan(session.context(), transform(length, 1, CLFFT_EFFORT_QUICK));
    return secondsFor([&] { plan.bake(session.queue()); });
  }

  /// The time of a run at quick effort, over that at full effort.
  [[nodiscard]] double slowdown(std::size_t length, std::size_t points) const {
    const Transform t = transform(length, points, CLFFT_EFFORT_FULL);
    HostData random(t, t.in);
    random.randomise(1);
    const BufferHandle input =
        createBuffer(session.context(), random.bytes(0).size(), random.bytes(0).data());
    const BufferHandle output = createBuffer(session.context(), t.bufferBytes(t.out));
    const Plan full(session.context(), t);
    const Plan quick(session.context(), transform(length, points, CLFFT_EFFORT_QUICK));
    const std::size_t runs = std::clamp<std::size_t>((1 << 20) / (length * t.batch), 2, 50);
    const auto secondsOf = [&](const Plan& plan) {
      return secondsFor([&] {
        cl_mem in = input.get();
        cl_mem out = output.get();
        for (std::size_t run = 0; run < runs; ++run) plan.enqueue(session.queue(), &in, &out);
        session.finish();
      });
    };
    // The first round bakes them, and the median ignores it.
    std::vector<double> ratios(7);
    for (double& ratio : ratios) ratio = secondsOf(quick) / secondsOf(full);
    return median(ratios);
  }
};

void reportBakes(const Job& job, const std::vector<std::size_t>& lengths) {
  double seconds = 0;
  for (const std::size_t length : lengths) seconds += job.bakeSeconds(length);
  std::cout << lengths.size() << " lengths: " << programsBuilt << " programs, " << fixed(seconds, 1)
            << " s\n";
  std::vector<double> later;
  for (const std::size_t length : randomLengths(100, 16, 2)) {
    if (std::ranges::count(lengths, length) == 0) later.push_back(job.bakeSeconds(length) * 1e3);
  }
  std::cout << later.size() << " more, up to 2^16: median bake " << fixed(median(later), 2)
            << " ms, longest " << fixed(std::ranges::max(later), 2) << " ms\n";
}

void reportRuns(const Job& job, std::span<const std::size_t> lengths, std::size_t points) {
  double sum = 0;
  double worst = 0;
  for (const std::size_t length : lengths) {
    const double slowdown = job.slowdown(length, points);
    std::cout << " " << length << ":" << fixed(slowdown, 1) << std::flush;
    sum += slowdown;
    worst = std::max(worst, slowdown);
  }
  std::cout << "\nRuns of " << (points == 1 ? "one item" : std::to_string(points) + " points")
            << ", over full effort: mean " << fixed(sum / static_cast<double>(lengths.size()), 2)
            << ", worst " << fixed(worst, 2) << std::endl;
}

}  // namespace

// The library's calls come here first.
extern "C" __attribute__((visibility("default"))) cl_int clBuildProgram(
    cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
    void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  ++programsBuilt;
  // NOLINTNEXTLINE(*-reinterpret-cast): it is a function of this type
  const auto next = reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"));
  return next(program, count, devices, options, notify, data);
}

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv, std::next(argv, argc));
  if (argc < 4) {
    throw std::invalid_argument(
        "usage: clfft-size-cost KIND s|d TIMED [POINTS]..., such as c2c s 300 1 4194304\n"
        "It times the first TIMED lengths, in batches of each number of POINTS.");
  }
  cl_device_id device = preferredDevice();
  const Session session(device);
  std::cout << "Device: " << deviceName(device) << "\nLibrary: " << loadedLibraryPath() << "\n";
  const Job job{session, arguments[1], arguments[2]};
  const std::vector<std::size_t> lengths = randomLengths(300, 20, 1);
  reportBakes(job, lengths);
  const std::size_t timed = std::min(parseCount(arguments[3], "TIMED"), lengths.size());
  for (const std::string& points : std::span(arguments).subspan(4))
    reportRuns(job, std::span(lengths).first(timed), parseCount(points, "POINTS", 1));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
