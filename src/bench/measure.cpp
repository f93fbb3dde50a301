#include "bench/measure.hpp"

#include <algorithm>
#include <cmath>

#include "tools/reference.hpp"
#include "tools/stopwatch.hpp"
#include "tools/system.hpp"

namespace clfft::bench {
namespace {

using tools::HostData;
using tools::secondsFor;

constexpr double kSecondsPerTiming = 0.005;
constexpr size_t kCheckedPoints = 1 << 16;

/// One engine's planned transform, and its timings so far.
class Contender {
 public:
  Contender(Engine& engine, Runner run, Measurement& result)
      : engine_(engine), run_(std::move(run)), result_(result) {}

  /// Warms up again, because another engine has just had the device. Keeps the median so far.
  void timeOnce() {
    if (runs_ == 0) runs_ = static_cast<size_t>(std::ceil(kSecondsPerTiming / secondsEach(2)));
    secondsEach((runs_ + 3) / 4);
    const double seconds = secondsEach(runs_);
    timings_.insert(std::upper_bound(timings_.begin(), timings_.end(), seconds), seconds);
    result_.microseconds = timings_[timings_.size() / 2] * 1e6;
  }

 private:
  double secondsEach(size_t runs) {
    return secondsFor([&] {
             for (size_t i = 0; i < runs; ++i) run_();
             engine_.finish();
           }) /
           static_cast<double>(runs);
  }

  Engine& engine_;
  Runner run_;
  Measurement& result_;
  size_t runs_ = 0;
  std::vector<double> timings_;
};

/// The last items of the batch, and what they should become.
class Sample {
 public:
  Sample(const Transform& whole, const HostData& input) : part_(whole) {
    part_.batch = std::clamp<size_t>(kCheckedPoints / whole.points(), 1, whole.batch);
    const size_t first = whole.batch - part_.batch;
    offset_ = whole.bufferBytes(whole.out) - part_.bufferBytes(part_.out);
    for (size_t item = first; item < whole.batch; ++item) {
      expected_.emplace_back(whole, input.signal(whole, whole.in, item));
    }
  }

  void poison(Engine& engine) const {
    const std::vector<std::byte> nans(part_.bufferBytes(part_.out), std::byte{0xff});
    engine.writeOutput(nans, offset_);
  }

  [[nodiscard]] double errorOf(Engine& engine) const {
    HostData output(part_, part_.out);
    engine.readOutput(output.bytes(0), offset_);
    tools::ErrorMeter meter;
    for (size_t item = 0; item < part_.batch; ++item) {
      expected_[item].compare(output.signal(part_, part_.out, item), 1, meter);
    }
    return meter.relativeError();
  }

 private:
  Transform part_;
  size_t offset_ = 0;
  std::vector<tools::Reference> expected_;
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

Bench::Bench(const std::vector<std::unique_ptr<Engine>>& engines, size_t bytes, size_t timings,
             std::string lockPath)
    : engines_(engines),
      timings_(timings),
      lockPath_(std::move(lockPath)),
      singles_(CLFFT_SINGLE, 1, bytes),
      doubles_(CLFFT_DOUBLE, 1, bytes) {
  singles_.randomise(1);
  doubles_.randomise(2);
}

std::vector<Measurement> Bench::measure(const Transform& transform) {
  // Halves, integers and spectra are inputs of their own, and peers overwrite a spectrum.
  HostData& random = transform.precision == CLFFT_DOUBLE ? doubles_ : singles_;
  std::optional<HostData> special;
  if (!transform.in.isNative()) special.emplace(transform, transform.in).randomise(3);
  if (transform.in.isHermitian()) special = validSpectrum(transform, special.value_or(random));
  HostData& input = special ? *special : random;
  const bool stale = special || loaded_ != transform.precision;
  loaded_ = special ? std::nullopt : std::optional(transform.precision);

  const Sample sample(transform, input);
  const double bound =
      transform.out.holdsHalves() ? 1e-3 : (transform.precision == CLFFT_DOUBLE ? 1e-12 : 1e-4);
  std::vector<Measurement> results(engines_.size());
  std::vector<Contender> contenders;
  for (size_t i = 0; i < engines_.size(); ++i) {
    Engine& engine = *engines_[i];
    if (stale) engine.writeInput(input.bytes(0), 0);
    try {
      Runner run;
      double seconds = secondsFor([&] { run = engine.plan(transform); });
      if (engine.plansInPlace()) engine.writeInput(input.bytes(0), 0);
      sample.poison(engine);
      seconds += secondsFor([&] {
        run();
        engine.finish();
      });
      results[i].firstRunMilliseconds = seconds * 1e3;
      if (i > 0) results[i].error = sample.errorOf(engine);
      if (!(results[i].error < bound)) results[i].failure = "wrong";
      contenders.emplace_back(engine, std::move(run), results[i]);
    } catch (const std::runtime_error&) {
      results[i].failure = "refused";
    }
  }
  // The engines take turns, so that a slow spell of the machine falls on all of them.
  const auto timeAll = [&] {
    for (size_t round = 0; round < timings_; ++round) {
      for (Contender& contender : contenders) contender.timeOnce();
    }
  };
  if (lockPath_.empty()) {
    timeAll();
  } else {
    tools::takeTurn(lockPath_, timeAll);
  }
  return results;
}

}  // namespace clfft::bench
