// Devices that allow only small buffers, or have little room left.
#include <chrono>
#include <thread>

#include "device/fixture.hpp"

namespace clfft::test {
namespace {

class DeviceMemory : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    shim::disguise(gpu(64, 2048));
  }

  /// Runs a case on a device that allows no buffer beyond the size of its data.
  Outcome expectRightWithin(const Case& test) {
    const Transform& t = test.transform;
    const size_t limit = std::max(t.bufferBytes(t.in), t.bufferBytes(t.out));
    clfftTeardown();
    shim::limitBuffers(limit);
    Outcome outcome = expectRight(test);
    EXPECT_LE(outcome.scratchBytes, limit);
    return outcome;
  }

  clfftStatus bake(const char* name) {
    cl_command_queue one = queue();
    return clfftBakePlan(planFor(name).get(), 1, &one, nullptr, nullptr);
  }

 private:
  ScopedVariable style_{"CLFFT_KERNELS", "portable"};  // or a real GPU would outgrow its disguise
};

TEST_F(DeviceMemory, ABatchRunsInSlices) {
  for (const bool inPlace : {false, true}) {
    Case test = caseOf("c2c:509:s:11", inPlace);
    test.preCallback = test.postCallback = inPlace;
    EXPECT_GT(expectRightWithin(test).passes(), 6);
  }
  expectRightWithin(caseOf("c2r:64x16:s:7"));
  expectRightWithin(caseOf("rlconv:100x6:s:9:filter=31x3"));
}

// The pass of the sine takes each complex element as two real ones, at one end or the other.
TEST_F(DeviceMemory, SlicesStartAtTheirOwnItemsWhereComplexDataHasASineAxis) {
  for (const char* name : {"c2cxdst4:24x10:h:2", "c2cxdst4:509x6:s:4", "dct2xc2c:6x509:s:4"})
    EXPECT_GE(expectRightWithin(caseOf(name)).passes(), 4);
}

TEST_F(DeviceMemory, EachSliceHasItsOwnFilters) {
  for (const char* name : {"lconvxbatchxbatch:700x3x4:s:in=0x1x0:filter=300x3x4",
                           "rlconvxbatchxbatch:1400x3x4:s:in=0x1x0:filter=600x3x4",
                           "lconvxlconvxbatchxbatch:300x3x3x6:s:in=0x0x1x0:filter=99x2x3x6",
                           "lconvxbatch:700x10:s:filter=300x10"}) {
    for (const auto circumstance : {&Case::inSlices, &Case::runsShort}) {
      Case test = caseOf(name);
      test.*circumstance = true;
      const Outcome outcome = expectRight(test);
      EXPECT_TRUE(outcome.ranShort || contains(outcome.plan, "a later slice")) << describe(test);
    }
  }
}

TEST_F(DeviceMemory, ALoneArrayRunsInSlicesOfItsLinesOrWithoutPadding) {
  expectRightWithin(caseOf("c2c:509x11:s"));
  expectRightWithin(caseOf("dct2:11x509:s"));
  expectRightWithin(caseOf("c2r:64x64:s"));
}

TEST_F(DeviceMemory, SlicesThatWouldOverwriteEachOtherWorkFromACopy) {
  Case transposing = caseOf("c2c:509:s:11");
  transposing.transform.out.strides = {11};
  transposing.transform.out.distance = 1;
  transposing.oneBuffer = true;
  expectRightWithin(transposing);

  Case unpadded = caseOf("r2c:509:s:21");
  unpadded.transform.inPlace = true;
  expectRightWithin(unpadded);
}

TEST_F(DeviceMemory, WhatCannotRunIsRefusedAtBake) {
  shim::limitBuffers(5000);
  const size_t builds = shim::tally().sourceBuilds;
  EXPECT_TRUE(refused(bake("c2c:10x10x10:s"), CLFFT_INVALID_BUFFER_SIZE, "input takes 8000 bytes"));
  EXPECT_TRUE(contains(clfftGetLastErrorMessage(), "one buffer may take 5000"));
  EXPECT_TRUE(refused(bake("c2c:509:s"), CLFFT_MEM_OBJECT_ALLOCATION_FAILURE,
                      "scratch the plan needs 8192 bytes"));
  EXPECT_TRUE(contains(clfftGetLastErrorMessage(), "one buffer may take 5000"));
  EXPECT_EQ(shim::tally().sourceBuilds, builds);
}

TEST_F(DeviceMemory, ADriverThatGrantsMoreThanItReportsIsTakenAtItsDeeds) {
  shim::limitBuffers(4000, false);
  EXPECT_EQ(expectRight(caseOf("c2c:509:s")).scratchBytes, 8192);
}

