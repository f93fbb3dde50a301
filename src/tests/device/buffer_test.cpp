// Whatever buffers the caller brings: overlapping ones, access flags, and scratch that will not do.
// Under Oclgrind, a kernel that breaks an access flag is reported.
#include <cstring>

#include "device/fixture.hpp"

namespace clfft::test {
namespace {

/// On a small device, so that small cases take several passes.
class CallersBuffers : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    shim::disguise(gpu(64, 4096));
  }

  static BufferHandle part(const BufferHandle& parent, size_t start, size_t bytes,
                           cl_mem_flags access = 0) {
    const cl_buffer_region region{start, bytes};
    return BufferHandle::create("clCreateSubBuffer", clCreateSubBuffer, parent.get(), access,
                                cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region);
  }

  /// Compares the first item in a buffer with the result of a run in ordinary buffers.
  void expectUsualResult(const Plan& plan, const Transform& t, const tools::HostData& input,
                         cl_mem output) {
    tools::HostData actual(t, t.out);
    session().read(output, actual.bytes(0));
    tools::ErrorMeter meter;
    meter.add(actual.signal(t, t.out, 0), resultOf(session(), plan, t, input).signal(t, t.out, 0),
              1);
    EXPECT_LE(meter.relativeError(), tolerance(t));
  }
};

// Apart, the axes are taken in another order than in one buffer.
TEST_F(CallersBuffers, AFilterStaysValidOnEveryRoute) {
  for (const shim::Disguise& device : {shim::Disguise{}, gpu(256, 32768)}) {
    pretend(device);
    Case test = caseOf("conv:71x67:s:4");
    test.transform.out.strides = {67, 1};
    test.oneBuffer = true;
    expectRight(test);
  }
  Case test = caseOf("conv:67x5:s:2");
  test.outputAccess = CL_MEM_WRITE_ONLY;
  expectRight(test);
}

TEST_F(CallersBuffers, AnyScratchWillDo) {
  Case test = caseOf("c2r:65x64:s");
  for (const Scratch scratch :
       {Scratch::Short, Scratch::ReadOnly, Scratch::WriteOnly, Scratch::TheInput}) {
    test.scratch = scratch;
    EXPECT_GT(expectRight(test).scratchBytes, 16896);
  }

  const Transform& t = test.transform;
  const Plan plan(context(), t);
  const Session other(session().device());
  GuardedBuffers input(session(), randomInput(t, 1));
  for (const BufferHandle& scratch :
       {buffer(16896), buffer(1), createBuffer(other.context(), 1 << 20)}) {
    GuardedBuffers output(session(), {t, t.out});
    plan.enqueue(queue(), input.get(), output.get(), nullptr, scratch.get());
    expectUsualResult(plan, t, input.initial(), *output.get());
  }
}

TEST_F(CallersBuffers, AWriteOnlyOutputCostsNoPassAndIsNeverRead) {
  for (const char* name : {"c2c:8192:s", "r2c:128x32:s", "dct2:64x40:s", "conv:64x32:s"}) {
    Case test = caseOf(name);
    const auto launchesAndBytes = [&] {
      const shim::Tally before = shim::tally();
      expectRight(test);
      return std::pair(shim::tally().launches - before.launches,
                       shim::tally().bufferBytes - before.bufferBytes);
    };
    expectRight(test);
    const auto [launches, bytes] = launchesAndBytes();
    test.outputAccess = CL_MEM_WRITE_ONLY;
    const auto [launchesNow, bytesNow] = launchesAndBytes();
    EXPECT_EQ(launchesNow, launches) << name;
    EXPECT_GE(bytesNow, bytes + test.transform.bufferBytes(test.transform.out)) << name;  // scratch
  }
}

TEST_F(CallersBuffers, FlagsThatForbidTheRunItselfLeadToCopies) {
  for (const cl_mem_flags access : {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY}) {
    Case inPlace = caseOf("r2c:16x4:s:2", true);
    inPlace.transform.in.start = inPlace.transform.out.start = 1;
    inPlace.inputAccess = access;
    expectRight(inPlace);
  }
  Case planes = caseOf("c2c:16:s:3");
  planes.transform.in.layout = planes.transform.out.layout = CLFFT_COMPLEX_PLANAR;
  planes.transform.out.distance = 20;
  planes.inputAccess = CL_MEM_WRITE_ONLY;
  planes.outputAccess = CL_MEM_READ_ONLY;
  expectRight(planes);
}

TEST_F(CallersBuffers, AReadOnlyViewOfTheOutputIsNotWritten) {
  Transform t = caseOf("c2r:64x64:s", true).transform;
  t.inPlace = false;
  const Plan plan(context(), t);
  tools::HostData input = randomInput(t, 1);
  const BufferHandle parent = createBuffer(context(), t.bufferBytes(t.in), input.bytes(0).data());
  const BufferHandle view = part(parent, 0, t.bufferBytes(t.in), CL_MEM_READ_ONLY);
  std::array buffers{view.get(), parent.get()};
  plan.enqueue(queue(), &buffers.front(), &buffers.back());
  expectUsualResult(plan, t, input, parent.get());
}

TEST_F(CallersBuffers, HostMemoryNeedNotBeAligned) {
  pretend({});
  const Transform t = caseOf("c2c:64:d", true).transform;
  const Plan plan(context(), t);
  tools::HostData input = randomInput(t, 1);
  alignas(16) std::array<double, 129> host{};
  std::memcpy(&host[1], input.bytes(0).data(), 1024);
  const BufferHandle owned =
      BufferHandle::create("clCreateBuffer", clCreateBuffer, context(),
                           cl_mem_flags{CL_MEM_USE_HOST_PTR}, size_t{1024}, &host[1]);
  cl_mem data = owned.get();
  plan.enqueue(queue(), &data, nullptr);
  expectUsualResult(plan, t, input, data);
}

TEST_F(CallersBuffers, OutputPlanesMayInterleaveButNotCollide) {
  Transform t = caseOf("c2c:16:s:2").transform;
  t.out.layout = CLFFT_COMPLEX_PLANAR;
  const BufferHandle input = buffer(256);
  const BufferHandle parent = buffer(16384);
  const BufferHandle shifted = part(parent, 4096, 12288);
  std::array buffers{input.get(), parent.get(), shifted.get()};
  cl_command_queue one = queue();
  const auto runWithDistance = [&](size_t distance) {
    t.out.distance = distance;
    return clfftEnqueueTransform(Plan(context(), t).get(), CLFFT_FORWARD, 1, &one, 0, nullptr,
                                 nullptr, &buffers.front(), &buffers.at(1), nullptr);
  };
  EXPECT_EQ(runWithDistance(2048), CLFFT_SUCCESS);
  EXPECT_TRUE(refused(runWithDistance(1030), CLFFT_INVALID_MEM_OBJECT, "planes overlap"));
  session().finish();
}

}  // namespace
}  // namespace clfft::test
