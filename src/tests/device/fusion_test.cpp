// Launches of several passes, on a device that poses as a small GPU of the family that has them.
#include "device/fixture.hpp"

namespace clfft::test {
namespace {

class Fusion : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    shim::disguise(fusingGpu(32, 2048));
  }

  /// Two passes, in a block for each item.
  static Case batch() { return caseOf("c2c:1024:s:6"); }

  /// Runs the plan on each of the queues in turn, with new data each time. No run can start before
  /// all are queued, so they are free to overlap.
  void expectRightOn(const Plan& plan, const std::vector<cl_command_queue>& queues) {
    const Transform transform = batch().transform;
    const EventHandle gate = EventHandle::create("clCreateUserEvent", clCreateUserEvent, context());
    std::vector<std::array<GuardedBuffers, 2>> runs;
    runs.reserve(queues.size());
    for (unsigned seed = 0; seed < queues.size(); ++seed) {
      runs.push_back({GuardedBuffers(session(), randomInput(transform, seed)),
                      GuardedBuffers(session(), randomInput(transform, 99))});
    }
    for (size_t i = 0; i < queues.size(); ++i) {
      cl_command_queue on = queues[i];
      cl_event wait = gate.get();
      ASSERT_EQ(clfftEnqueueTransform(plan.get(), CLFFT_FORWARD, 1, &on, 1, &wait, nullptr,
                                      runs[i][0].get(), runs[i][1].get(), nullptr),
                CLFFT_SUCCESS);
    }
    clSetUserEventStatus(gate.get(), CL_COMPLETE);
    for (cl_command_queue each : queues) clFlush(each);
    for (cl_command_queue each : queues) clFinish(each);

    EXPECT_EQ(check(session(), batch(), plan).fault, "");
    for (auto& [input, output] : runs) {
      EXPECT_TRUE(std::ranges::equal(
          output.read().bytes(0), resultOf(session(), plan, transform, input.initial()).bytes(0)));
    }
  }
};

class FusedKind : public Fusion,
                  public testing::WithParamInterface<std::pair<const char*, const char*>> {};

TEST_P(FusedKind, IsRight) {
  const auto [name, words] = GetParam();
  EXPECT_TRUE(contains(expectRight(caseOf(name)).plan, words));
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, FusedKind,
    testing::Values(std::pair("c2c:32x32:s", "passes 1 to 2 in one launch, blocks 1\n"),
                    std::pair("c2c:1024:s:6", "passes 1 to 2 in one launch, blocks 6\n"),
                    std::pair("r2c:30x40:d:7", "passes 1 to 2 in one launch, blocks 7\n"),
                    std::pair("c2r:2000:s:5", "passes 1 to 2 in one launch, blocks 5\n"),
                    std::pair("c2c:347:s:3", "passes 1 to 3 in one launch"),
                    std::pair("conv:32x24:s:2", "passes 1 to 3 in one launch, blocks 2\n"),
                    std::pair("dct2:40x36:h:3", "passes 1 to 2 in one launch, blocks 3\n")));

TEST_F(Fusion, LimitsRegistersWhereTwoGroupsShareAComputeUnit) {
  const size_t before = shim::tally().registerLimits;
  expectRight(batch());
  EXPECT_EQ(shim::tally().registerLimits, before);

  shim::Disguise large = fusingGpu(1024, 220 << 10);
  large.computeUnits = 2;
  pretend(large);
  const Outcome outcome = expectRight(caseOf("c2c:4096:d:32"));
  EXPECT_GT(shim::tally().registerLimits, before) << outcome.plan;
}

TEST_F(Fusion, ShortTablesAreInTheSourceUnlessTheCompilerRefusesThem) {
  // Rader's algorithm has integers among its tables.
  for (const char* name : {"c2c:127:s", "r2c:200:d"})
    EXPECT_TRUE(contains(expectRight(caseOf(name)).plan, "tables 0 bytes"));

  shim::Disguise device = fusingGpu(32, 2048);
  device.buildOptions += " -Dclfft_words=0";
  pretend(device);
  const ScopedVariable noBinaries("CLFFT_CACHE_MIB", "0");
  EXPECT_FALSE(contains(expectRight(caseOf("c2c:127:s")).plan, "tables 0 bytes"));
}

TEST_F(Fusion, ALargeBatchSharesARingOfScratch) {
  for (const Case& test : {caseOf("c2c:1024:s:200", true), caseOf("c2c:347:s:300")}) {
    const Plan plan(context(), test.transform);
    // The second run finds the counters as the first has left them.
    for (int run = 0; run < 2; ++run) {
      const Outcome outcome = check(session(), test, plan);
      EXPECT_EQ(outcome.fault, "");
      EXPECT_TRUE(contains(outcome.plan, "in a ring of"));
      EXPECT_LT(outcome.scratchBytes, test.transform.bufferBytes(test.transform.in));
    }
  }
}

