// Bad calls get a status and a message that names the cause, and queue nothing.
#include <thread>

#include "device/fixture.hpp"
#include "support/raw_enum.hpp"

namespace clfft::test {
namespace {

class Validation : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    launches_ = shim::tally().launches;
  }

  void TearDown() override {
    EXPECT_EQ(shim::tally().launches, launches_);
    DeviceTest::TearDown();
  }

  clfftStatus bake(const Transform& transform) {
    cl_command_queue one = queue();
    const Plan plan(context(), transform);
    return clfftBakePlan(plan.get(), 1, &one, nullptr, nullptr);
  }

  clfftStatus run(const Plan& plan, cl_mem input, cl_mem output) {
    cl_command_queue one = queue();
    std::array outputs{output, output};
    return clfftEnqueueTransform(plan.get(), CLFFT_FORWARD, 1, &one, 0, nullptr, nullptr, &input,
                                 outputs.data(), nullptr);
  }

 private:
  size_t launches_ = 0;
};

TEST_F(Validation, Creation) {
  clfftPlanHandle plan = 0;
  constexpr size_t kHalfTheBits = size_t{1} << (4 * sizeof(size_t));
  const std::array<size_t, 3> lengths{kHalfTheBits, kHalfTheBits, 0};
  const auto create = [&](cl_context in, int dim, const size_t* list) {
    return clfftCreateDefaultPlan(&plan, in, RawEnum<clfftDim>(dim), list);
  };
  EXPECT_TRUE(
      refused(create(nullptr, 1, lengths.data()), CLFFT_INVALID_CONTEXT, "context is null"));
  EXPECT_TRUE(refused(create(context(), 1, nullptr), CLFFT_INVALID_HOST_PTR, "lengths"));
  EXPECT_TRUE(refused(create(context(), 0, lengths.data()), CLFFT_NOTIMPLEMENTED, "not 0"));
  EXPECT_TRUE(refused(create(context(), 4, lengths.data()), CLFFT_NOTIMPLEMENTED, "not 4"));
  EXPECT_TRUE(
      refused(create(context(), 1, &lengths.back()), CLFFT_INVALID_ARG_VALUE, "include a 0"));
  EXPECT_TRUE(refused(create(context(), 2, lengths.data()), CLFFT_INVALID_ARG_VALUE, "overflow"));
  EXPECT_EQ(plan, 0);
  EXPECT_TRUE(refused(clfftDestroyPlan(&plan), CLFFT_INVALID_PLAN, "handle 0"));
}

TEST_F(Validation, NullPointers) {
  const Plan owned = planFor("c2c:16:s");
  owned.bake(queue());
  const clfftPlanHandle plan = owned.get();
  size_t number = 16;
  cl_uint version = 0;
  for (const clfftStatus status : {clfftInitSetupData(nullptr),
                                   clfftGetVersion(&version, &version, nullptr),
                                   clfftCreateDefaultPlan(nullptr, context(), CLFFT_1D, &number),
                                   clfftCopyPlan(nullptr, context(), plan),
                                   clfftDestroyPlan(nullptr),
                                   clfftGetPlanContext(plan, nullptr),
                                   clfftGetPlanPrecision(plan, nullptr),
                                   clfftGetPlanScale(plan, CLFFT_FORWARD, nullptr),
                                   clfftGetPlanBatchSize(plan, nullptr),
                                   clfftGetPlanDim(plan, nullptr, nullptr),
                                   clfftGetPlanLength(plan, CLFFT_1D, nullptr),
                                   clfftSetPlanLength(plan, CLFFT_1D, nullptr),
                                   clfftGetPlanInStride(plan, CLFFT_1D, nullptr),
                                   clfftSetPlanInStride(plan, CLFFT_1D, nullptr),
                                   clfftGetPlanOutStride(plan, CLFFT_1D, nullptr),
                                   clfftSetPlanOutStride(plan, CLFFT_1D, nullptr),
                                   clfftGetPlanDistance(plan, &number, nullptr),
                                   clfftGetLayout(plan, nullptr, nullptr),
                                   clfftGetResultLocation(plan, nullptr),
                                   clfftGetPlanTransposeResult(plan, nullptr),
                                   clfftGetTmpBufSize(plan, nullptr),
                                   clfftBakePlan(plan, 1, nullptr, nullptr, nullptr)}) {
    EXPECT_EQ(status, CLFFT_INVALID_HOST_PTR);
  }
}

