// What clFFT.ext.h adds to the transforms themselves. Random cases are in accuracy_test.cpp.
#include "device/extension_fixture.hpp"
#include "support/raw_enum.hpp"

namespace clfft::test {
namespace {

TEST_F(Extensions, FiltersFollowTheirDefinitions) {
  const Floats taps{1, 10, 100};
  EXPECT_EQ(filtered({CLFFT_AXIS_CIRCULAR_CONVOLUTION, 4}, taps, {1, 2, 3, 4}),
            (Floats{341, 412, 123, 234}));
  EXPECT_EQ(filtered({CLFFT_AXIS_CIRCULAR_CORRELATION, 4}, taps, {1, 2, 3, 4}),
            (Floats{321, 432, 143, 214}));
  EXPECT_EQ(filtered({.kind = CLFFT_AXIS_LINEAR_CONVOLUTION, .length = 5, .inLength = 3}, taps,
                     {1, 2, 3, NAN, NAN}),
            (Floats{1, 12, 123, 230, 300}));
  EXPECT_EQ(
      filtered(
          {.kind = CLFFT_AXIS_LINEAR_CORRELATION, .length = 4, .outLength = 3, .filterOrigin = 1},
          taps, {1, 2, 3, 4}),
      (Floats{210, 321, 432, 4}));
}

TEST_F(Extensions, ANewFilterNeedsNoBuildAndSparesQueuedRuns) {
  filtered({CLFFT_AXIS_CIRCULAR_CONVOLUTION, 4}, {0, 1}, {0, 0, 0, 0});
  const size_t builds = shim::tally().sourceBuilds;
  const BufferHandle data = holding({1, 2, 3, 4});
  EXPECT_EQ(run(data.get()), CLFFT_SUCCESS);
  EXPECT_EQ(setFilter({NAN, 2, 0}, 1), CLFFT_SUCCESS);
  EXPECT_EQ(run(data.get()), CLFFT_SUCCESS);
  EXPECT_EQ(contents(data, 4), (Floats{8, 2, 4, 6}));
  EXPECT_EQ(shim::tally().sourceBuilds, builds);

  EXPECT_TRUE(refused(setFilter({1, 2}, 1), CLFFT_INVALID_BUFFER_SIZE,
                      "filter buffer holds 8 bytes, the plan reads 8 after an offset of 4: real "
                      "floats with the lengths (2)"));
  EXPECT_EQ(run(data.get()), CLFFT_SUCCESS);
  EXPECT_EQ(contents(data, 4), (Floats{16, 4, 8, 12}));
  clfftSetPlanScale(plan(), CLFFT_FORWARD, 0.5);
  EXPECT_EQ(run(data.get()), CLFFT_SUCCESS);
  EXPECT_EQ(contents(data, 4), (Floats{16, 4, 8, 12}));
  EXPECT_EQ(shim::tally().sourceBuilds, builds);
  clfftSetPlanBatchSize(plan(), 1);
  EXPECT_EQ(run(data.get()), CLFFT_SUCCESS);
  EXPECT_EQ(contents(data, 4), (Floats{16, 4, 8, 12}));
  clfftSetPlanPrecision(plan(), CLFFT_SINGLE);
  EXPECT_TRUE(refused(run(data.get()), CLFFT_INVALID_OPERATION, "clfftEnqueueFilter"));
}

TEST_F(Extensions, ARunOnAnotherQueueWaitsForTheFilter) {
  filtered({CLFFT_AXIS_CIRCULAR_CONVOLUTION, 4}, {0, 1}, {0, 0, 0, 0});
  const BufferHandle taps = holding({0, 0});
  const BufferHandle data = holding({1, 2, 3, 4});
  const QueueHandle other = createQueue(context(), session().device());
  const EventHandle gate = EventHandle::create("clCreateUserEvent", clCreateUserEvent, context());
  cl_event wait = gate.get();
  const Floats late{3, 0};
  clEnqueueWriteBuffer(other.get(), taps.get(), CL_FALSE, 0, 8, late.data(), 1, &wait, nullptr);
  EXPECT_EQ(clfftEnqueueFilter(plan(), other.get(), 0, nullptr, nullptr, taps.get(), 0),
            CLFFT_SUCCESS);
  EXPECT_EQ(run(data.get()), CLFFT_SUCCESS);
  clFlush(queue());
  clSetUserEventStatus(wait, CL_COMPLETE);
  EXPECT_EQ(contents(data, 4), (Floats{3, 6, 9, 12}));
}

TEST_F(Extensions, AnyOffsetRunsTheSameKernels) {
  for (const shim::Disguise& device : {gpu(64, 4096), shim::Disguise{}}) {
    pretend(device);
    expectRight(caseOf("r2c:64:s:9", true));
    const size_t builds = shim::tally().sourceBuilds;
    for (const size_t start : {1, 2, 7}) {
      Case test = caseOf("r2c:64:s:9", true);
      test.transform.in.start = test.transform.out.start = start;
      expectRight(test);
    }
    EXPECT_EQ(shim::tally().sourceBuilds, builds);
  }
}

TEST_F(Extensions, InputOutputAndScratchMayShareABuffer) {
  pretend(gpu(16, 1024));
  ASSERT_EQ(create({{CLFFT_AXIS_DCT2, 1200, 1, 1}}), CLFFT_SUCCESS);
  clfftSetResultLocation(plan(), CLFFT_OUTOFPLACE);
  const BufferHandle owned = holding(Floats(5000, 1));
  cl_mem all = owned.get();
  const auto runWithScratchAt = [&](size_t offset) {
    return clfftEnqueueTransformAt(plan(), CLFFT_FORWARD, queue(), 0, nullptr, nullptr, &all, 1201,
                                   &all, 1, all, offset);
  };
  Floats expected(2401, 1);
  std::fill_n(expected.begin() + 1, 1200, 0);
  expected[1] = 2400;
  const Floats ones(1201, 1);
  // At 1200 the scratch would overlap the input, and at 2400 it is too short. The plan has its own.
  for (const size_t offset : {1200, 2400, 1201}) {
    SCOPED_TRACE(offset);
    session().write(all, std::as_bytes(std::span(ones)));
    EXPECT_EQ(runWithScratchAt(offset), CLFFT_SUCCESS);
    EXPECT_EQ(contents(owned, 2401), expected);
  }
}

TEST_F(Extensions, EightTransformedAndEightBatchAxes) {
  std::string kinds = "c2c";
  std::string lengths = "3";
  for (int axis = 1; axis < 16; ++axis) {
    kinds += axis % 2 == 0 ? "xc2c" : "xbatch";
    lengths += "x2";
  }
  Case test = caseOf(kinds + ":" + lengths + ":d");
  test.transform.direction = CLFFT_BACKWARD;
  expectRight(test);
}

TEST_F(Extensions, ARowIsFilteredInOnePass) {
  for (const char* name : {"conv:256:s:9", "rlcorr:500:d:9:filter=31:origin=15"}) {
    const Outcome outcome = expectRight(caseOf(name));
    EXPECT_EQ(outcome.passes(), 1);
    EXPECT_EQ(outcome.scratchBytes, 0);
  }
}

TEST_F(Extensions, SettingsReadBack) {
  ASSERT_EQ(create({{CLFFT_AXIS_BATCH, 5, 1, 1},
                    {CLFFT_AXIS_FOURIER, 3, 5, 5, 2},
                    {CLFFT_AXIS_BATCH, 7, 15, 15}}),
            CLFFT_SUCCESS);
  clfftSetPlanBatchSize(plan(), 4);
  clfftSetPlanScaleDouble(plan(), CLFFT_FORWARD, 0.1);
  clfftSetPlanStorage(plan(), CLFFT_STORAGE_HALF, CLFFT_STORAGE_FULL);
  clfftPlanHandle copy = 0;
  ASSERT_EQ(clfftCopyPlan(&copy, context(), plan()), CLFFT_SUCCESS);

  std::array<clfftAxis, 3> axes{};
  size_t count = 0;
  EXPECT_TRUE(
      refused(clfftGetPlanAxes(copy, 2, axes.data(), &count), CLFFT_INVALID_VALUE, "3 axes"));
  EXPECT_EQ(clfftGetPlanAxes(copy, 3, axes.data(), &count), CLFFT_SUCCESS);
  EXPECT_EQ(std::tuple(count, axes[0].inLength, axes[1].length, axes[2].outStride),
            std::tuple(3, 2, 4, 15));
  std::array<double, 2> scales{};
  clfftGetPlanScaleDouble(copy, CLFFT_FORWARD, &scales.front());
  clfftGetPlanScaleDouble(copy, CLFFT_BACKWARD, &scales.back());
  EXPECT_EQ(scales, (std::array{0.1, 1.0 / 3}));
  std::array<clfftStorage, 2> storage{};
  clfftGetPlanStorage(copy, &storage.front(), &storage.back());
  EXPECT_EQ(storage, (std::array{CLFFT_STORAGE_HALF, CLFFT_STORAGE_FULL}));
}

TEST_F(Extensions, ADoubleScaleIsNotRounded) {
  const Case test = caseOf("c2c:1:d");
  const Plan unit(context(), test.transform);
  clfftSetPlanScaleDouble(unit.get(), CLFFT_FORWARD, 0.1);
  const tools::HostData input = randomInput(test.transform, 1);
  EXPECT_EQ(resultOf(session(), unit, test.transform, input).scalar(0, 0),
            0.1 * input.scalar(0, 0));
}

TEST_F(Extensions, FastLengths) {
  for (const auto& [least, expected] : {std::pair<size_t, size_t>{0, 1},
                                        {11, 12},
                                        {1009, 1024},
                                        {1025, 1029},
                                        {1920, 1920},
                                        {65537, 65610}}) {
    size_t length = 0;
    EXPECT_EQ(clfftGetFastLength(least, &length), CLFFT_SUCCESS);
    EXPECT_EQ(length, expected);
  }
  size_t length = 0;
  EXPECT_TRUE(refused(clfftGetFastLength(SIZE_MAX, &length), CLFFT_INVALID_ARG_VALUE, "as long"));
  EXPECT_TRUE(refused(clfftGetFastLength(1, nullptr), CLFFT_INVALID_HOST_PTR, "length"));
}

TEST_F(Extensions, BadAxesAreRefusedAtCreation) {
  const clfftAxis good{CLFFT_AXIS_FOURIER, 4, 1, 1};
  clfftAxis unknown = good;
  std::memset(&unknown.kind, 1, sizeof unknown.kind);
  constexpr auto kBad = CLFFT_INVALID_ARG_VALUE;
  EXPECT_TRUE(refused(create(std::vector(33, good)), kBad, "not 33"));
  EXPECT_TRUE(refused(create(std::vector(31, good)), kBad, "overflow"));
  EXPECT_TRUE(refused(create({good, unknown}), kBad, "the 2nd axis has the kind"));
  EXPECT_TRUE(refused(create({good, {CLFFT_AXIS_BATCH}}), kBad, "include a 0"));
  EXPECT_TRUE(refused(create({{CLFFT_AXIS_BATCH, 4, 1, 1, 2}}), kBad, "neither padded"));
  EXPECT_TRUE(refused(create({{.length = 4, .filterLength = 2}}), kBad, "no convolution"));
  EXPECT_TRUE(refused(create({good, {CLFFT_AXIS_LINEAR_CONVOLUTION, 4}}), CLFFT_NOTIMPLEMENTED,
                      "the 2nd axis"));
  EXPECT_TRUE(
      refused(create({{CLFFT_AXIS_LINEAR_CONVOLUTION, 4}, {CLFFT_AXIS_LINEAR_CORRELATION, 4}}),
              CLFFT_NOTIMPLEMENTED, "the 2nd axis"));
  EXPECT_EQ(plan(), 0);
}

TEST_F(Extensions, BadAxesAreRefusedAtBake) {
  const auto baking = [&](const clfftAxis& axis) {
    EXPECT_EQ(create({axis}), CLFFT_SUCCESS);
    return bake();
  };
  constexpr auto kBad = CLFFT_INVALID_ARG_VALUE;
  EXPECT_TRUE(refused(baking({CLFFT_AXIS_DCT1, 1}), kBad, "DCT-I"));
  EXPECT_TRUE(refused(baking({CLFFT_AXIS_FOURIER, 4, 1, 1, 5}), kBad, "inLength of 5"));
  EXPECT_TRUE(
      refused(baking({CLFFT_AXIS_CIRCULAR_CONVOLUTION, 4, 1, 1, 0, 0, 5}), kBad, "not exceed 4"));
  EXPECT_TRUE(
      refused(baking({CLFFT_AXIS_LINEAR_CONVOLUTION, 4, 1, 1, 0, 0, 2, 2}), kBad, "origin of 2"));
  if (sizeof(size_t) < 8) return;  // address_space_test.cpp has the sizes of a 32-bit process
  constexpr size_t kHuge = (SIZE_MAX >> 14) + 1;
  EXPECT_TRUE(refused(baking({CLFFT_AXIS_FOURIER, kHuge, 1, 1, 2, 2}), CLFFT_INVALID_BUFFER_SIZE,
                      "padded"));
  EXPECT_TRUE(refused(baking({CLFFT_AXIS_LINEAR_CONVOLUTION, 4, 1, 1, 0, 0, kHuge}),
                      CLFFT_INVALID_BUFFER_SIZE, "filter"));
}

TEST_F(Extensions, UnsupportedCombinationsSaySo) {
  const BufferHandle data = buffer(256);
  ASSERT_EQ(create({{CLFFT_AXIS_DST2, 4, 1, 1}, {CLFFT_AXIS_DCT4, 4, 4, 4}}), CLFFT_SUCCESS);
  EXPECT_TRUE(refused(clfftSetLayout(plan(), CLFFT_REAL, CLFFT_HERMITIAN_PLANAR),
                      CLFFT_NOTIMPLEMENTED, "two real"));
  EXPECT_TRUE(refused(run(data.get(), 0, CLFFT_BACKWARD), CLFFT_NOTIMPLEMENTED, "backward"));
  EXPECT_TRUE(refused(run(data.get(), SIZE_MAX), CLFFT_INVALID_BUFFER_SIZE, "offset"));
  EXPECT_TRUE(refused(setFilter({1}), CLFFT_INVALID_OPERATION, "takes no filter"));
  clfftSetPlanTransposeResult(plan(), CLFFT_TRANSPOSED);
  EXPECT_TRUE(refused(bake(), CLFFT_TRANSPOSED_NOTIMPLEMENTED, "output strides"));

  ASSERT_EQ(create(std::vector<clfftAxis>(4, {CLFFT_AXIS_FOURIER, 1})), CLFFT_SUCCESS);
  clfftDim dim = CLFFT_1D;
  cl_uint count = 0;
  EXPECT_TRUE(
      refused(clfftGetPlanDim(plan(), &dim, &count), CLFFT_INVALID_OPERATION, "clfftGetPlanAxes"));
  EXPECT_TRUE(refused(clfftSetPlanStorage(plan(), RawEnum<clfftStorage>(8), CLFFT_STORAGE_FULL),
                      CLFFT_INVALID_ARG_VALUE, "storage"));
  clfftSetPlanStorage(plan(), CLFFT_STORAGE_HALF, CLFFT_STORAGE_FULL);
  EXPECT_TRUE(refused(bake(), CLFFT_INVALID_PLAN, "same storage"));
  clfftSetPlanCallback(plan(), "f", "", 0, PRECALLBACK, nullptr, 0);
  EXPECT_TRUE(refused(bake(), CLFFT_NOTIMPLEMENTED, "vload_half"));
  clfftSetPlanPrecision(plan(), CLFFT_DOUBLE);
  EXPECT_TRUE(refused(bake(), CLFFT_NOTIMPLEMENTED, "single-precision"));
}

TEST_F(Extensions, EachIntegerTypeKeepsItsValues) {
  const auto expectKept = [&]<class T>(clfftStorage storage, T /*type*/) {
    std::array values{T{}, std::numeric_limits<T>::min(), std::numeric_limits<T>::max(), T{3}};
    ASSERT_EQ(create({{CLFFT_AXIS_FOURIER, 1, 1, 1}, {CLFFT_AXIS_BATCH, 2, 1, 1}}), CLFFT_SUCCESS);
    clfftSetResultLocation(plan(), CLFFT_OUTOFPLACE);
    ASSERT_EQ(clfftSetPlanStorage(plan(), storage, CLFFT_STORAGE_FULL), CLFFT_SUCCESS);
    const BufferHandle input = createBuffer(context(), sizeof values, values.data());
    const BufferHandle output = holding(Floats(4));
    std::array buffers{input.get(), output.get()};
    ASSERT_EQ(clfftEnqueueTransformAt(plan(), CLFFT_FORWARD, queue(), 0, nullptr, nullptr,
                                      &buffers.front(), 0, &buffers.back(), 0, nullptr, 0),
              CLFFT_SUCCESS);
    EXPECT_EQ(contents(output, 4),
              (Floats{0, static_cast<float>(values[1]), static_cast<float>(values[2]), 3}))
        << storage;
  };
  expectKept(CLFFT_STORAGE_INT8, cl_char{});
  expectKept(CLFFT_STORAGE_UINT8, cl_uchar{});
  expectKept(CLFFT_STORAGE_INT16, cl_short{});
  expectKept(CLFFT_STORAGE_UINT16, cl_ushort{});
  expectKept(CLFFT_STORAGE_INT32, cl_int{});
  expectKept(CLFFT_STORAGE_UINT32, cl_uint{});
}

TEST_F(Extensions, IntegersAreOnlyForTheInputOutOfPlace) {
  ASSERT_EQ(create({{CLFFT_AXIS_CIRCULAR_CONVOLUTION, 2, 1, 1}}), CLFFT_SUCCESS);
  clfftSetPlanStorage(plan(), CLFFT_STORAGE_INT16, CLFFT_STORAGE_INT16);
  EXPECT_TRUE(refused(bake(), CLFFT_NOTIMPLEMENTED, "the output has int16 storage"));
  clfftSetPlanStorage(plan(), CLFFT_STORAGE_INT16, CLFFT_STORAGE_FULL);
  EXPECT_TRUE(refused(bake(), CLFFT_INVALID_PLAN, "same storage"));

  clfftSetResultLocation(plan(), CLFFT_OUTOFPLACE);
  ASSERT_EQ(setFilter(Floats(4)), CLFFT_SUCCESS);
  const std::array data{holding(Floats(4)), holding(Floats(4))};
  std::array buffers{data[0].get(), data[1].get()};
  EXPECT_TRUE(refused(clfftEnqueueTransformAt(plan(), CLFFT_BACKWARD, queue(), 0, nullptr, nullptr,
                                              &buffers.front(), 0, &buffers.back(), 0, nullptr, 0),
                      CLFFT_NOTIMPLEMENTED, "integers has no adjoint"));
  clfftSetPlanCallback(plan(), "f", "", 0, PRECALLBACK, nullptr, 0);
  EXPECT_TRUE(refused(bake(), CLFFT_NOTIMPLEMENTED, "read the integers in the callback"));
}

}  // namespace
}  // namespace clfft::test
