// Small devices, odd drivers and odd hosts.
#include <clocale>

#include "device/fixture.hpp"
#include "opencl/program.hpp"
#include "support/posing.hpp"

namespace clfft::test {
namespace {

using DeviceLimits = DeviceTest;

TEST_F(DeviceLimits, GroupsAsSmallAsOne) {
  for (const size_t limit : {1, 32}) {
    pretend(gpu(limit, 16384));
    expectRight(caseOf("c2c:243:s:2"));
    expectRight(caseOf("c2c:1024:s:2"));
  }
}

TEST_F(DeviceLimits, LittleLocalMemoryMeansMorePasses) {
  pretend(gpu(256, 16384));
  EXPECT_EQ(expectRight(caseOf("c2c:4096:s")).passes(), 2);
}

TEST_F(DeviceLimits, AKernelThatAllowsFewerThreadsIsPlannedAgain) {
  shim::Disguise device = gpu(256, 32768);
  for (const size_t limit : {12, 1}) {
    device.kernelGroupSize = limit;
    pretend(device);
    expectRight(caseOf("c2c:256:s:4"));
  }
}

TEST_F(DeviceLimits, AKernelThatTheDriverRefusesIsPlannedAgain) {
  shim::Disguise device = gpu(64, 4096);
  device.buildableLocalBytes = 2048;
  pretend(device);
  EXPECT_EQ(expectRight(caseOf("c2c:900:s")).passes(), 2);

  device.refusesBarriers = true;
  pretend(device);
  EXPECT_TRUE(contains(expectRight(caseOf("c2c:100:s")).plan, "lanes 1"));
}

TEST_F(DeviceLimits, WithoutDoublePrecision) {
  pretend({.withoutDouble = true});
  expectRight(caseOf("c2c:149:s:11"));
  const Plan plan = planFor("c2c:16:d");
  cl_command_queue one = queue();
  EXPECT_TRUE(refused(clfftBakePlan(plan.get(), 1, &one, nullptr, nullptr), CLFFT_DEVICE_NO_DOUBLE,
                      "no double"));
}

TEST_F(DeviceLimits, ThePlainSwitchAvoidsBarriersAndVectors) {
  const ScopedVariable style("CLFFT_KERNELS", "plain");
  pretend(gpu(256, 32768));
  EXPECT_TRUE(contains(expectRight(caseOf("c2c:60:s:9")).plan, "lanes 1"));
}

TEST_F(DeviceLimits, OnlyNvidiasOwnPlatformIsGivenTrials) {
  shim::Disguise device = gpu(1024, 49152);
  device.nvidiaMajor = 9;
  device.platform = "Portable Computing Language";
  pretend(device);
  shim::takeSources();
  const Plan plan = planFor("c2c:16384:s:64");
  plan.bake(queue());
  EXPECT_EQ(Outcome{.plan = plan.description()}.passes(), 2);
  for (const std::string& source : shim::takeSources()) EXPECT_FALSE(contains(source, "_trial"));
}

TEST_F(DeviceLimits, UnreportedLimitsNeedATrialAndCanBeSwitchedOff) {
  shim::Disguise device = gpu(1024, 49152);
  device.nvidiaMajor = 9;
  const Case test = caseOf("c2c:16384:s:64");
  const auto passes = [&] {
    const Plan plan(context(), test.transform);
    plan.bake(queue());
    return Outcome{.plan = plan.description()}.passes();
  };
  pretend(device);
  EXPECT_EQ(passes(), 1);
  {
    const ScopedVariable style("CLFFT_KERNELS", "portable");
    pretend(device);
    EXPECT_EQ(passes(), 2);
  }
  device.skipsKernels = true;
  pretend(device);
  EXPECT_EQ(passes(), 2);
}

TEST_F(DeviceLimits, SwizzledTilesAreRight) {
  for (const auto& [gpu, name] : {std::pair("tgllp", "c2c:4096:s:7"),
                                  {"tgllp", "c2c:1009:s:50"},
                                  {"gfx90a", "c2c:4096:d:300"}}) {
    pretend(posingAs(gpu));
    shim::takeSources();
    EXPECT_EQ(expectRight(caseOf(name)).passes(), 1) << name;
    EXPECT_TRUE(contains(shim::takeSources().at(0), ") ^ (")) << name;
  }
}

TEST_F(DeviceLimits, TheVendorsQueriesChangeThePlan) {
  const auto planned = [&](const shim::Disguise& device, const char* name) {
    pretend(device);
    const Plan plan = planFor(name);
    plan.bake(queue());
    return plan.description();
  };
  // Only the queries tell that this GPU has waves of 32, and that one has three subslices.
  shim::Disguise amd = posingAs("gfx1030");
  amd.texts[CL_DEVICE_NAME] = "Radeon";
  for (auto [device, name] : {std::pair(amd, "c2c:17:s:9999"), {posingAs("skl"), "c2c:16:s:96"}}) {
    const std::string informed = planned(device, name);
    device.texts[CL_DEVICE_EXTENSIONS] = "";
    EXPECT_NE(planned(device, name), informed) << name;
  }
}

TEST_F(DeviceLimits, SourceCompilesWithoutAWarning) {
  for (const shim::Disguise& device : {gpu(64, 2048), shim::Disguise{}}) {
    pretend(device);
    shim::takeSources();
    for (const char* name : {"c2c:1024:s:9", "c2r:134:d:9"}) planFor(name, true).bake(queue());
    const std::vector<std::string> sources = shim::takeSources();
    EXPECT_GE(sources.size(), 2);
    for (const std::string& source : sources) {
      EXPECT_NO_THROW(
          buildFromSource(context(), session().device(), source, "-Werror -cl-std=CL1.2"));
    }
  }
}

struct GermanNumbers : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
  [[nodiscard]] char do_thousands_sep() const override { return '.'; }
  [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread formats anything
TEST_F(DeviceLimits, SourceDoesNotDependOnTheLocale) {
  const auto sources = [&] {
    clfftTeardown();
    shim::takeSources();
    planFor("c2c:8192:s").bake(queue());
    return shim::takeSources();
  };
  const std::vector<std::string> expected = sources();
  std::locale::global(std::locale(std::locale::classic(), new GermanNumbers));
  EXPECT_EQ(sources(), expected);
  std::locale::global(std::locale::classic());

  if (std::setlocale(LC_NUMERIC, "de_DE.ISO-8859-1") == nullptr)
    GTEST_SKIP() << "there is no de_DE locale";
  EXPECT_EQ(sources(), expected);
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_NE(std::setlocale(LC_NUMERIC, "C"), nullptr);
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace
}  // namespace clfft::test
