// Fails each OpenCL call, and each allocation, of a plan's life in turn.
#include <algorithm>

#include "device/failing_allocator.hpp"
#include "device/fixture.hpp"
#include "support/profiled.hpp"

namespace clfft::test {
namespace {

struct Scenario {
  const char* name;
  const char* transform;
  bool inPlace = false;
  bool callback = false;
  bool cached = false;
  bool profiled = false;
  bool onHost = false;
};

constexpr std::array<double, 4> kWeights{1, 2, 3, 4};

constexpr const char* kCallback =
    "float2 load(__global void* in, uint i, __global void* user) { return ((__global "
    "float2*)in)[i]; }";

class Faults : public DeviceTest, public testing::WithParamInterface<Scenario> {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    shim::disguise(gpu(16, 512));
    data_ = buffer(4096);
    result_ = buffer(4096);
    ASSERT_TRUE(live([] {}));
    expected_ = output_;
  }

  void TearDown() override {
    data_ = {};
    result_ = {};
    DeviceTest::TearDown();
  }

  /// Creates, bakes, runs and destroys a plan. A step that fails is tried once more, and must then
  /// succeed. Returns whether no step failed.
  template <class Arm>
  bool live(const Arm& arm) {
    session().write(data_.get(), input_.bytes(0));
    session().write(result_.get(), input_.bytes(0));
    const size_t objects = shim::tally().liveObjects;
    const Transform& t = transform_;
    std::array buffers{data_.get(), result_.get()};
    cl_command_queue one = queue();
    clfftPlanHandle plan = 0;
    cl_event done = nullptr;
    tools::HostData onHost = input_;
    int failures = 0;
    int lastingFailures = 0;
    const auto step = [&](const auto& call) {
      const clfftStatus status = call();
      if (status == CLFFT_SUCCESS) return;
      ++failures;
      if (allocations().failing > 0) {
        EXPECT_EQ(status, CLFFT_OUT_OF_HOST_MEMORY);
        EXPECT_STREQ(clfftGetLastErrorMessage(), "out of host memory");
      }
      // A run that failed halfway may have changed data in place.
      session().write(data_.get(), input_.bytes(0));
      lastingFailures += call() == CLFFT_SUCCESS ? 0 : 1;
    };

    allocations() = {.watching = true};
    arm();
    step([&] { return clfftSetup(nullptr); });
    const clfftAxis axis = t.axis(0);
    step([&] {
      return t.isClassic() ? clfftCreateDefaultPlan(&plan, context(), CLFFT_1D, &axis.length)
                           : clfftCreatePlan(&plan, context(), 1, &axis);
    });
    step([&] { return clfftSetLayout(plan, t.in.layout, t.out.layout); });
    step(
        [&] { return clfftSetResultLocation(plan, t.inPlace ? CLFFT_INPLACE : CLFFT_OUTOFPLACE); });
    if (GetParam().callback) {
      step([&] {
        return clfftSetPlanCallback(plan, "load", kCallback, 0, PRECALLBACK, nullptr, 0);
      });
    }
    if (!t.in.weighted.empty()) {
      step([&] {
        return clfftSetPlanWeights(plan, CLFFT_INPUT, 0, kWeights.size(), kWeights.data());
      });
    }
    step([&] { return clfftBakePlan(plan, 1, &one, nullptr, nullptr); });
    if (t.kind() == tools::Kind::Filter) {
      const auto enqueue = t.in.weighted.empty() ? clfftEnqueueFilter : clfftEnqueueFilterSpectrum;
      step([&] { return enqueue(plan, one, 0, nullptr, nullptr, data_.get(), 16); });
    }
    step([&] {
      return clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &one, 0, nullptr, &done,
                                   &buffers.front(), &buffers.back(), nullptr);
    });
    if (GetParam().onHost) {
      step([&] { return clfftSetHostFilter(plan, &input_.bytes(0)[128]); });
      step([&] {
        return clfftTransformHost(plan, CLFFT_FORWARD, 1, &one, input_.bytes(0).data(),
                                  onHost.bytes(0).data());
      });
    }
    step([&] { return clfftDestroyPlan(&plan); });
    step([&] { return clfftTeardown(); });
    allocations().watching = false;
    shim::failCall(0);

    EXPECT_EQ(lastingFailures, 0) << clfftGetLastErrorMessage();
    // A profile's figures outlive Teardown.
    if (!GetParam().profiled) {
      EXPECT_EQ(allocations().live, 0);
    }
    clReleaseEvent(done);
    EXPECT_EQ(shim::tally().liveObjects, objects);
    tools::HostData output = input_;
    session().read(t.inPlace ? data_.get() : result_.get(), output.bytes(0));
    output_ = (GetParam().onHost ? onHost : output).signal(t, t.out, 0);
    return failures == 0;
  }

