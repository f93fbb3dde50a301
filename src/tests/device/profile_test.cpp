// CLFFT_PROFILE and CLFFT_TRACE, inside one process. The fixture checks that events are balanced.
#include <chrono>
#include <set>
#include <thread>

#include "device/fixture.hpp"
#include "opencl/event_times.hpp"
#include "support/profiled.hpp"

namespace clfft::test {
namespace {

using nlohmann::json;

/// Two passes and scratch, on the invented device.
constexpr const char* kTwoPasses = "c2c:4096:s";
constexpr size_t kBytes = 32768;

class Profiling : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    shim::disguise(gpu(64, 2048));
  }

  [[nodiscard]] const Profiled& profiled() const { return profiled_; }

  /// The only row of the report.
  [[nodiscard]] json row() const {
    const json transforms = profiled_.summary().at("transforms");
    EXPECT_EQ(transforms.size(), 1);
    return transforms.at(0);
  }

  [[nodiscard]] QueueHandle queueWith(cl_command_queue_properties properties) const {
    return createQueue(context(), session().device(), properties);
  }

  [[nodiscard]] EventHandle gate() const {
    return EventHandle::create("clCreateUserEvent", clCreateUserEvent, context());
  }

  static EventHandle runAfter(const Plan& plan, cl_command_queue on, cl_event wait, cl_mem data) {
    EventHandle done;
    tools::require(clfftEnqueueTransform(plan.get(), CLFFT_FORWARD, 1, &on, wait != nullptr ? 1 : 0,
                                         &wait, done.receive(), &data, nullptr, nullptr));
    return done;
  }

  void run(const Plan& plan, int times) const {
    const BufferHandle data = buffer(kBytes);
    for (int i = 0; i < times; ++i) runAfter(plan, queue(), nullptr, data.get());
    session().finish();
  }

  static void await(const EventHandle& event) {
    cl_event one = event.get();
    ASSERT_EQ(clWaitForEvents(1, &one), CL_SUCCESS);
  }