TEST_F(DeviceMemory, WithoutRoomForTheScratchTheSlicesShrink) {
  shim::Disguise device = gpu(64, 2048);
  device.room = 30000;
  pretend(device);
  for (const char* name : {"c2c:509:s:11", "lconv:67x5:s:9"})
    EXPECT_GT(expectRight(caseOf(name, true)).scratchBytes, 30000) << name;

  device.room = 8000;
  pretend(device);
  const size_t launches = shim::tally().launches;
  EXPECT_TRUE(contains(check(session(), caseOf("c2c:509:s:11", true)).fault,
                       "no room for 8192 bytes of scratch"));
  EXPECT_EQ(shim::tally().launches, launches);
}

TEST_F(DeviceMemory, ScratchLeavesRoomForAnOutputThatHasNoMemoryYet) {
  const Case test = caseOf("c2c:509:s:11");
  shim::Disguise device = gpu(64, 2048);
  device.memoryBytes = 1 << 20;
  const auto launches = [&] {
    pretend(device);
    const size_t before = shim::tally().launches;
    device.room = expectRight(test).scratchBytes;
    return shim::tally().launches - before;
  };
  const size_t whole = launches();
  EXPECT_GT(launches(), whole);  // with room for the scratch, but not for the output beside it
}

TEST_F(DeviceMemory, TheFirstRunWithLargeScratchMayWaitForAUserEvent) {
  shim::Disguise device = gpu(64, 2048);
  device.memoryBytes = 1 << 20;
  pretend(device);
  const Transform t = caseOf("c2c:4096:s", true).transform;
  const Plan plan(context(), t);
  GuardedBuffers data(session(), randomInput(t, 1));
  const auto gate = EventHandle::create("clCreateUserEvent", clCreateUserEvent, context());
  cl_event wait = gate.get();
  cl_command_queue one = queue();
  EXPECT_EQ(clfftEnqueueTransform(plan.get(), CLFFT_FORWARD, 1, &one, 1, &wait, nullptr, data.get(),
                                  nullptr, nullptr),
            CLFFT_SUCCESS);
  clSetUserEventStatus(wait, CL_COMPLETE);
  session().finish();
  EXPECT_TRUE(data.read() == resultOf(session(), plan, t, data.initial()));
}

/// The parameter is whether the driver refuses callbacks on events.
class ManyQueues : public DeviceMemory, public testing::WithParamInterface<bool> {};

INSTANTIATE_TEST_SUITE_P(Drivers, ManyQueues, testing::Bool());

TEST_P(ManyQueues, TheirScratchGoesOnceTheyAreIdle) {
  shim::Disguise device = gpu(64, 2048);
  device.refusesEventCallbacks = GetParam();
  shim::disguise(device);
  constexpr size_t kQueues = 12;
  const Transform t = caseOf("c2c:1024:s", true).transform;
  const Plan plan(context(), t);
  plan.bake(queue());
  std::vector<GuardedBuffers> data;
  std::vector<QueueHandle> queues;
  for (size_t i = 0; i < kQueues; ++i) {
    data.emplace_back(session(), randomInput(t, 1));
    queues.push_back(createQueue(context(), session().device()));
  }
  const size_t before = shim::tally().liveBufferBytes;
  const auto scratchBuffers = [&] {
    return (shim::tally().liveBufferBytes - before) / plan.scratchBytes();
  };

  const EventHandle gate = EventHandle::create("clCreateUserEvent", clCreateUserEvent, context());
  cl_event closed = gate.get();
  for (size_t run = 0; run < 2 * kQueues; ++run) {
    tools::require(clfftEnqueueTransformAt(plan.get(), CLFFT_FORWARD, queues[run % kQueues].get(),
                                           1, &closed, nullptr, data[run % kQueues].get(), 0,
                                           nullptr, 0, nullptr, 0));
  }
  // Without callbacks, the surplus is released at once, and the driver keeps it for the queued
  // runs.
  const auto ignore = [](cl_event, cl_int, void*) {};
  const bool callsBack = clSetEventCallback(closed, CL_COMPLETE, ignore, nullptr) == CL_SUCCESS;
  EXPECT_EQ(scratchBuffers(), callsBack ? kQueues : 4);
  clSetUserEventStatus(closed, CL_COMPLETE);
  for (const QueueHandle& each : queues) clFinish(each.get());
  // A driver may tell the library after clFinish has returned.
  for (int tries = 0; tries < 3000 && scratchBuffers() > 4; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_EQ(scratchBuffers(), 4);
  for (GuardedBuffers& each : data) EXPECT_TRUE(each.read() == data.front().read());
}

}  // namespace
}  // namespace clfft::test
