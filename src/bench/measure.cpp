#include "bench/measure.hpp"

#include <algorithm>
#include <cmath>

#include "tools/reference.hpp"
#include "tools/stopwatch.hpp"

namespace clfft::bench {
namespace {

using tools::HostData;
using tools::secondsFor;

constexpr size_t kTimings = 7;
constexpr double kSecondsPerTiming = 0.005;
constexpr size_t kCheckedPoints = 1 << 16;

double medianSeconds(Engine& engine, const Runner& run) {
  const auto each = [&](size_t runs) {
    return secondsFor([&] {
             for (size_t i = 0; i < runs; ++i) run();
             engine.finish();
           }) /
           static_cast<double>(runs);
  };
  const auto runs = static_cast<size_t>(std::ceil(kSecondsPerTiming / each(2)));
  each(runs);
  std::vector<double> timings(kTimings);
  std::generate(timings.begin(), timings.end(), [&] { return each(runs); });
  std::sort(timings.begin(), timings.end());
  return timings[kTimings / 2];
}

/// The last items of the batch, and what they should become.
class Sample {
 public:
  Sample(const Transform& whole, const HostData& input) : part_(whole) {
    part_.batch = std::clamp<size_t>(kCheckedPoints / whole.points(), 1, whole.batch);
    const size_t first = whole.batch - part_.batch;
    offset_ = whole.bufferBytes(whole.out) - part_.bufferBytes(part_.out);
    for (size_t item = first; item < whole.batch; ++item) {
      expected_.push_back(referenceTransform(whole, input.signal(whole, whole.in, item)));
    }
  }

  void poison(Engine& engine) const {
    const std::vector<std::byte> nans(part_.bufferBytes(part_.out), std::byte{0xff});
    engine.writeOutput(nans, offset_);
  }

  [[nodiscard]] double errorOf(Engine& engine) const {
    HostData output(part_.precision, 1, part_.bufferBytes(part_.out));
    engine.readOutput(output.bytes(0), offset_);
    tools::ErrorMeter meter;
    for (size_t item = 0; item < part_.batch; ++item) {
      size_t next = 0;
      part_.forEachOffset(part_.out, item, [&](size_t at) {
        meter.add(output.element(part_.out, at), expected_[item][next++]);
      });
    }
    return meter.relativeError();
  }

 private:
  Transform part_;
  size_t offset_ = 0;
  std::vector<tools::Signal> expected_;
};

/// Libraries differ on a spectrum that no real signal has. Without its first and middle bins, any
/// spectrum is valid.
HostData validSpectrum(const Transform& t, HostData data) {
  const size_t bins = t.storedLengths(t.in).front();
  for (size_t row = 0; row < t.batch * t.in.distance; row += bins) {
    data.setElement(t.in, row, 0);
    if (t.lengths.front() % 2 == 0) data.setElement(t.in, row + bins - 1, 0);
  }
  return data;
}

}  // namespace

Bench::Bench(const std::vector<std::unique_ptr<Engine>>& engines, size_t bytes)
    : engines_(engines), singles_(CLFFT_SINGLE, 1, bytes), doubles_(CLFFT_DOUBLE, 1, bytes) {
  singles_.randomise(1);
  doubles_.randomise(2);
}

std::vector<Measurement> Bench::measure(const Transform& transform) {
  // A complex-to-real transform has an input of its own, which peers overwrite.
  HostData& random = transform.precision == CLFFT_DOUBLE ? doubles_ : singles_;
  std::optional<HostData> spectrum;
  if (transform.out.isReal()) spectrum = validSpectrum(transform, random);
  HostData& input = spectrum ? *spectrum : random;
  const bool stale = spectrum || loaded_ != transform.precision;
  loaded_ = spectrum ? std::nullopt : std::optional(transform.precision);

  const Sample sample(transform, input);
  std::vector<Measurement> results;
  for (const std::unique_ptr<Engine>& engine : engines_) {
    Measurement& result = results.emplace_back();
    if (stale) engine->writeInput(input.bytes(0), 0);
    try {
      Runner run;
      double seconds = secondsFor([&] { run = engine->plan(transform); });
      if (engine->plansInPlace()) engine->writeInput(input.bytes(0), 0);
      sample.poison(*engine);
      seconds += secondsFor([&] {
        run();
        engine->finish();
      });
      result.firstRunMilliseconds = seconds * 1e3;
      if (engine != engines_.front()) result.error = sample.errorOf(*engine);
      result.microseconds = medianSeconds(*engine, run) * 1e6;
      if (!(result.error < (transform.precision == CLFFT_DOUBLE ? 1e-12 : 1e-4)))
        result.failure = "wrong";
    } catch (const std::runtime_error&) {
      result.failure = "refused";
    }
  }
  return results;
}

}  // namespace clfft::bench
