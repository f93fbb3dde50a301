#include "client/common/timed_plan.hpp"

#include <algorithm>
#include <cmath>

#include "client/common/summary.hpp"
#include "tools/stopwatch.hpp"
#include "tools/system.hpp"

namespace clfft::client {
namespace {

/// In place, each run transforms the last one's result. With a scale of 1 / sqrt(N) a complex
/// transform keeps the data's size. A real one changes it by up to sqrt(2), and the other kinds by
/// more, so they get their input back after this many runs.
size_t runsOnOneInput(const tools::Transform& t) {
  if (!t.inPlace || (t.isClassic() && t.kind() == tools::Kind::Complex)) return SIZE_MAX;
  return t.isClassic() ? 32 : 4;
}

/// The scale that keeps the size of random data.
double steadyScale(const tools::Transform& t) {
  if (t.kind() == tools::Kind::Filter) return 1;
  auto gain = static_cast<double>(t.transformedPoints());
  for (size_t i = 0; i < t.lengths.size(); ++i)
    gain *= familyOf(t.axis(i).kind) == Family::Cosine ? 2 : 1;
  return 1 / std::sqrt(gain);
}

}  // namespace

void HostTimes::count(const std::function<void()>& work) {
  const double start = tools::processorSeconds();
  wall += tools::secondsFor(work);
  processor += tools::processorSeconds() - start;
}

GpuTimer::GpuTimer(size_t warmUpRuns) {
  requireOfTimer(clfftTimerCreate(&timer_, CLFFT_TIMER_GPU, warmUpRuns));
}

void GpuTimer::attach(const tools::Plan& plan) const {
  requireOfTimer(clfftTimerAttach(timer_, plan.get()));
}

void GpuTimer::add(const EventHandle& command, const char* name, size_t bytes) const {
  requireOfTimer(clfftTimerAddEvent(timer_, command.get(), name, bytes, bytes));
}

std::vector<TimedSeries> GpuTimer::series() const {
  size_t count = 0;
  requireOfTimer(clfftTimerGetSeriesCount(timer_, &count));
  std::vector<TimedSeries> all;
  for (size_t index = 0; index < count; ++index) {
    clfftSeries info{};
    requireOfTimer(clfftTimerGetSeries(timer_, index, &info));
    TimedSeries& next =
        all.emplace_back(TimedSeries{info.name, info.bytesRead + info.bytesWritten});
    next.starts.resize(info.sampleCount);
    next.durations.resize(info.sampleCount);
    requireOfTimer(clfftTimerGetSamples(timer_, index, info.sampleCount, next.starts.data(),
                                        next.durations.data()));
    next.statistics = summarize(next.durations);
  }
  return all;
}

TimedPlan::TimedPlan(Workbench& bench, const tools::Plan& plan, tools::HostData& input,
                     size_t warmUpRuns)
    : bench_(bench), plan_(plan), input_(input), timer_(warmUpRuns) {
  const tools::Transform& t = bench.transform();
  tools::require(clfftSetPlanScaleDouble(plan.get(), t.effectiveDirection(), steadyScale(t)));
  plan.loadFilter(bench.session());
  timer_.attach(plan);
  run(warmUpRuns);
}

HostTimes TimedPlan::run(size_t count) {
  HostTimes times;
  while (count > 0) {
    if (runsLeftOnInput_ == 0) {
      bench_.upload(input_);
      runsLeftOnInput_ = runsOnOneInput(bench_.transform());
    }
    const size_t burst = std::min(count, runsLeftOnInput_);
    times.count([&] {
      for (size_t i = 0; i < burst; ++i) const EventHandle done = bench_.enqueue(plan_);
      bench_.session().finish();
    });
    count -= burst;
    runsLeftOnInput_ -= burst;
  }
  return times;
}

}  // namespace clfft::client
