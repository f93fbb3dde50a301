// The semantics of plans that programs written for clFFT rely on.
#include <cstddef>

#include "device/fixture.hpp"

extern "C" clfftStatus clfftLocalMemSize(clfftPlanHandle plan, cl_ulong* bytes);

namespace clfft::test {
namespace {

using List = std::vector<size_t>;

static_assert(CLFFT_BUGCHECK == 4096 && CLFFT_INVALID_PLAN == 4102 && CLFFT_ENDSTATUS == 4105);
static_assert(CLFFT_MAP_FAILURE == -12 && CLFFT_INVALID_GLOBAL_WORK_SIZE == -63);
static_assert(ENDDIMENSION == 4 && CLFFT_REAL == 5 && ENDLAYOUT == 6 && ENDPRECISION == 5);
static_assert(CLFFT_FORWARD == -1 && CLFFT_PLUS == 1 && ENDDIRECTION == 2 && ENDPLACE == 3);
static_assert(ENDTRANSPOSED == 3 && POSTCALLBACK == 1 && CLFFT_DUMP_PROGRAMS == 1);
static_assert(offsetof(clfftSetupData, patch) == 8);
// 32-bit x86 Linux aligns a 64-bit member to 4 bytes.
struct AfterThreeWords {
  std::array<cl_uint, 3> words;
  cl_ulong flags;
};
static_assert(offsetof(clfftSetupData, debugFlags) == offsetof(AfterThreeWords, flags));

class Settings : public DeviceTest {
 protected:
  clfftPlanHandle create(const List& lengths) {
    clfftPlanHandle plan = 0;
    EXPECT_EQ(clfftCreateDefaultPlan(&plan, context(), static_cast<clfftDim>(lengths.size()),
                                     lengths.data()),
              CLFFT_SUCCESS);
    return plan;
  }

  template <class T, class Getter>
  static T value(Getter getter, clfftPlanHandle plan) {
    T result{};
    EXPECT_EQ(getter(plan, &result), CLFFT_SUCCESS);
    return result;
  }

  template <class Getter>
  static List list(Getter getter, clfftPlanHandle plan) {
    clfftDim dim{};
    cl_uint count = 0;
    EXPECT_EQ(clfftGetPlanDim(plan, &dim, &count), CLFFT_SUCCESS);
    List values(count);
    EXPECT_EQ(getter(plan, dim, values.data()), CLFFT_SUCCESS);
    return values;
  }

  static float scale(clfftPlanHandle plan, clfftDirection direction) {
    return value<float>(
        [&](auto handle, float* result) { return clfftGetPlanScale(handle, direction, result); },
        plan);
  }

