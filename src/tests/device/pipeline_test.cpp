// Starts, weights, magnitudes, indexed callbacks, negative strides, and the filters beyond one
// convolution. Random cases are in accuracy_test.cpp.
#include "device/extension_fixture.hpp"
#include "support/raw_enum.hpp"

namespace clfft::test {
namespace {

class Pipelines : public Extensions {
 protected:
  void createReal(const std::vector<clfftAxis>& axes) {
    ASSERT_EQ(create(axes), CLFFT_SUCCESS);
    ASSERT_EQ(clfftSetLayout(plan(), CLFFT_REAL, CLFFT_REAL), CLFFT_SUCCESS);
  }

  [[nodiscard]] Floats result(const Floats& data, clfftDirection direction = CLFFT_FORWARD,
                              size_t offset = 0) const {
    const BufferHandle buffer = holding(data);
    EXPECT_EQ(run(buffer.get(), offset, direction), CLFFT_SUCCESS) << clfftGetLastErrorMessage();
    return contents(buffer, data.size());
  }

  [[nodiscard]] clfftStatus setSpectrum(Floats bins) const {
    return clfftEnqueueFilterSpectrum(plan(), queue(), 0, nullptr, nullptr,
                                      holding(std::move(bins)).get(), 0);
  }

  [[nodiscard]] clfftStatus setWeights(clfftSide side, const std::vector<double>& weights) const {
    return clfftSetPlanWeights(plan(), side, 0, weights.size(), weights.data());
  }
};

constexpr size_t kBackwards = 0 - size_t{1};

TEST_F(Pipelines, ANegativeStartCentresASpectrum) {
  ASSERT_EQ(create({{CLFFT_AXIS_FOURIER, 4, 1, 1}}), CLFFT_SUCCESS);
  EXPECT_EQ(clfftSetPlanAxisStart(plan(), 0, 0, -2), CLFFT_SUCCESS);
  EXPECT_EQ(result({1, 0, 2, 0, 3, 0, 4, 0}), (Floats{-2, 0, -2, -2, 10, 0, -2, 2}));
}

TEST_F(Pipelines, WeightsGoByTheStoredIndexAndNewOnesNeedNoBuild) {
  createReal({{CLFFT_AXIS_CIRCULAR_CONVOLUTION, 4, 1, 1, 2, 0, 1}});
  clfftSetPlanAxisStart(plan(), 0, 3, 0);
  size_t builds = 0;
  for (const float weight : {10.0F, 100.0F}) {
    EXPECT_EQ(setWeights(CLFFT_INPUT, {1, weight}), CLFFT_SUCCESS);
    builds = shim::tally().sourceBuilds;
    EXPECT_EQ(setFilter({1}), CLFFT_SUCCESS);
    EXPECT_EQ(result({1, 2, NAN, NAN}), (Floats{2 * weight, 0, 0, 1}));
  }
  EXPECT_EQ(shim::tally().sourceBuilds, builds);
}

TEST_F(Pipelines, TheOffsetNamesElementZeroOfANegativeStride) {
  createReal({{CLFFT_AXIS_BATCH, 3, kBackwards, 1}});
  EXPECT_EQ(result({1, 2, 3, 0, 0}, CLFFT_FORWARD, 2), (Floats{1, 2, 3, 2, 1}));
  EXPECT_TRUE(refused(
      run(buffer(64).get(), 1), CLFFT_INVALID_BUFFER_SIZE,
      "negative strides reach 8 bytes before element 0, but the input buffer's offset is 4"));
}

TEST_F(Pipelines, BackwardIsTheAdjointAndSwapsTheSides) {
  createReal({{CLFFT_AXIS_LINEAR_CONVOLUTION, 4, 1, 1, 3, 0, 2}});
  EXPECT_EQ(setFilter({1, 10}), CLFFT_SUCCESS);
  EXPECT_EQ(result({1, 2, 3, NAN}), (Floats{1, 12, 23, 30}));
  EXPECT_EQ(result({1, 2, 3, 4}, CLFFT_BACKWARD), (Floats{21, 32, 43, 4}));
}

TEST_F(Pipelines, ASpectrumIsInNaturalOrderAndUnscaled) {
  createReal({{CLFFT_AXIS_CIRCULAR_CONVOLUTION, 4, 1, 1}});
  EXPECT_EQ(setSpectrum({1, 0, 0, -1, -1, 0}), CLFFT_SUCCESS);  // a delay of one sample
  EXPECT_TRUE(refused(setSpectrum({1, 0, 0, 0}), CLFFT_INVALID_BUFFER_SIZE,
                      "spectrum buffer holds 16 bytes, the plan reads 24"));
  EXPECT_EQ(result({1, 2, 3, 4}), (Floats{4, 1, 2, 3}));
}

TEST_F(Pipelines, CallbackDataChangesWithoutABakeAndKeepsTheFilter) {
  createReal({{CLFFT_AXIS_BATCH, 2, 1, 1}, {CLFFT_AXIS_CIRCULAR_CONVOLUTION, 2, 2, 2, 0, 0, 1}});
  clfftSetPlanIndexedCallback(
      plan(), CLFFT_OUTPUT, "f",
      "float f(float y, const ulong* i, __global void* old, const float* s) {\n"
      "  return y + s[0] * i[0] + s[1] * i[1] + s[2];\n}");
  EXPECT_EQ(setFilter({2}), CLFFT_SUCCESS);
  EXPECT_EQ(result({1, 2, 3, 4}), (Floats{2, 4, 6, 8}));
  const size_t builds = shim::tally().sourceBuilds;
  const std::array<double, 2> scalars{10, 100};
  EXPECT_EQ(clfftSetPlanCallbackData(plan(), CLFFT_OUTPUT, nullptr, 2, scalars.data()),
            CLFFT_SUCCESS);
  EXPECT_EQ(result({0, 1, 2, 3, 4}, CLFFT_FORWARD, 1), (Floats{0, 2, 104, 16, 118}));
  EXPECT_EQ(shim::tally().sourceBuilds, builds);
}

constexpr const char* kAddsData =
    "float f(float y, const ulong* i, __global void* data, const float* s) {\n"
    "  return y + (data ? ((__global float*)data)[i[1]] : 100) + s[0];\n}";

TEST_F(Pipelines, ANewCallbackDoesNotGetTheDataOfTheOld) {
  createReal({{CLFFT_AXIS_BATCH, 2, 1, 1}});
  const BufferHandle old = holding({10, 20});
  cl_mem data = old.get();
  clfftSetPlanCallback(plan(), "g", "", 0, POSTCALLBACK, &data, 1);
  clfftSetPlanIndexedCallback(plan(), CLFFT_OUTPUT, "f", kAddsData);
  EXPECT_EQ(result({1, 2}), (Floats{101, 102}));
  const double scalar = 5;
  clfftSetPlanCallbackData(plan(), CLFFT_OUTPUT, data, 1, &scalar);
  clfftSetPlanIndexedCallback(plan(), CLFFT_OUTPUT, "f", kAddsData);
  EXPECT_EQ(result({1, 2}), (Floats{101, 102}));
}

TEST_F(Pipelines, CallbackDataMayStartAnywhereInItsBuffer) {
  createReal({{CLFFT_AXIS_BATCH, 2, 1, 1}});
  clfftSetPlanIndexedCallback(plan(), CLFFT_OUTPUT, "f", kAddsData);
  const BufferHandle data = holding({10, 20, 30});
  const auto setData = [&](cl_mem in, size_t offset) {
    return clfftSetPlanCallbackDataAt(plan(), CLFFT_OUTPUT, in, offset, 0, nullptr);
  };
  EXPECT_EQ(setData(data.get(), 4), CLFFT_SUCCESS);
  EXPECT_EQ(result({1, 2}), (Floats{21, 32}));
  EXPECT_TRUE(refused(setData(nullptr, 4), CLFFT_INVALID_ARG_VALUE, "needs a buffer"));
  EXPECT_EQ(setData(data.get(), 12), CLFFT_SUCCESS);
  EXPECT_TRUE(refused(run(buffer(8).get()), CLFFT_INVALID_BUFFER_SIZE, "its offset is 12"));
}

TEST_F(Pipelines, AnIndexedCallbackMayReadWhatTheOutputHeld) {
  pretend(gpu(16, 256));
  ASSERT_EQ(create({{CLFFT_AXIS_FOURIER, 256, 1, 1}}), CLFFT_SUCCESS);
  clfftSetResultLocation(plan(), CLFFT_OUTOFPLACE);
  clfftSetPlanIndexedCallback(
      plan(), CLFFT_OUTPUT, "add",
      "float2 add(float2 y, const ulong* i, __global void* old, const float* s) {\n"
      "  return y + ((__global float2*)old)[i[0]];\n}");
  Floats impulse(512);
  impulse[0] = impulse[1] = 1;
  const BufferHandle in = holding(impulse);
  const BufferHandle sum = holding(Floats(512, 5));
  std::array buffers{in.get(), sum.get()};
  clfftSetPlanCallbackData(plan(), CLFFT_OUTPUT, sum.get(), 0, nullptr);
  EXPECT_EQ(clfftEnqueueTransformAt(plan(), CLFFT_FORWARD, queue(), 0, nullptr, nullptr,
                                    &buffers.front(), 0, &buffers.back(), 0, nullptr, 0),
            CLFFT_SUCCESS);
  EXPECT_EQ(contents(sum, 512), Floats(512, 6));
}

// One element of each item is stored, but the items' ordinals are 2^31 apart.
TEST_F(Pipelines, IndicesAreRightWhereTheyTakeMoreThan31Bits) {
  const clfftStatus created = create({{CLFFT_AXIS_FOURIER, 2048, 1, 1, 1, 1},
                                      {CLFFT_AXIS_FOURIER, 1024, 1, 1, 1, 1},
                                      {CLFFT_AXIS_FOURIER, 1024, 1, 1, 1, 1},
                                      {CLFFT_AXIS_BATCH, 2, 1, 1}});
  if (sizeof(size_t) < 8) {  // which cannot count the 2^32 points
    EXPECT_TRUE(refused(created, CLFFT_INVALID_ARG_VALUE, "overflow"));
    return;
  }
  ASSERT_EQ(created, CLFFT_SUCCESS);
  clfftSetPlanIndexedCallback(
      plan(), CLFFT_OUTPUT, "f",
      "float2 f(float2 v, const ulong* i, __global void* d, const float* s) {\n"
      "  return v + (float2)(i[0] + i[1] + i[2], i[3]);\n}");
  EXPECT_EQ(result({5, 0, 7, 0}), (Floats{5, 0, 7, 1}));
}

TEST_F(Pipelines, AnIndexedCallbackOfAnotherFormDoesNotBake) {
  ASSERT_EQ(create({{CLFFT_AXIS_FOURIER, 2, 1, 1}}), CLFFT_SUCCESS);
  for (const char* source :
       {"float2 f(float2 v, const uint* i, __global void* d, const float* s) { return v; }",
        "float2 f(float2 v, const ulong* i, __global void* d, const int* s) { return v; }",
        "float f(float2 v, const ulong* i, __global void* d, const float* s) { return v.x; }"}) {
    clfftSetPlanIndexedCallback(plan(), CLFFT_INPUT, "f", source);
    EXPECT_TRUE(refused(bake(), CLFFT_BUILD_PROGRAM_FAILURE,
                        "float2 f(float2, const ulong*, __global void*, const float*)"));
  }
}

TEST_F(Pipelines, MagnitudesNeitherOverflowNorUnderflow) {
  for (const auto& [name, largest] : {std::pair("c2c:1:s:33:form=magnitude", 120),
                                      std::pair("c2c:1:d:33:form=magnitude", 1000)}) {
    const Transform t = caseOf(name).transform;
    const auto sizeOf = [&, top = largest](size_t item) {
      return std::ldexp(1, top * (static_cast<int>(item) - 16) / 16);
    };
    tools::HostData input(t, t.in);
    for (size_t item = 0; item < t.batch; ++item)
      input.setElement(t.in, item, {3 * sizeOf(item), -4 * sizeOf(item)});
    const tools::HostData output = resultOf(session(), Plan(context(), t), t, input);
    for (size_t item = 0; item < t.batch; ++item)
      EXPECT_NEAR(output.scalar(0, item) / (5 * sizeOf(item)), 1, tolerance(t)) << name << item;
  }
}

TEST_F(Pipelines, ASpectrogramIsOnePass) {
  Case test = caseOf("r2c:64:s:9:inweights=1:form=power");
  test.transform.in.distance = 16;
  const Outcome outcome = expectRight(test);
  EXPECT_EQ(std::pair(outcome.passes(), outcome.scratchBytes), std::pair(size_t{1}, size_t{0}));
}

TEST_F(Pipelines, AShortFilterTakesOnePassInEitherDirection) {
  for (const shim::Disguise& device : {gpu(64, 4096), cpu(4, 8192)}) {
    pretend(device);
    for (const char* name :
         {"rlconv:5001:s:filter=13:origin=5", "lcorr:70x50:s:filter=3x4:origin=1x3"}) {
      for (const clfftDirection direction : {CLFFT_FORWARD, CLFFT_BACKWARD}) {
        Case test = caseOf(name);
        test.transform.direction = direction;
        EXPECT_TRUE(contains(expectRight(test).plan, "passes 1, scratch 0 "));
      }
    }
  }
}

TEST_F(Pipelines, TheOppositeSignHoldsBesideCosines) {
  for (const char* name : {"r2cxdst1:8x6:s", "r2cxc2cxdct2:6x4x5:s", "c2rxdct3:8x6:s"}) {
    Case test = caseOf(name);
    test.transform.exponentSign = 1;
    expectRight(test);
  }
}

TEST_F(Pipelines, ABankTransformsItsSignalOnce) {
  pretend(gpu(16, 1024));
  for (const char* name :
       {"convxbatch:1024x6:s:in=0x1:filter=0x6", "rcorrxbatch:2000x6:s:2:in=0x1:filter=0x6"}) {
    const Outcome outcome = expectRight(caseOf(name));
    EXPECT_TRUE(contains(outcome.plan, "steps: product, dft"));
  }
}

TEST_F(Pipelines, SettingsReadBackFromACopyAndSurviveABake) {
  const std::array<size_t, 2> lengths{1, 3};
  clfftPlanHandle original = 0;
  clfftPlanHandle copy = 0;
  cl_command_queue one = queue();
  ASSERT_EQ(clfftCreateDefaultPlan(&original, context(), CLFFT_2D, lengths.data()), CLFFT_SUCCESS);
  const std::array<double, 3> weights{0.1, 0.2, 0.3};
  for (int round = 0; round < 2; ++round) {
    // Bake drops the axis of length 1, unless a setting needs the axes' numbers.
    EXPECT_EQ(clfftBakePlan(original, 1, &one, nullptr, nullptr), CLFFT_SUCCESS);
    EXPECT_EQ(clfftSetPlanWeights(original, CLFFT_OUTPUT, 1, 3, weights.data()), CLFFT_SUCCESS);
  }
  clfftSetPlanAxisStart(original, 1, -1, 2);
  clfftSetPlanResultForm(original, CLFFT_RESULT_POWER);
  ASSERT_EQ(clfftCopyPlan(&copy, context(), original), CLFFT_SUCCESS);

  std::array<cl_long, 2> starts{};
  clfftResultForm form = CLFFT_RESULT_PLAIN;
  std::array<double, 3> held{};
  size_t count = 9;
  clfftGetPlanAxisStart(copy, 1, &starts.front(), &starts.back());
  clfftGetPlanResultForm(copy, &form);
  clfftGetPlanWeights(copy, CLFFT_OUTPUT, 1, 3, held.data(), nullptr);
  clfftGetPlanWeights(copy, CLFFT_INPUT, 1, 0, nullptr, &count);
  EXPECT_EQ(std::tuple(starts[0], starts[1], form, held, count),
            std::tuple(-1, 2, CLFFT_RESULT_POWER, weights, 0));
  EXPECT_TRUE(refused(clfftGetPlanWeights(copy, CLFFT_OUTPUT, 1, 2, held.data(), nullptr),
                      CLFFT_INVALID_VALUE, "3 weights"));
}

TEST_F(Pipelines, BadSettingsAreRefused) {
  constexpr auto kBad = CLFFT_INVALID_ARG_VALUE;
  const std::array<double, 9> many{};
  ASSERT_EQ(create({{CLFFT_AXIS_FOURIER, 4, 1, 1}}), CLFFT_SUCCESS);
  EXPECT_TRUE(
      refused(clfftSetPlanAxisStart(plan(), 1, 0, 0), CLFFT_INVALID_ARG_INDEX, "0 to 0, not 1"));
  EXPECT_TRUE(
      refused(clfftSetPlanWeights(plan(), RawEnum<clfftSide>(2), 0, 0, nullptr), kBad, "side"));
  EXPECT_TRUE(refused(clfftSetPlanWeights(plan(), CLFFT_INPUT, 0, SIZE_MAX, many.data()), kBad,
                      "of length 4"));
  EXPECT_TRUE(refused(setWeights(CLFFT_INPUT, {1, NAN}), kBad, "not a number"));
  EXPECT_TRUE(refused(clfftSetPlanResultForm(plan(), RawEnum<clfftResultForm>(3)), kBad, "form"));
  EXPECT_TRUE(refused(clfftSetPlanCallbackData(plan(), CLFFT_INPUT, nullptr, 0, nullptr),
                      CLFFT_INVALID_OPERATION, "no callback"));
  clfftSetPlanIndexedCallback(plan(), CLFFT_INPUT, "f", "");
  EXPECT_TRUE(refused(clfftSetPlanCallbackData(plan(), CLFFT_INPUT, nullptr, 9, many.data()), kBad,
                      "up to 8"));

  clfftSetPlanResultForm(plan(), CLFFT_RESULT_MAGNITUDE);
  EXPECT_TRUE(refused(bake(), CLFFT_INVALID_PLAN, "cannot be in place"));
  EXPECT_EQ(setWeights(CLFFT_OUTPUT, {1, 2}), CLFFT_SUCCESS);
  EXPECT_TRUE(refused(bake(), kBad, "the 1st transformed axis has 2 output weights for 4"));
  clfftSetPlanAxisStart(plan(), 0, CL_LONG_MIN, 0);
  EXPECT_TRUE(refused(bake(), kBad, "input start of -9223372036854775808"));
  clfftSetPlanAxisStart(plan(), 0, 0, 1);
  clfftSetLayout(plan(), CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED);
  EXPECT_TRUE(refused(bake(), kBad, "cannot wrap around"));

  ASSERT_EQ(create({{CLFFT_AXIS_DCT2, 4, 1, 1}, {CLFFT_AXIS_FOURIER, 4, 4, 4}}), CLFFT_SUCCESS);
  clfftSetLayout(plan(), CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED);
  EXPECT_TRUE(refused(bake(), kBad, "must be a Fourier axis"));
}

TEST_F(Pipelines, FiltersRefuseWhatTheyCannotDo) {
  const clfftAxis line{CLFFT_AXIS_LINEAR_CONVOLUTION, 2, 1, 1, 0, 0, 1};
  const BufferHandle data = buffer(64);
  createReal({line, {CLFFT_AXIS_BATCH, 3, 2, 2, 0, 0, 2}});
  EXPECT_TRUE(refused(bake(), CLFFT_INVALID_ARG_VALUE, "length 3 has a filterLength of 2"));
  createReal({line, {CLFFT_AXIS_BATCH, 3, 2, 2, 1, 0, 3}});
  EXPECT_TRUE(refused(setFilter({1, 2}), CLFFT_INVALID_BUFFER_SIZE, "with the lengths (1, 3)"));
  EXPECT_TRUE(refused(setSpectrum(Floats(12)), CLFFT_INVALID_OPERATION, "circular axes"));
  EXPECT_EQ(setFilter({1, 2, 3}), CLFFT_SUCCESS);
  EXPECT_TRUE(refused(run(data.get(), 0, CLFFT_BACKWARD), CLFFT_NOTIMPLEMENTED, "add them up"));
  createReal({line});
  clfftSetPlanResultForm(plan(), CLFFT_RESULT_POWER);
  EXPECT_EQ(setFilter({1}), CLFFT_SUCCESS);
  EXPECT_TRUE(refused(run(data.get(), 0, CLFFT_BACKWARD), CLFFT_NOTIMPLEMENTED, "no adjoint"));
}

}  // namespace
}  // namespace clfft::test
