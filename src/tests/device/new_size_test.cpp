// New sizes that need no build, and are right.
#include "device/fixture.hpp"
#include "support/invented_devices.hpp"
#include "support/raw_enum.hpp"

namespace clfft::test {
namespace {

class NewSizes : public DeviceTest {
 protected:
  static size_t builds() { return shim::tally().sourceBuilds + shim::tally().binaryBuilds; }

  /// On a GPU and on a CPU, only the first of the cases may build.
  void expectShared(const std::vector<std::string>& names) {
    for (const shim::Disguise& device : {gpu(256, 32768), cpu(4, 32768)}) {
      pretend(device);
      expectRight(caseOf(names.front()));
      const size_t before = builds();
      for (const std::string& name : std::span(names).subspan(1)) expectRight(caseOf(name));
      EXPECT_EQ(builds(), before) << names.front();
    }
  }
};

TEST_F(NewSizes, AStoredLengthOfEitherParityIsAnArgument) {
  expectShared({"r2c:64:s:9:in=50", "r2c:64:s:9:in=63", "r2c:64:s:9:in=5"});
  expectShared({"c2r:64:s:9:out=41", "c2r:64:s:9:out=40"});
}

TEST_F(NewSizes, QuickEffortServesOtherLengthsAndBatches) {
  expectShared({"r2c:17x9:s:3:effort=quick", "r2c:32x16:s:2:effort=quick"});
}

TEST_F(NewSizes, TheEnvironmentSetsTheEffortOfNewPlansAndTuningRaisesIt) {
  const auto effortOf = [](const Plan& plan) {
    clfftEffort effort{};
    EXPECT_EQ(clfftGetPlanEffort(plan.get(), &effort), CLFFT_SUCCESS);
    return effort;
  };
  const ScopedDirectory tuning;
  const ScopedVariable path("CLFFT_TUNING_PATH", tuning.path());
  const ScopedVariable variable("CLFFT_EFFORT", " Quick");
  clfftSetup(nullptr);
  const Plan plan = planFor("c2c:3:s");
  EXPECT_EQ(effortOf(plan), CLFFT_EFFORT_QUICK);
  plan.bake(queue());
  EXPECT_TRUE(contains(plan.description(), "a shared kernel"));
  EXPECT_TRUE(refused(clfftSetPlanEffort(plan.get(), RawEnum<clfftEffort>(2)),
                      CLFFT_INVALID_ARG_VALUE, "not a valid effort"));
  ASSERT_EQ(clfftTunePlan(plan.get(), queue()), CLFFT_SUCCESS);
  EXPECT_EQ(effortOf(plan), CLFFT_EFFORT_FULL);
}

TEST_F(NewSizes, AShorterBatchKeepsTheKernelsAndTheFilter) {
  pretend(cpu(4, 32768));
  for (const std::string kind : {"c2c:12x10:s:", "rconv:24:s:"}) {
    const Transform whole = caseOf(kind + "9").transform;
    const Plan plan(context(), whole);
    plan.loadFilter(session());
    const tools::HostData input = randomInput(whole, 1);
    const tools::HostData expected = resultOf(session(), plan, whole, input);
    const size_t before = builds();
    for (const size_t batch : {5, 1, 9}) {
      ASSERT_EQ(clfftSetPlanBatchSize(plan.get(), batch), CLFFT_SUCCESS);
      const tools::HostData result = resultOf(session(), plan, whole, input);
      const size_t each = whole.out.distance * whole.out.scalarsPerStride();
      for (size_t i = 0; i < 9 * each; ++i)
        ASSERT_EQ(result.scalar(0, i) == expected.scalar(0, i), i < batch * each) << kind << i;
    }
    EXPECT_EQ(builds(), before) << kind;
  }
}

}  // namespace
}  // namespace clfft::test
