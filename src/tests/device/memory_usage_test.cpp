// What a plan says that it holds, against the buffers that exist.
#include "device/extension_fixture.hpp"
#include "opencl/query.hpp"

namespace clfft::test {
namespace {

class MemoryUsage : public Extensions {
 protected:
  void SetUp() override {
    Extensions::SetUp();
    shim::disguise(gpu(64, 2048));
  }

  /// Multiplies each of many buffers by a filter of its own, with no run able to start until all
  /// are queued. Gives the bytes that were allocated for that.
  size_t bytesToFilterOn(const std::vector<cl_command_queue>& queues) {
    constexpr size_t kRuns = 24;
    filtered({CLFFT_AXIS_CIRCULAR_CONVOLUTION, 4}, {1}, {0, 0, 0, 0});
    std::vector<std::array<BufferHandle, 2>> buffers;
    for (size_t i = 0; i < kRuns; ++i)
      buffers.push_back({holding({static_cast<float>(i)}), holding({1, 2, 3, 4})});
    const auto gate = EventHandle::create("clCreateUserEvent", clCreateUserEvent, context());
    cl_event closed = gate.get();
    const size_t before = shim::tally().bufferBytes;
    for (size_t i = 0; i < kRuns; ++i) {
      cl_command_queue on = queues[i % queues.size()];
      cl_mem data = buffers[i][1].get();
      tools::require(clfftEnqueueFilter(plan(), on, 0, nullptr, nullptr, buffers[i][0].get(), 0));
      tools::require(clfftEnqueueTransformAt(plan(), CLFFT_FORWARD, on, 1, &closed, nullptr, &data,
                                             0, nullptr, 0, nullptr, 0));
    }
    const size_t bytes = shim::tally().bufferBytes - before;
    clSetUserEventStatus(closed, CL_COMPLETE);
    for (cl_command_queue each : queues) clFinish(each);
    for (size_t i = 0; i < kRuns; ++i) {
      const auto gain = static_cast<float>(i);
      EXPECT_EQ(contents(buffers[i][1], 4), (Floats{gain, 2 * gain, 3 * gain, 4 * gain}));
    }
    return bytes;
  }
};

TEST_F(MemoryUsage, IsEveryBufferThatThePlanHasMade) {
  std::vector cases{caseOf("c2c:509:s:3"), caseOf("c2c:1024:s:2"), caseOf("c2c:64:s:inweights=1"),
                    caseOf("lconv:300:s:filter=200"), caseOf("c2c:64:s:3")};
  cases[1].oneBuffer = true;
  cases[4].inputAccess = CL_MEM_WRITE_ONLY;
  cases[4].outputAccess = CL_MEM_READ_ONLY;
  for (const Case& test : cases) {
    clfftTeardown();
    const size_t before = shim::tally().liveBufferBytes;
    const Plan plan(context(), test.transform);
    EXPECT_EQ(plan.heldBytes(), 0);
    EXPECT_EQ(check(session(), test, plan).fault, "");
    EXPECT_GT(plan.heldBytes(), 0);
    EXPECT_EQ(plan.heldBytes(), shim::tally().liveBufferBytes - before) << describe(test);
  }
}

TEST_F(MemoryUsage, QueuedFiltersTakeTurnsWithTwoSpectra) {
  constexpr size_t kSpectrumBytes = (4 + 16) * sizeof(cl_float2);
  EXPECT_LE(bytesToFilterOn({queue()}), kSpectrumBytes);
  const QueueHandle other = createQueue(context(), session().device());
  EXPECT_LE(bytesToFilterOn({queue(), other.get()}), 2 * kSpectrumBytes);
  const auto modes =
      query<cl_command_queue_properties>(session().device(), CL_DEVICE_QUEUE_PROPERTIES);
  const QueueHandle unordered =
      createQueue(context(), session().device(), modes & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  EXPECT_LE(bytesToFilterOn({unordered.get()}), 2 * kSpectrumBytes);
}

TEST_F(MemoryUsage, TheTablesOfDestroyedPlansGoBeforeScratchIsRefused) {
  planFor("c2c:96:s").bake(queue());
  const size_t idle = shim::tally().liveBufferBytes;
  ASSERT_GT(idle, 0);
  const Transform t = caseOf("c2c:509:s:4").transform;
  const Plan plan(context(), t);
  plan.bake(queue());
  shim::refuseFrom(plan.scratchBytes());
  resultOf(session(), plan, t, randomInput(t, 1));
  EXPECT_EQ(shim::tally().liveBufferBytes, plan.heldBytes());
}

}  // namespace
}  // namespace clfft::test