TEST_F(Validation, Enumerators) {
  const Plan owned = planFor("c2c:16:s");
  const clfftPlanHandle plan = owned.get();
  for (const int value : {0, 6, -2, 1 << 30}) {
    for (const clfftStatus status :
         {clfftSetPlanPrecision(plan, RawEnum<clfftPrecision>(value)),
          clfftSetPlanScale(plan, RawEnum<clfftDirection>(value), 1),
          clfftSetLayout(plan, CLFFT_REAL, RawEnum<clfftLayout>(value)),
          clfftSetResultLocation(plan, RawEnum<clfftResultLocation>(value)),
          clfftSetPlanTransposeResult(plan, RawEnum<clfftResultTransposed>(value))}) {
      EXPECT_TRUE(
          refused(status, CLFFT_INVALID_ARG_VALUE, std::to_string(value) + " is not a valid"));
    }
  }
  EXPECT_TRUE(refused(clfftSetLayout(plan, CLFFT_REAL, CLFFT_COMPLEX_PLANAR), CLFFT_NOTIMPLEMENTED,
                      "do not pair"));
  EXPECT_TRUE(refused(clfftSetPlanBatchSize(plan, 0), CLFFT_INVALID_ARG_VALUE, "batch size is 0"));
  EXPECT_STREQ(clfftGetStatusText(CLFFT_DEVICE_MISMATCH), "CLFFT_DEVICE_MISMATCH");
  EXPECT_STREQ(clfftGetStatusText(CLFFT_ENDSTATUS), "unknown status");
}

TEST_F(Validation, CallbackArguments) {
  const Plan plan = planFor("c2c:16:s");
  const auto set = [&](const char* name, int type, int buffers) {
    return clfftSetPlanCallback(plan.get(), name, "", 0, RawEnum<clfftCallbackType>(type), nullptr,
                                buffers);
  };
  EXPECT_TRUE(refused(set("f", 0, 2), CLFFT_NOTIMPLEMENTED, "one buffer"));
  EXPECT_TRUE(refused(set("f", 0, -1), CLFFT_INVALID_ARG_VALUE, "negative"));
  EXPECT_TRUE(refused(set("f", 2, 0), CLFFT_INVALID_ARG_VALUE, "callback type"));
  EXPECT_TRUE(refused(set(nullptr, 0, 0), CLFFT_INVALID_ARG_VALUE, "null"));
}

TEST_F(Validation, SettingsThatContradictEachOther) {
  const Transform valid = caseOf("c2c:8x2:s:2", true).transform;
  Transform t = valid;
  t.out.strides[1] = 9;
  EXPECT_TRUE(refused(bake(t), CLFFT_INVALID_PLAN, "(1, 8) and (1, 9)"));
  (t = valid).out.distance = 17;
  EXPECT_TRUE(refused(bake(t), CLFFT_INVALID_PLAN, "equal distances"));
  (t = valid).out.layout = CLFFT_COMPLEX_PLANAR;
  EXPECT_TRUE(refused(bake(t), CLFFT_INVALID_ARG_VALUE, "interleaved and planar"));
  (t = caseOf("r2c:8:s", true).transform).out.layout = CLFFT_HERMITIAN_PLANAR;
  EXPECT_TRUE(refused(bake(t), CLFFT_INVALID_PLAN, "planar layout"));
  for (const char* name : {"c2c:8:s", "r2c:8x8:s"}) {
    (t = caseOf(name).transform).transposed = true;
    EXPECT_TRUE(refused(bake(t), CLFFT_TRANSPOSED_NOTIMPLEMENTED, "complex 2D and 3D"));
  }
}

TEST_F(Validation, AbsurdSizesAreRefusedBeforeAnyAllocation) {
  const shim::Tally before = shim::tally();
  constexpr bool kIs64Bit = sizeof(size_t) == 8;
  Transform t = caseOf(kIs64Bit ? "c2c:576460752303423433:s" : "c2c:2147483629:s").transform;
  EXPECT_TRUE(refused(bake(t), CLFFT_INVALID_BUFFER_SIZE, "the device has"));
  t.in.strides = t.out.strides = {0};
  EXPECT_TRUE(refused(bake(t), CLFFT_INVALID_BUFFER_SIZE, "the device has"));
  (t = caseOf("c2c:16:s").transform).batch = SIZE_MAX;
  EXPECT_TRUE(refused(bake(t), CLFFT_INVALID_BUFFER_SIZE, kIs64Bit ? "more than" : "takes"));
  (t = caseOf("c2c:16:s").transform).in.strides = {SIZE_MAX / 2};
  EXPECT_TRUE(refused(bake(t), CLFFT_INVALID_BUFFER_SIZE, "input"));
  EXPECT_EQ(shim::tally().bufferBytes, before.bufferBytes);
  EXPECT_EQ(shim::tally().sourceBuilds, before.sourceBuilds);
}

