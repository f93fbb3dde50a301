// clfft-pipeline-bench [JOB]...: whole jobs, against the same jobs written with cuFFT. It needs
// CUDA, and runs at the top of the source tree.
#include <algorithm>
#include <iostream>
#include <random>

#include "bench/pipelines/jobs.hpp"
#include "report/numbers.hpp"
#include "tools/copy_kernel.hpp"
#include "tools/host_data.hpp"
#include "tools/plan.hpp"
#include "tools/stopwatch.hpp"

namespace {

using namespace clfft;
using namespace clfft::bench;

Floats uniform(size_t count, float low, float high) {
  static std::minstd_rand random;  // NOLINT(cert-msc*): each run is to have the same data
  std::uniform_real_distribution<float> draw(low, high);
  Floats values(count);
  for (float& value : values) value = draw(random);
  return values;
}

/// Results are rows of `pitch` floats, of which the first `length` are specified.
struct Rows {
  size_t length = 1;
  size_t pitch = 1;
};

double relativeDifference(const Floats& a, const Floats& b, Rows rows) {
  tools::ErrorMeter meter;
  for (size_t row = 0; row < a.size(); row += rows.pitch) {
    for (size_t i = row; i < row + rows.length; ++i) meter.add(a[i], b.at(i));
  }
  return meter.relativeError();
}

/// Prints a table with a row for each way to do each job.
class Comparison {
 public:
  Comparison() : session_(tools::preferredDevice()), cuda_(session_), copy_(session_) {
    std::cout << "- device: " << tools::deviceName(session_.device())
              << "\n- ours: " << tools::loadedLibraryPath() << "\n- cuFFT: " << cuda_.cufftVersion()
              << "\n\n| job | with | µs | MiB | ours is faster by | results differ by |\n"
                 "|---|---|---|---|---|---|\n";
  }

  void filterBank(const std::string& name, const FilterBank& job, std::vector<size_t> blocks) {
    const size_t width = job.floatsPerSample();
    const Floats signal = uniform(job.samples * width, -1, 1);
    const Floats taps = uniform(job.filters * job.taps * width, -1, 1);
    start(name, signal.size(), [&] { return withOurs(session_, job, signal, taps); });
    blocks.push_back(job.samples);
    for (const size_t block : blocks) {
      compare("cuFFT, blocks of " + std::to_string(block),
              [&] { return withCufft(cuda_, job, signal, taps, block); },
              {job.results() * width, signal.size()});
    }
  }

  /// `other` is the window or the point-spread function.
  template <class Job>
  void job(const std::string& name, const Job& job, const Floats& input, const Floats& other) {
    start(name, input.size(), [&] { return withOurs(session_, job, input, other); });
    compare("cuFFT", [&] { return withCufft(cuda_, job, input, other); }, {});
  }

  void formula(const FormulaJob& job) {
    size_t floats = 0;
    for (const FormulaJob::Input& input : job.inputs) floats += input.values.size();
    start(job.name, floats, [&] { return withOurs(session_, job); });
    compare("cuFFT", [&] { return withCufft(cuda_, job); }, {});
  }

 private:
  struct Outcome {
    double microseconds = 0;
    size_t bytes = 0;
    Floats result;  ///< of the first run
  };

  /// The median of several timings of many runs each.
  [[nodiscard]] double microsecondsOf(const Runner& run) const {
    constexpr int kRuns = 20;
    std::array<double, 7> timings{};
    for (double& timing : timings) {
      timing = tools::secondsFor([&] {
        for (int i = 0; i < kRuns; ++i) run();
        session_.finish();
        cuda_.finish();
      });
    }
    std::ranges::sort(timings);
    return timings[timings.size() / 2] * 1e6 / kRuns;
  }

  [[nodiscard]] Outcome measure(const std::function<Pipeline()>& setUp) const {
    const size_t before = cuda_.bytesInUse();
    const Pipeline pipeline = setUp();
    pipeline.run();
    Outcome outcome{.result = pipeline.result()};
    outcome.bytes = cuda_.bytesInUse() - before;
    outcome.microseconds = microsecondsOf(pipeline.run);
    return outcome;
  }

  /// Times ours, and a kernel that moves as many bytes as the input and the result have.
  void start(const std::string& name, size_t inputFloats, const std::function<Pipeline()>& setUp) {
    name_ = name;
    ours_ = measure(setUp);
    const Floats moved = uniform((inputFloats + ours_.result.size()) / 2, -1, 1);
    const size_t bytes = moved.size() * sizeof(float);
    const BufferHandle from = createBuffer(session_.context(), bytes, moved.data());
    const BufferHandle to = createBuffer(session_.context(), bytes);
    const double copy = microsecondsOf([&] { copy_.enqueue(from.get(), to.get(), bytes); });
    std::cout << "| " << name << " | the copy | " << fixed(copy, 0) << " | | | |\n";
    print("ours", ours_) << " | |" << std::endl;
  }

