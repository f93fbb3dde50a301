#include "client/tuning/tuning.hpp"

#include <boost/algorithm/string/erase.hpp>
#include <functional>
#include <future>

#include "client/common/text_output.hpp"
#include "client/common/timed_plan.hpp"
#include "tools/stopwatch.hpp"

namespace clfft::client {
namespace {

std::string kernelsOf(const tools::Plan& plan) {
  return boost::erase_all_copy(plan.description(), " (tuned)");
}

/// The plans take turns, so that both meet the same load and clocks.
double speedupOver(TimedPlan& before, TimedPlan& after) {
  constexpr size_t kTurns = 10;
  constexpr size_t kRunsInTurn = 3;
  for (size_t turn = 0; turn < kTurns; ++turn) {
    for (TimedPlan* plan : {&before, &after}) {
      plan->renewInput();
      plan->run(kRunsInTurn);
    }
  }
  return before.timer().runs().median / after.timer().runs().median;
}

Tuning tuneAndMeasure(const tools::Session& session, const tools::Transform& transform,
                      std::ostream& progress) {
  Workbench bench(session, transform);
  tools::HostData input = bench.blankInput();
  input.randomise(1);
  // It stays baked with the old kernels.
  TimedPlan before(bench, bench.plan(), input, 1);

  const tools::Plan tuned(session.context(), transform);
  std::future<double> seconds = std::async(std::launch::async, [&] {
    return tools::secondsFor([&] { tools::require(clfftTunePlan(tuned.get(), session.queue())); });
  });
  while (seconds.wait_for(std::chrono::seconds(1)) == std::future_status::timeout)
    progress << "." << std::flush;

  Tuning tuning{.seconds = seconds.get(),
                .file = tools::textFrom(std::bind_front(clfftGetTuningPath, session.device()))};
  if (kernelsOf(tuned) != kernelsOf(bench.plan())) {
    TimedPlan after(bench, tuned, input, 1);
    tuning.speedup = speedupOver(before, after);
  }
  return tuning;
}

}  // namespace

Tuning tuneAloud(const Options& options, const tools::Session& session,
                 const tools::Transform& transform, size_t number, size_t count) {
  std::ostream& out = remarks(options);
  out << "Tuning:     " << caseName(transform) << ", " << number << " of " << count << " "
      << std::flush;
  try {
    Tuning tuning = tuneAndMeasure(session, transform, out);
    printTuning(out << "\n", tuning);
    return tuning;
  } catch (const std::exception&) {
    out << "\n";
    throw;
  }
}

}  // namespace clfft::client
