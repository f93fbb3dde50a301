// What the library keeps, and for how long.
#include <set>

#include "device/fixture.hpp"

namespace clfft::test {
namespace {

using Lifetime = DeviceTest;

TEST_F(Lifetime, SetupAndTeardownComeInAnyOrderAndNumber) {
  const Case test = caseOf("c2c:16:s:100");
  const Plan plan(context(), test.transform);
  plan.bake(queue());
  const clfftSetupData zeros{};
  EXPECT_EQ(clfftSetup(&zeros), CLFFT_SUCCESS);
  EXPECT_EQ(clfftSetup(nullptr), CLFFT_SUCCESS);
  EXPECT_EQ(check(session(), test, plan).fault, "");

  EXPECT_EQ(clfftTeardown(), CLFFT_SUCCESS);
  EXPECT_EQ(shim::references(context()), 1);
  EXPECT_EQ(clfftTeardown(), CLFFT_SUCCESS);
  clfftPlanHandle stale = plan.get();
  EXPECT_TRUE(refused(clfftDestroyPlan(&stale), CLFFT_INVALID_PLAN, "destroyed"));
  expectRight(test);
}

TEST_F(Lifetime, HandlesAreNeverReused) {
  std::set<clfftPlanHandle> seen{0};
  for (int i = 0; i < 10; ++i) {
    EXPECT_TRUE(seen.insert(planFor("c2c:16:s").get()).second);
    if (i % 2 == 0) clfftTeardown();
  }
}

TEST_F(Lifetime, AContextIsLetGoOnceFourOthersHaveBeenUsed) {
  const Transform t = caseOf("c2c:16:s").transform;
  Plan(context(), t).bake(queue());
  for (int i = 0; i < 4; ++i) {
    EXPECT_GT(shim::references(context()), 1);
    const Session other(session().device());
    Plan(other.context(), t).bake(other.queue());
  }
  EXPECT_EQ(shim::references(context()), 1);
}

TEST_F(Lifetime, KernelsAreSharedAcrossBatchScaleAndDirection) {
  Transform t = caseOf("c2c:16:s:100000").transform;
  Plan(context(), t).bake(queue());
  const size_t builds = shim::tally().sourceBuilds;
  t.batch = 100001;
  t.direction = CLFFT_BACKWARD;
  const Plan other(context(), t);
  clfftSetPlanScale(other.get(), CLFFT_BACKWARD, 3);
  resultOf(session(), other, t, randomInput(t, 1));
  EXPECT_EQ(shim::tally().sourceBuilds, builds);
}

TEST_F(Lifetime, NothingGrowsOver2000PlanCycles) {
  pretend(gpu(64, 2048));
  const BufferHandle owned = buffer(size_t{32} * 6100);
  cl_mem data = owned.get();
  size_t settled = 0;
  for (size_t cycle = 0; cycle < 2000; ++cycle) {
    // More distinct problems than the library remembers, and now and then one with scratch.
    const Plan plan =
        planFor(cycle % 10 == 0 ? "c2c:4096:s" : "c2c:4:s:" + std::to_string(4100 + cycle), true);
    plan.enqueue(queue(), &data, nullptr);
    session().finish();
    if (cycle == 199) settled = shim::tally().liveObjects;
    if (cycle % 200 == 199) {
      EXPECT_EQ(shim::tally().liveObjects, settled) << "after " << cycle;
    }
  }
}

using LongTables = DeviceTest;

TEST_F(LongTables, AFailedUploadLeaksNothingAndLeavesNoWrongTable) {
  const Case test = caseOf("dct2:1200000:s");  // its factors are uploaded in pieces
  const Plan plan(context(), test.transform);
  cl_command_queue one = queue();
  for (const size_t piece : {1U, 2U}) {
    shim::failWrite(piece);
    const clfftStatus status = clfftBakePlan(plan.get(), 1, &one, nullptr, nullptr);
    shim::failWrite(0);
    EXPECT_EQ(status, CLFFT_MEM_OBJECT_ALLOCATION_FAILURE) << "piece " << piece;
  }
  EXPECT_EQ(check(session(), test, plan).fault, "");
}

}  // namespace
}  // namespace clfft::test