  static bool isBaked(clfftPlanHandle plan) {
    size_t bytes = 0;
    return clfftGetTmpBufSize(plan, &bytes) == CLFFT_SUCCESS;
  }
};

TEST_F(Settings, VersionIsTheHeaders) {
  clfftSetupData data{0, 0, 9, 1};
  ASSERT_EQ(clfftInitSetupData(&data), CLFFT_SUCCESS);
  EXPECT_EQ(std::tuple(data.major, data.minor, data.patch, data.debugFlags),
            std::tuple(clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0));
  EXPECT_EQ(tools::loadedLibraryVersion(), std::to_string(data.major) + "." +
                                               std::to_string(data.minor) + "." +
                                               std::to_string(data.patch));
}

TEST_F(Settings, ANewPlanHasClfftsDefaults) {
  const clfftPlanHandle plan = create({4, 3, 5});
  EXPECT_EQ(value<clfftPrecision>(clfftGetPlanPrecision, plan), CLFFT_SINGLE);
  EXPECT_EQ(value<clfftResultLocation>(clfftGetResultLocation, plan), CLFFT_INPLACE);
  EXPECT_EQ(value<clfftResultTransposed>(clfftGetPlanTransposeResult, plan), CLFFT_NOTRANSPOSE);
  EXPECT_EQ(value<size_t>(clfftGetPlanBatchSize, plan), 1);
  EXPECT_EQ(value<cl_context>(clfftGetPlanContext, plan), context());
  EXPECT_EQ(list(clfftGetPlanInStride, plan), (List{1, 4, 12}));
  EXPECT_EQ(list(clfftGetPlanOutStride, plan), (List{1, 4, 12}));
  EXPECT_EQ(scale(plan, CLFFT_FORWARD), 1);
  EXPECT_EQ(scale(plan, CLFFT_BACKWARD), 1.0F / 60);
  std::pair<size_t, size_t> distances;
  std::pair<clfftLayout, clfftLayout> layouts;
  clfftGetPlanDistance(plan, &distances.first, &distances.second);
  clfftGetLayout(plan, &layouts.first, &layouts.second);
  EXPECT_EQ(distances, std::pair(size_t{60}, size_t{60}));
  EXPECT_EQ(layouts, std::pair(CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED));
  shim::disguise(gpu(64, 65536));
  EXPECT_EQ(value<cl_ulong>(clfftLocalMemSize, plan), 32768);
}

TEST_F(Settings, NoSetterRecomputesAnother) {
  const clfftPlanHandle plan = create({8});
  List lengths{16, 2};
  ASSERT_EQ(clfftSetPlanLength(plan, CLFFT_2D, lengths.data()), CLFFT_SUCCESS);
  EXPECT_EQ(list(clfftGetPlanLength, plan), lengths);
  EXPECT_EQ(scale(plan, CLFFT_BACKWARD), 0.125F);
  EXPECT_TRUE(refused(clfftGetPlanInStride(plan, CLFFT_2D, lengths.data()), CLFFT_INVALID_ARG_INDEX,
                      "holds 1"));
  ASSERT_EQ(clfftSetPlanDim(plan, CLFFT_3D), CLFFT_SUCCESS);
  EXPECT_EQ(list(clfftGetPlanLength, plan), (List{16, 2, 0}));
  EXPECT_EQ(list(clfftGetPlanOutStride, plan), (List{1, 0, 0}));
  ASSERT_EQ(clfftSetPlanDim(plan, CLFFT_1D), CLFFT_SUCCESS);
  EXPECT_EQ(list(clfftGetPlanLength, plan), List{16});
}

TEST_F(Settings, ARefusedSetterChangesNothing) {
  const Plan plan = planFor("c2c:16:s");
  plan.bake(queue());
  const List lengths{4, 0};
  EXPECT_EQ(clfftSetPlanLength(plan.get(), CLFFT_2D, lengths.data()), CLFFT_INVALID_ARG_VALUE);
  EXPECT_EQ(list(clfftGetPlanLength, plan.get()), List{16});
  EXPECT_TRUE(isBaked(plan.get()));
  EXPECT_EQ(clfftSetPlanBatchSize(plan.get(), 1), CLFFT_SUCCESS);
  EXPECT_FALSE(isBaked(plan.get()));
}

TEST_F(Settings, BakeDropsUnitAxesUntilASetterNeedsThem) {
  const Plan plan = planFor("c2c:1x16x1:s");
  plan.bake(queue());
  EXPECT_EQ(list(clfftGetPlanLength, plan.get()), List{16});
  EXPECT_EQ(list(clfftGetPlanInStride, plan.get()), List{1});
  ASSERT_EQ(clfftSetLayout(plan.get(), CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED), CLFFT_SUCCESS);
  EXPECT_EQ(check(session(), caseOf("r2c:1x16x1:s"), plan).fault, "");
}

TEST_F(Settings, AChangedPlanBehavesLikeANewOne) {
  const Plan plan = planFor("r2c:131072:d");
  for (const char* name :
       {"r2c:131072:d", "c2r:131072:d", "c2c:16:s:100", "c2c:34x34:s", "c2c:34x34:s:3"}) {
    Case test = caseOf(name);
    test.scale = 0.5F;
    tools::configure(plan.get(), test.transform);
    EXPECT_EQ(check(session(), test, plan).fault, "");
  }
}

TEST_F(Settings, FastPrecisionsComputeLikeTheOthers) {
  const Case test = caseOf("c2c:31:d:40");
  const Plan plan(context(), test.transform);
  ASSERT_EQ(clfftSetPlanPrecision(plan.get(), CLFFT_DOUBLE_FAST), CLFFT_SUCCESS);
  EXPECT_EQ(value<clfftPrecision>(clfftGetPlanPrecision, plan.get()), CLFFT_DOUBLE_FAST);
  EXPECT_EQ(check(session(), test, plan).fault, "");
}

TEST_F(Settings, ACopyIsUnbakedAndIndependent) {
  const Plan plan = planFor("c2c:16:s:100");
  plan.bake(queue());
  const Session other(session().device());
  clfftPlanHandle copy = 0;
  ASSERT_EQ(clfftCopyPlan(&copy, other.context(), plan.get()), CLFFT_SUCCESS);
  ASSERT_EQ(clfftSetPlanBatchSize(plan.get(), 2), CLFFT_SUCCESS);
  EXPECT_FALSE(isBaked(copy));
  EXPECT_EQ(value<cl_context>(clfftGetPlanContext, copy), other.context());
  EXPECT_EQ(value<size_t>(clfftGetPlanBatchSize, copy), 100);
}

TEST_F(Settings, BakeNotifiesAndNeedsNoQueue) {
  const Plan plan = planFor("c2c:16:s");
  clfftPlanHandle notified = 0;
  const auto notify = [](clfftPlanHandle handle, void* result) {
    if (isBaked(handle)) *static_cast<clfftPlanHandle*>(result) = handle;
  };
  ASSERT_EQ(clfftBakePlan(plan.get(), 0, nullptr, notify, &notified), CLFFT_SUCCESS);
  EXPECT_EQ(notified, plan.get());
}

TEST_F(Settings, ARealPlanIgnoresTheDirection) {
  Case test = caseOf("c2r:8:s:2");
  for (const clfftDirection direction : {CLFFT_FORWARD, CLFFT_BACKWARD, clfftDirection{}}) {
    test.transform.direction = direction;
    expectRight(test);
  }
}

TEST_F(Settings, TheDumpFlagWritesEachKernel) {
  const ScopedDirectory directory;
  const auto original = std::filesystem::current_path();
  std::filesystem::current_path(directory.path());
  const clfftSetupData data{0, 0, 0, CLFFT_DUMP_PROGRAMS};
  EXPECT_EQ(clfftSetup(&data), CLFFT_SUCCESS);
  const Plan plan = planFor("c2c:16:s");
  plan.bake(queue());
  EXPECT_TRUE(contains(contentsOf("clfft.kernel.Stockham" + std::to_string(plan.get()) + ".cl"),
                       "__kernel"));
  std::filesystem::current_path(original);
}

TEST_F(Settings, TheLogSaysOnceThatScratchIsIgnored) {
  const ScopedVariable logging("CLFFT_LOG", "1");
  clfftSetup(nullptr);
  const Plan plan = planFor("c2r:511x512:s");  // odd rows, and too large for one pass
  plan.bake(queue());
  ASSERT_GT(plan.scratchBytes(), 0U);
  const BufferHandle input = buffer(1 << 21);
  const BufferHandle output = buffer(1 << 21);
  const auto logOf = [&](const BufferHandle& scratch) {
    cl_mem in = input.get();
    cl_mem out = output.get();
    testing::internal::CaptureStderr();
    plan.enqueue(queue(), &in, &out, nullptr, scratch.get());
    return testing::internal::GetCapturedStderr();
  };
  EXPECT_EQ(logOf({}), "");
  EXPECT_EQ(logOf(buffer(plan.scratchBytes())), "");
  EXPECT_TRUE(contains(logOf(buffer(16)), "ignoring the given scratch: the run needs " +
                                              std::to_string(plan.scratchBytes())));
  EXPECT_EQ(logOf(buffer(16)), "");
}

TEST_F(Settings, TheLogIsSilentUnlessAskedFor) {
  const auto logOf = [&](const char* setting) {
    const ScopedVariable log("CLFFT_LOG", setting);
    clfftSetup(nullptr);
    testing::internal::CaptureStderr();
    planFor("c2c:16:s").bake(queue());
    clfftSetPlanBatchSize(0, 1);
    return testing::internal::GetCapturedStderr();
  };
  EXPECT_EQ(logOf("0"), "");
  const std::string log = logOf("1");
  EXPECT_TRUE(contains(log, "pass 1: fft_16"));
  EXPECT_TRUE(contains(log, "clFFT: no plan has the handle 0"));
}

}  // namespace
}  // namespace clfft::test