TEST_F(Validation, EnqueueArguments) {
  const Plan plan = planFor("c2c:16:s");
  const BufferHandle owned = buffer(128);
  cl_mem data = owned.get();
  cl_command_queue one = queue();
  cl_command_queue none = nullptr;
  const auto call = [&](int direction, cl_uint count, cl_command_queue* queues, cl_uint waits,
                        cl_mem* in, cl_mem* out) {
    return clfftEnqueueTransform(plan.get(), RawEnum<clfftDirection>(direction), count, queues,
                                 waits, nullptr, nullptr, in, out, nullptr);
  };
  size_t bytes = 0;
  EXPECT_TRUE(
      refused(clfftGetTmpBufSize(plan.get(), &bytes), CLFFT_INVALID_OPERATION, "not baked"));
  EXPECT_TRUE(
      refused(clfftBakePlan(0, 2, &one, nullptr, nullptr), CLFFT_NOTIMPLEMENTED, "one queue"));
  EXPECT_TRUE(refused(call(1, 2, &one, 0, &data, &data), CLFFT_NOTIMPLEMENTED, "one queue"));
  EXPECT_TRUE(refused(call(1, 1, &none, 0, &data, &data), CLFFT_INVALID_COMMAND_QUEUE, "null"));
  EXPECT_TRUE(refused(call(0, 1, &one, 0, &data, &data), CLFFT_INVALID_ARG_VALUE, "direction"));
  EXPECT_TRUE(
      refused(call(1, 1, &one, 1, &data, &data), CLFFT_INVALID_EVENT_WAIT_LIST, "wait list"));
  EXPECT_TRUE(refused(call(1, 1, &one, 0, nullptr, &data), CLFFT_INVALID_HOST_PTR, "input"));
  EXPECT_TRUE(refused(call(1, 1, &one, 0, &data, nullptr), CLFFT_INVALID_HOST_PTR, "output"));
  const Session other(session().device());
  one = other.queue();
  EXPECT_TRUE(refused(call(1, 1, &one, 0, &data, &data), CLFFT_INVALID_CONTEXT, "queue"));
}

TEST_F(Validation, ASmallBufferIsToldWhatThePlanExpects) {
  const BufferHandle small = buffer(16);
  EXPECT_TRUE(
      refused(run(planFor("c2r:8x4:d:3"), small.get(), small.get()), CLFFT_INVALID_BUFFER_SIZE,
              "960: complex doubles with the lengths (5, 4, 3) and the strides (1, 5, 20)"));
  EXPECT_TRUE(refused(run(planFor("r2c:4:s", true), small.get(), nullptr),
                      CLFFT_INVALID_BUFFER_SIZE,
                      "in-place buffer holds 16 bytes, the plan writes 24: complex floats"));
}

TEST_F(Validation, Buffers) {
  const Plan plan = planFor("c2c:1024:s");
  const BufferHandle small = buffer(4096);
  const BufferHandle whole = buffer(8192);
  const Session other(session().device());
  const BufferHandle foreign = createBuffer(other.context(), 8192);
  EXPECT_TRUE(refused(run(plan, small.get(), whole.get()), CLFFT_INVALID_BUFFER_SIZE,
                      "input buffer holds 4096 bytes, the plan reads 8192"));
  EXPECT_TRUE(refused(run(plan, whole.get(), small.get()), CLFFT_INVALID_BUFFER_SIZE,
                      "output buffer holds 4096"));
  EXPECT_TRUE(
      refused(run(plan, foreign.get(), whole.get()), CLFFT_INVALID_CONTEXT, "another context"));
  EXPECT_TRUE(
      refused(run(plan, whole.get(), nullptr), CLFFT_INVALID_MEM_OBJECT, "output buffer is null"));
  clfftSetLayout(plan.get(), CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_PLANAR);
  EXPECT_TRUE(refused(run(plan, whole.get(), small.get()), CLFFT_INVALID_MEM_OBJECT,
                      "planes are one buffer"));
}

TEST_F(Validation, ResultsThatWouldShareAnAddress) {
  Transform t = caseOf("c2c:16:s:2").transform;
  const BufferHandle data = buffer(256);
  for (const size_t distance : {0, 15}) {
    t.out.distance = distance;
    EXPECT_TRUE(refused(run(Plan(context(), t), data.get(), data.get()), CLFFT_INVALID_PLAN,
                        "two results"));
  }
  // Here no two axes collide by themselves.
  const BufferHandle large = buffer(8192);
  (t = caseOf("c2c:16x16:s:2").transform).out.strides = {1, 17};
  Transform cube = caseOf("c2c:2x2x2:s").transform;
  cube.out.strides = {2, 3, 5};
  for (const Transform& each : {t, cube}) {
    EXPECT_TRUE(refused(run(Plan(context(), each), large.get(), large.get()), CLFFT_INVALID_PLAN,
                        "two results"));
  }
}

TEST_F(Validation, EachThreadHasItsOwnMessage) {
  clfftSetPlanBatchSize(0, 1);
  std::thread([] {
    EXPECT_STREQ(clfftGetLastErrorMessage(), "");
    clfftInitSetupData(nullptr);
  }).join();
  EXPECT_TRUE(contains(clfftGetLastErrorMessage(), "handle 0"));
}

}  // namespace
}  // namespace clfft::test