  void expectUsualResult() {
    // A fallback may round differently.
    tools::ErrorMeter meter;
    meter.add(output_, expected_, 1);
    EXPECT_LE(meter.relativeError(), tolerance(transform_));
  }

 private:
  Transform transform_ = caseOf(GetParam().transform, GetParam().inPlace).transform;
  tools::HostData input_ = randomInput(caseOf("c2c:512:s").transform, 1);
  ScopedDirectory cache_;
  ScopedVariable path_{"CLFFT_CACHE_PATH", cache_.path()};
  ScopedVariable size_{"CLFFT_CACHE_MIB", GetParam().cached ? "16" : "0"};
  ScopedVariable profile_{"CLFFT_PROFILE", GetParam().profiled ? cache_.path() / "profile" : ""};
  ScopedVariable trace_{"CLFFT_TRACE", GetParam().profiled ? cache_.path() / "trace" : ""};
  BufferHandle data_;
  BufferHandle result_;
  tools::Signal output_;
  tools::Signal expected_;
};

TEST_P(Faults, AnyOpenClCallMayFail) {
  size_t reported = 0;
  for (size_t call = 1, injected = 1; injected > 0 && !HasFailure(); ++call) {
    SCOPED_TRACE("call " + std::to_string(call));
    const size_t before = shim::tally().failures;
    reported += live([&] { shim::failCall(call); }) ? 0 : 1;
    injected = shim::tally().failures - before;
    expectUsualResult();
  }
  EXPECT_GT(reported, 30);
}

TEST_P(Faults, AnyAllocationMayFail) {
  // There are thousands. Take those at either end, and an even sample; all, given enough effort.
  live([] {});
  const size_t total = allocations().count;
  const size_t stride = std::max<size_t>(total / rounds(40), 1);
  size_t reported = 0;
  for (size_t n = 1; n <= total && !HasFailure(); ++n) {
    if (n > 30 && n + 30 < total && n % stride != 0) continue;
    SCOPED_TRACE("allocation " + std::to_string(n) + " of " + std::to_string(total));
    reported += live([&] { allocations().failing = n; }) ? 0 : 1;
    expectUsualResult();
  }
  EXPECT_GT(reported, 60);
}

INSTANTIATE_TEST_SUITE_P(
    Scenarios, Faults,
    testing::Values(
        Scenario{"OnePass", "c2c:16:s"}, Scenario{"MultiPass", "c2c:144:s", true},
        Scenario{"Real", "r2c:12:s"}, Scenario{"Prime", "c2c:67:s"}, Scenario{"Filter", "conv:4:s"},
        Scenario{"WeightsAndSpectrum", "conv:4:s:inweights=1"},
        Scenario{.name = "OnHost", .transform = "conv:4:s", .onHost = true},
        Scenario{"Callback", "c2c:4:s", false, true},
        Scenario{"Cached", "c2c:16:s", false, false, true},
        Scenario{.name = "Profiled", .transform = "c2c:144:s", .inPlace = true, .profiled = true}),
    [](const auto& test) { return test.param.name; });

using Allocation = DeviceTest;

TEST_F(Allocation, ARepeatedRunMakesNone) {
  const Plan plan = planFor("c2c:16:s", true);
  const BufferHandle owned = buffer(128);
  cl_mem data = owned.get();
  plan.enqueue(queue(), &data, nullptr);
  allocations() = {.watching = true};
  plan.enqueue(queue(), &data, nullptr);
  allocations().watching = false;
  session().finish();
  EXPECT_EQ(allocations().count, 0);
}

TEST_F(Allocation, HostMemoryDoesNotGrowOver2000PlanCycles) {
  allocations() = {.watching = true};
  long settled = 0;
  for (size_t cycle = 0; cycle < 2000; ++cycle) {
    planFor("c2c:2:s:" + std::to_string(100000 + cycle)).bake(queue());
    if (cycle == 200) settled = allocations().live;
  }
  allocations().watching = false;
  EXPECT_EQ(allocations().live, settled);
}

TEST_F(Allocation, AProfileAndATraceDoNotGrowWithTheRuns) {
  shim::disguise({.refusesEventCallbacks = true});  // so that this thread frees all that it made
  const Profiled profiled;
  const Plan plan = planFor("c2c:2:s", true);
  const BufferHandle owned = buffer(16);
  cl_mem data = owned.get();
  allocations() = {.watching = true};
  long settled = 0;
  for (int run = 0; run < 5000; ++run) {
    plan.enqueue(queue(), &data, nullptr);
    session().finish();
    if (run == 1000) settled = allocations().live;
  }
  allocations().watching = false;
  EXPECT_LE(allocations().live, settled + 8);
  EXPECT_EQ(profiled.summary().at("transforms").at(0).at("timed_runs"), 5000);
}

}  // namespace
}  // namespace clfft::test