  static bool isWaiting(const EventHandle& event) {
    return query<cl_int>(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_RUNNING;
  }

 private:
  Profiled profiled_;
};

TEST_F(Profiling, ARowCountsRunsKernelsBakesAndScratch) {
  const Plan plan = planFor(kTwoPasses, true);
  run(plan, 7);
  const size_t scratch = plan.scratchBytes();
  run(planFor(kTwoPasses, true), 2);

  const json found = row();
  const json expected{{"name", "c2c:4096:s:1"},
                      {"layout", "in place"},
                      {"runs", 9},
                      {"timed_runs", 9},
                      {"bakes", 2},
                      {"kernels_compiled", 2},
                      {"disk_cache_hits", 0},
                      {"memory_cache_hits", 2},
                      {"scratch_bytes", scratch}};
  for (const auto& [key, value] : expected.items()) EXPECT_EQ(found.at(key), value) << key;
  EXPECT_GT(found.at("bake_us"), 0);
  ASSERT_EQ(found.at("kernels").size(), 2);
  double total = 0;
  for (const json& kernel : found.at("kernels")) {
    EXPECT_EQ(kernel.at("name"), "fft_64");
    EXPECT_EQ(kernel.at("launches"), 9);
    const double median = kernel.at("median_us");
    EXPECT_LE(kernel.at("p25_us"), median);
    EXPECT_GE(kernel.at("p75_us"), median);
    EXPECT_NEAR(kernel.at("gb_per_s").get<double>() * median * 1e3, 2 * kBytes, 0.01);
    total += kernel.at("total_us").get<double>();
  }
  EXPECT_NEAR(found.at("total_us"), total, total * 1e-7);
}

TEST_F(Profiling, TimesAreThoseOfTheKernelsEvents) {
  const Plan plan = planFor("c2c:16:s:256", true);
  const QueueHandle timed = queueWith(CL_QUEUE_PROFILING_ENABLE);
  const BufferHandle data = buffer(kBytes);
  double microseconds = 0;
  for (int i = 0; i < 5; ++i) {
    const EventHandle done = runAfter(plan, timed.get(), nullptr, data.get());
    await(done);
    microseconds +=
        1e-3 * static_cast<double>(nanosecondsAt(done.get(), CL_PROFILING_COMMAND_END) -
                                   nanosecondsAt(done.get(), CL_PROFILING_COMMAND_START));
  }
  EXPECT_NEAR(row().at("total_us"), microseconds, microseconds * 1e-7);
}

TEST_F(Profiling, ApplesPlatformAloneCountsMachTicks) {
  const QueueHandle timed = queueWith(CL_QUEUE_PROFILING_ENABLE);
  const EventHandle done =
      runAfter(planFor("c2c:16:s", true), timed.get(), nullptr, buffer(kBytes).get());
  await(done);
  const auto ticks = query<cl_ulong>(TimesOf{done.get()}, CL_PROFILING_COMMAND_END);
  for (const auto& [platform, expected] :
       {std::pair("Apple", ticks + ticks * 2 / 3), {"Portable Computing Language", ticks}}) {
    shim::disguise({.platform = platform});
    EXPECT_EQ(nanosecondsAt(done.get(), CL_PROFILING_COMMAND_END, {5, 3}), expected) << platform;
  }
}

TEST_F(Profiling, RowsHaveTheClientsNamesAndComeInOrderOfTime) {
  std::set<std::string> names{"c2c:6x4:s:3",
                              "r2c:12:d:1",
                              "c2r:12:s:2",
                              "dct2xdst1:4x3:s:1",
                              "c2c:8:s:1:in=5",
                              "c2c:8:h:1",
                              "r2c:8:d:1:integers=uint8"};
  for (const std::string& name : names) expectRight(caseOf(name));
  double previous = std::numeric_limits<double>::infinity();
  const json transforms = profiled().summary().at("transforms");
  for (const json& transform : transforms) {
    EXPECT_EQ(names.erase(transform.at("name")), 1) << transform;
    EXPECT_LE(transform.at("total_us"), std::exchange(previous, transform.at("total_us")));
  }
  EXPECT_TRUE(names.empty());
}

TEST_F(Profiling, AWholeAxisIsNotNamedAsPadded) {
  expectRight(caseOf("c2c:8x4:s:1:in=8x4:out=8x3"));
  EXPECT_EQ(row().at("name"), "c2c:8x4:s:1:out=0x3");
}

TEST_F(Profiling, AFiltersPreparationHasARowOfItsOwn) {
  expectRight(caseOf("conv:8:s"));
  std::map<std::string, std::pair<int, int>> runsAndBakes;
  const json transforms = profiled().summary().at("transforms");
  for (const json& transform : transforms)
    runsAndBakes[transform.at("layout")] = {transform.at("timed_runs"), transform.at("bakes")};
  EXPECT_EQ(runsAndBakes,
            (decltype(runsAndBakes){{"out of place", {1, 1}}, {"its filter", {1, 0}}}));
}

TEST_F(Profiling, KernelsFromTheDiskCacheAreCountedAndTeardownsAddUp) {
  const ScopedDirectory cache;
  const ScopedVariable path("CLFFT_CACHE_PATH", cache.path());
  const ScopedVariable size("CLFFT_CACHE_MIB", "16");
  for (int round = 0; round < 3; ++round) {
    run(planFor("c2c:16:s", true), 1);
    const json found = row();
    EXPECT_EQ(found.at("runs"), round + 1);
    EXPECT_EQ(found.at("kernels_compiled"), 1);
    EXPECT_EQ(found.at("disk_cache_hits"), round);
  }
}

TEST_F(Profiling, AnInOrderQueueKeepsItsOrderAndTheHostDoesNotWait) {
  const Transform t = caseOf(kTwoPasses, true).transform;
  const Plan plan(context(), t);
  tools::HostData values = randomInput(t, 1);
  tools::HostData expected = resultOf(session(), plan, t, values);
  tools::HostData result = values;
  const BufferHandle data = buffer(kBytes);

  // The write, the run and the read are tied together by nothing but the queue.
  const EventHandle closed = gate();
  cl_event wait = closed.get();
  ASSERT_EQ(clEnqueueWriteBuffer(queue(), data.get(), CL_FALSE, 0, kBytes, values.bytes(0).data(),
                                 1, &wait, nullptr),
            CL_SUCCESS);
  const EventHandle done = runAfter(plan, queue(), nullptr, data.get());
  EXPECT_EQ(clEnqueueReadBuffer(queue(), data.get(), CL_FALSE, 0, kBytes, result.bytes(0).data(), 0,
                                nullptr, nullptr),
            CL_SUCCESS);
  EXPECT_TRUE(isWaiting(done));
  EXPECT_EQ(query<cl_command_queue>(done.get(), CL_EVENT_COMMAND_QUEUE), queue());
  clSetUserEventStatus(wait, CL_COMPLETE);
  session().finish();
  EXPECT_TRUE(result == expected);
  EXPECT_EQ(row().at("timed_runs"), 2);
}

/// Some drivers take the flag for an out-of-order queue, and keep the order all the same.
bool letsCommandsOvertake(cl_command_queue queue, cl_event closed, cl_mem data) {
  const cl_uchar zero = 0;
  EventHandle second;
  clEnqueueFillBuffer(queue, data, &zero, 1, 0, 1, 1, &closed, nullptr);
  clEnqueueFillBuffer(queue, data, &zero, 1, 1, 1, 0, nullptr, second.receive());
  clFlush(queue);
  for (int tries = 0; tries < 200; ++tries) {
    if (query<cl_int>(second.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_COMPLETE) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

TEST_F(Profiling, OutOfOrderARunWaitsForItsWaitListAlone) {
  // It needs no scratch, for which runs on one queue take turns.
  const Plan plan = planFor("c2c:16:s", true);
  const std::array data{buffer(kBytes), buffer(kBytes), buffer(2)};
  for (const cl_command_queue_properties times : {0, CL_QUEUE_PROFILING_ENABLE}) {
    const QueueHandle unordered = queueWith(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | times);
    const EventHandle closed = gate();
    const bool overtakes = letsCommandsOvertake(unordered.get(), closed.get(), data[2].get());
    const EventHandle blocked = runAfter(plan, unordered.get(), closed.get(), data[0].get());
    const EventHandle free = runAfter(plan, unordered.get(), nullptr, data[1].get());
    if (overtakes) await(free);
    EXPECT_TRUE(isWaiting(blocked));
    clSetUserEventStatus(closed.get(), CL_COMPLETE);
    EXPECT_EQ(clFinish(unordered.get()), CL_SUCCESS);
  }
  EXPECT_EQ(row().at("timed_runs"), 4);
}

TEST_F(Profiling, TeardownDoesNotWaitForARunAndCountsItAsUntimed) {
  const EventHandle closed = gate();
  const BufferHandle data = buffer(kBytes);
  const EventHandle done = runAfter(planFor(kTwoPasses, true), queue(), closed.get(), data.get());
  const json found = row();
  EXPECT_EQ(found.at("runs"), 1);
  EXPECT_EQ(found.at("timed_runs"), 0);
  EXPECT_TRUE(found.at("median_us").is_null());
  clSetUserEventStatus(closed.get(), CL_COMPLETE);
  await(done);
}

TEST_F(Profiling, ARunWhoseWaitListFailsIsUntimedAndLaterRunsGoOn) {
  const Plan plan = planFor("c2c:16:s", true);
  const BufferHandle data = buffer(kBytes);
  for (const cl_command_queue_properties order : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    for (const cl_command_queue_properties times : {0, CL_QUEUE_PROFILING_ENABLE}) {
      const QueueHandle on = queueWith(order | times);
      const EventHandle closed = gate();
      const EventHandle failed = runAfter(plan, on.get(), closed.get(), data.get());
      runAfter(plan, on.get(), failed.get(), data.get());
      clSetUserEventStatus(closed.get(), CL_INVALID_VALUE);
      cl_event one = failed.get();
      EXPECT_NE(clWaitForEvents(1, &one), CL_SUCCESS);
      clFinish(on.get());
      await(runAfter(plan, on.get(), nullptr, data.get()));
    }
  }
  const json found = row();
  EXPECT_EQ(found.at("runs"), 12);
  EXPECT_EQ(found.at("timed_runs"), 4);
}

TEST_F(Profiling, EventsAreReleasedAsRunsEndEvenWithoutCallbacks) {
  for (const bool refuses : {true, false}) {
    shim::Disguise device = gpu(64, 2048);
    device.refusesEventCallbacks = refuses;
    shim::disguise(device);
    const Plan plan = planFor("c2c:16:s", true);
    for (int i = 0; i < 300; ++i) run(plan, 1);
    // The driver's thread may still be at work on the last few.
    EXPECT_LT(shim::tally().liveEvents, 100);
  }
  EXPECT_EQ(row().at("timed_runs"), 600);
}

TEST_F(Profiling, QueuesThatTheProgramReleasedAreNotKept) {
  const Plan plan = planFor("c2c:16:s", true);
  const BufferHandle data = buffer(kBytes);
  const size_t before = shim::tally().liveObjects;
  {
    std::vector<QueueHandle> queues;
    for (int i = 0; i < 100; ++i)
      await(runAfter(plan, queues.emplace_back(queueWith(0)).get(), nullptr, data.get()));
  }
  EXPECT_LT(shim::tally().liveObjects, before + 40);
  EXPECT_EQ(row().at("timed_runs"), 100);
}

/// The trace's slices, by the name of their track.
std::map<std::string, std::vector<json>> tracksOf(const json& trace) {
  std::map<int, std::string> names;
  std::map<std::string, std::vector<json>> tracks;
  for (const json& event : trace.at("traceEvents")) {
    if (event.at("name") == "thread_name") names[event.at("tid")] = event.at("args").at("name");
    if (event.at("ph") == "X") tracks[names.at(event.at("tid"))].push_back(event);
  }
  return tracks;
}

TEST_F(Profiling, TheTraceHasATrackForEachThreadAndQueue) {
  const Plan plan = planFor(kTwoPasses, true);
  run(plan, 3);
  const QueueHandle other = queueWith(0);
  std::thread([&] { await(runAfter(plan, other.get(), nullptr, buffer(kBytes).get())); }).join();
  clfftTeardown();

  std::map<std::string, std::vector<std::string>> names;
  for (const auto& [track, slices] : tracksOf(profiled().trace())) {
    double end = 0;
    for (const json& slice : slices) {
      names[track].push_back(slice.at("name"));
      EXPECT_GE(slice.at("ts").get<double>(), end - 1e-3) << track;
      end = slice.at("ts").get<double>() + slice.at("dur").get<double>();
    }
  }
  const std::string name = "c2c:4096:s:1";
  const std::string call = "enqueue " + name;
  const std::string kernel = "fft_64";
  EXPECT_EQ(names, (decltype(names){{"thread 1", {"bake " + name, call, call, call}},
                                    {"thread 2", {call}},
                                    {"queue 1: runs", std::vector(3, name)},
                                    {"queue 1: kernels", std::vector(6, kernel)},
                                    {"queue 2: runs", {name}},
                                    {"queue 2: kernels", {kernel, kernel}}}));
}

TEST_F(Profiling, TheTraceIsWholeWhileTheProgramRuns) {
  shim::Disguise device = gpu(64, 2048);
  device.refusesEventCallbacks = true;  // so that no other thread writes while this one reads
  shim::disguise(device);
  const Plan plan = planFor("c2c:16:s", true);
  run(plan, 2000);
  EXPECT_GT(tracksOf(profiled().trace())["thread 1"].size(), 1000);
}

TEST_F(Profiling, APlanThatIsBakedAgainAndAgainIsPointedOut) {
  const auto advice = [&] {
    std::set<std::string> kinds;
    for (const json summary = profiled().summary(); const json& piece : summary.at("advice"))
      kinds.insert(piece.at("kind"));
    return kinds;
  };
  {
    // Plans that live side by side could not have been one.
    std::vector<std::unique_ptr<Plan>> plans(6);
    for (auto& plan : plans) {
      plan = std::make_unique<Plan>(context(), caseOf("c2c:8:s").transform);
      plan->bake(queue());
    }
  }
  EXPECT_EQ(advice(), std::set<std::string>{});
  for (int i = 0; i < 6; ++i) planFor("c2c:16:s").bake(queue());
  EXPECT_EQ(advice(), std::set<std::string>{"keep_plan"});
}

using ProfiledResults = DeviceTest;

TEST_F(ProfiledResults, AreTheSameToTheBit) {
  for (const char* name : {kTwoPasses, "r2c:48x20:d", "c2c:67:s:3"}) {
    pretend(gpu(64, 2048));
    const Transform t = caseOf(name).transform;
    const auto result = [&] { return resultOf(session(), {context(), t}, t, randomInput(t, 1)); };
    const tools::HostData plain = result();
    const Profiled profiled;
    EXPECT_TRUE(result() == plain) << name;
    EXPECT_EQ(profiled.summary().at("transforms").at(0).at("timed_runs"), 1);
  }
}

}  // namespace
}  // namespace clfft::test