  void compare(const std::string& with, const std::function<Pipeline()>& setUp, Rows rows) const {
    const Outcome theirs = measure(setUp);
    const double difference = relativeDifference(ours_.result, theirs.result, rows);
    print(with, theirs) << " " << fixed(theirs.microseconds / ours_.microseconds, 2) << " | "
                        << scientific(difference, 1) << " |" << std::endl;
    if (!(difference < 1e-5)) throw std::runtime_error("the results differ");
  }

  std::ostream& print(const std::string& with, const Outcome& outcome) const {
    return std::cout << "| " << name_ << " | " << with << " | " << fixed(outcome.microseconds, 0)
                     << " | " << (outcome.bytes >> 20) << " |";
  }

  tools::Session session_;
  Cuda cuda_;
  tools::CopyKernel copy_;
  std::string name_;
  Outcome ours_;
};

FormulaJob::Input noise(const std::string& name, const std::vector<size_t>& lengths,
                        size_t floatsEach) {
  for (const size_t length : lengths) floatsEach *= length;
  return {name, lengths, uniform(floatsEach, -1, 1)};
}

FormulaJob shortTimeJob(const std::string& name) {
  return {name, {noise("signal", {1 << 26}, 1), noise("window", {1024}, 1)}, {{"hop", 256}}};
}

FormulaJob navierStokesJob() {
  FormulaJob job{.name = "navier_stokes", .sizes = {{"n", 256}}};
  for (const char* name : {"u", "v", "w"}) {
    Floats& values = job.inputs.emplace_back(noise(name, {171, 171, 86}, 2)).values;
    // cuFFT needs the plane kx = 0 to be Hermitian.
    for (size_t at = 0; at < values.size(); at += size_t{2} * 86) values[at] = values[at + 1] = 0;
  }
  return job;
}

void deconvolve(Comparison& comparison) {
  // A peak on a faint floor. A flat function would blur any volume into a constant.
  const Deconvolution volume{{692, 692, 103}};
  Floats spread = uniform(volume.voxels(), 0, 0.2F / static_cast<float>(volume.voxels()));
  for (size_t axis = 0, stride = 1; axis < 3; stride *= volume.lengths.at(axis++))
    spread[stride] = 0.3F;
  comparison.job("deconvolution", volume, uniform(volume.voxels(), 0.1F, 1), spread);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> names(argv + 1, argv + argc);
  size_t chosen = 0;
  const auto wants = [&](const char* name) {
    const bool named = std::ranges::find(names, name) != names.end();
    chosen += named ? 1 : 0;
    return named || names.empty();
  };
  Comparison comparison;
  if (wants("filter")) {
    comparison.filterBank("filter", {.samples = 1 << 26, .taps = 63, .isReal = true},
                          {512, 1024, 4096});
  }
  if (wants("bank"))
    comparison.filterBank("bank", {.samples = 1 << 20, .taps = 1000, .filters = 64}, {4096, 8192});
  if (wants("spectrogram")) {
    const Spectrogram frames{.samples = 1 << 26, .frame = 1024, .hop = 256};
    comparison.job("spectrogram", frames, uniform(frames.samples, -1, 1),
                   uniform(frames.frame, 0, 1));
  }
  if (wants("deconvolution")) deconvolve(comparison);
  for (const char* name : {"welch", "denoise"}) {
    if (wants(name)) comparison.formula(shortTimeJob(name));
  }
  if (wants("channeliser"))
    comparison.formula(
        {"channeliser", {noise("signal", {1 << 26}, 2), noise("filter", {8, 1024}, 1)}});
  if (wants("split_step"))
    comparison.formula(
        {"split_step", {noise("psi", {2048, 2048}, 2), noise("potential", {2048, 2048}, 1)}});
  if (wants("phase_correlation"))
    comparison.formula(
        {"phase_correlation", {noise("a", {64, 1024, 1024}, 1), noise("b", {64, 1024, 1024}, 1)}});
  if (wants("navier_stokes")) comparison.formula(navierStokesJob());
  if (chosen < names.size()) throw std::runtime_error("an argument is not the name of a job");
  return 0;
} catch (const std::exception& error) {
  std::cerr << "clfft-pipeline-bench: " << error.what() << "\n";
  return 1;
}