TEST_F(Fusion, OnePlanRunsOnManyQueuesAtOnce) {
  const Plan plan(context(), batch().transform);
  std::vector<QueueHandle> owners;
  std::vector<cl_command_queue> queues;
  for (int i = 0; i < 7; ++i) {
    owners.push_back(createQueue(context(), session().device()));
    queues.insert(queues.end(), 2, owners.back().get());
  }
  expectRightOn(plan, queues);
}

TEST_F(Fusion, RunsOnAnOutOfOrderQueueDoNotShareCounters) {
  const Plan plan(context(), batch().transform);
  const QueueHandle unordered =
      createQueue(context(), session().device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  expectRightOn(plan, std::vector(8, unordered.get()));
}

TEST_F(Fusion, APlanIsRightAfterAnyCallOfARunHasFailed) {
  const Transform transform = batch().transform;
  GuardedBuffers input(session(), randomInput(transform, 1));
  GuardedBuffers output(session(), randomInput(transform, 2));
  cl_command_queue one = queue();
  for (size_t call = 1;; ++call) {
    const Plan plan(context(), transform);
    plan.bake(one);
    const size_t failures = shim::tally().failures;
    shim::failCall(call);
    clfftEnqueueTransform(plan.get(), CLFFT_FORWARD, 1, &one, 0, nullptr, nullptr, input.get(),
                          output.get(), nullptr);
    shim::failCall(0);
    EXPECT_EQ(check(session(), batch(), plan).fault, "") << call;
    if (shim::tally().failures == failures) {
      EXPECT_GT(call, 10);
      break;
    }
  }
}

// A driver may drop the commands behind one that fails, and a plan's first run may be among them.
TEST_F(Fusion, ItsCountersStartAtZeroWithoutACommand) {
  shim::Disguise device = fusingGpu(32, 2048);
  device.dropsFills = true;
  shim::disguise(device);
  EXPECT_TRUE(contains(expectRight(batch()).plan, "fused"));
}

TEST_F(Fusion, ARunIsOneLaunchWithNoEventAndNoScratch) {
  const Transform transform = batch().transform;
  const Plan plan(context(), transform);
  GuardedBuffers input(session(), randomInput(transform, 1));
  GuardedBuffers output(session(), randomInput(transform, 2));
  plan.enqueue(queue(), input.get(), output.get());
  const shim::Tally before = shim::tally();
  plan.enqueue(queue(), input.get(), output.get());
  EXPECT_EQ(shim::tally().launches, before.launches + 1);
  EXPECT_EQ(shim::tally().eventsCreated, before.eventsCreated);
  EXPECT_EQ(plan.scratchBytes(), 0);
  session().finish();
}

TEST_F(Fusion, TheObserverSeesOneKernelWithTheBytesOfAllItsPasses) {
  using Seen = std::vector<std::tuple<std::string, cl_uint, cl_ulong, cl_ulong>>;
  const auto observer = [](const clfftKernelInfo* kernel, void* seen) {
    static_cast<Seen*>(seen)->emplace_back(kernel->name, kernel->count, kernel->bytesRead,
                                           kernel->bytesWritten);
  };
  Seen seen;
  const Plan plan(context(), batch().transform);
  ASSERT_EQ(clfftSetPlanObserver(plan.get(), observer, &seen), CLFFT_SUCCESS);
  EXPECT_EQ(check(session(), batch(), plan).fault, "");
  EXPECT_EQ(seen, (Seen{{"fft_32_fft_32", 1, 2 * 6 * 8192, 2 * 6 * 8192}}));
}

TEST_F(Fusion, TakesCallbacksOfEitherForm) {
  for (const bool indexed : {false, true}) {
    Case test = caseOf("c2c:1024:s:8");
    test.preCallback = test.postCallback = test.callbackLocalMemory = !indexed;
    test.indexedPre = test.indexedPost = indexed;
    EXPECT_TRUE(contains(expectRight(test).plan, "in one launch, blocks 8"));
  }
}

// The pre-callback loads a number that the post-callback spoils, as soon as any result is stored.
TEST_F(Fusion, CallbacksThatShareTheirDataKeepAllLoadsBeforeAnyStore) {
  shim::Disguise chaining = cpu(4, 1024);
  chaining.cacheBytes = 1 << 20;
  for (const shim::Disguise& device : {fusingGpu(32, 2048), chaining}) {
    pretend(device);
    constexpr size_t kItems = 4;
    const Plan plan = planFor("c2c:1024:s:4");
    const BufferHandle shared = buffer(4);
    cl_mem data = shared.get();
    clfftSetPlanCallback(plan.get(), "load",
                         "float2 load(__global void* in, uint i, __global void* user) {\n"
                         "  return (float2)(1 - *(volatile __global float*)user, 0);\n}",
                         0, PRECALLBACK, &data, 1);
    clfftSetPlanCallback(plan.get(), "store",
                         "void store(__global void* out, uint i, __global void* user, float2 x) {\n"
                         "  *(__global float*)user = 1;\n"
                         "  if (i % 1024 == 0) ((__global float*)out)[i / 1024] = x.x;\n}",
                         0, POSTCALLBACK, nullptr, 0);
    plan.bake(queue());
    ASSERT_TRUE(contains(plan.description(), "fused"));
    clfftSetPlanCallbackData(plan.get(), CLFFT_OUTPUT, data, 0, nullptr);
    const BufferHandle input = buffer(4);
    const BufferHandle output = buffer(4 * kItems);
    std::array buffers{input.get(), output.get()};
    plan.enqueue(queue(), &buffers.front(), &buffers.back());
    std::vector<float> sums(kItems);
    session().read(output.get(), std::as_writable_bytes(std::span(sums)));
    EXPECT_EQ(sums, std::vector<float>(kItems, 1024));
  }
}

TEST_F(Fusion, NeedsItsTrialAndTheFastestStyle) {
  const auto fuses = [&] {
    const Plan plan(context(), batch().transform);
    plan.bake(queue());
    return static_cast<bool>(contains(plan.description(), "fused"));
  };
  EXPECT_TRUE(fuses());

  shim::Disguise device = fusingGpu(32, 2048);
  {
    const ScopedVariable style("CLFFT_KERNELS", "portable");
    pretend(device);
    EXPECT_FALSE(fuses());
  }
  device.skipsKernels = true;
  pretend(device);
  EXPECT_FALSE(fuses());
}

TEST_F(Fusion, AnUnknownCacheLeavesLoneBlocksWhoseTrialHasEveryInstruction) {
  shim::Disguise device = fusingGpu(16, 1024);
  device.nvidiaMajor = 8;
  pretend(device);
  for (const char* lone : {"c2c:16x16:s", "c2c:16x16:d"})
    EXPECT_TRUE(contains(expectRight(caseOf(lone)).plan, "in one launch, blocks 1\n"));
  EXPECT_FALSE(contains(expectRight(caseOf("c2c:16x16:s:64")).plan, "fused"));

  // A lone block discards nothing, so this breaks only the trial.
  device.buildOptions += " -Dclfft_discard=0";
  pretend(device);
  const ScopedVariable noVerdicts("CLFFT_CACHE_MIB", "0");
  EXPECT_FALSE(contains(expectRight(caseOf("c2c:16x16:s")).plan, "fused"));
}

TEST_F(Fusion, ACalibrationLetsAnUnknownModelFuseABatch) {
  const ScopedDirectory directory;
  const ScopedVariable path("CLFFT_TUNING_PATH", directory.path());
  shim::Disguise device = fusingGpu(32, 2048);
  device.nvidiaMajor = 8;
  pretend(device);
  // The local memory is more than the device grants, which the trial finds.
  std::ofstream(directory.path() / "Shim.tuning")
      << "clfft-tuning 1\ndevice Shim\ncalibration units=2 => memory-kB/s=64000000 "
         "single-kop/s=256000000 double-kop/s=0 launch-ns=5000 cache-bytes=786432 "
         "local-bytes=65536\n";
  const std::string plan = expectRight(batch()).plan;
  EXPECT_TRUE(contains(plan, "in one launch, blocks 6\n"));
  EXPECT_TRUE(contains(plan, "planned with the device's calibration"));
}

TEST_F(Fusion, TuningRecordsThePlanAndLaterPlansFollowIt) {
  const ScopedDirectory directory;
  const ScopedVariable path("CLFFT_TUNING_PATH", directory.path());
  pretend(fusingGpu(4, 256));
  const Case test = caseOf("c2c:8x8:s:2");
  const Plan plan(context(), test.transform);
  ASSERT_EQ(clfftTunePlan(plan.get(), queue()), CLFFT_SUCCESS);
  EXPECT_TRUE(contains(expectRight(test).plan, "(tuned)"));

  const std::string text = contentsOf(directory.files().at(0));
  const std::string upToChoice = text.substr(0, text.find("cut="));
  ASSERT_TRUE(contains(upToChoice, "\nproblem single"));
  std::ofstream(directory.files().at(0)) << upToChoice << "cut=1 ; alone ; alone\n";
  clfftTeardown();
  EXPECT_FALSE(contains(expectRight(test).plan, "fused"));
}

}  // namespace
}  // namespace clfft::test
