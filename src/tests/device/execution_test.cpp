// Events, queues, scratch and the observer.
#include "device/fixture.hpp"
#include "opencl/query.hpp"

namespace clfft::test {
namespace {

/// A plan of two passes that needs scratch.
class Execution : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    shim::disguise(gpu(64, 2048));
  }

  [[nodiscard]] static Transform transform() { return caseOf("c2c:4096:s", true).transform; }

  EventHandle gate() {
    return EventHandle::create("clCreateUserEvent", clCreateUserEvent, context());
  }

  static EventHandle runAfter(const Plan& plan, cl_command_queue on, cl_event wait, cl_mem* data) {
    EventHandle done;
    tools::require(clfftEnqueueTransform(plan.get(), CLFFT_FORWARD, 0, &on, wait != nullptr ? 1 : 0,
                                         &wait, done.receive(), data, nullptr, nullptr));
    return done;
  }

  static void await(const EventHandle& event) {
    cl_event one = event.get();
    ASSERT_EQ(clWaitForEvents(1, &one), CL_SUCCESS);
  }
};

TEST_F(Execution, RunsOnAnOutOfOrderQueueWaitAndDoNotShareScratch) {
  const Plan plan(context(), transform());
  const QueueHandle unordered =
      createQueue(context(), session().device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  GuardedBuffers first(session(), randomInput(transform(), 1));
  GuardedBuffers second(session(), randomInput(transform(), 2));
  const EventHandle closed = gate();
  const EventHandle a = runAfter(plan, unordered.get(), closed.get(), first.get());
  const EventHandle b = runAfter(plan, unordered.get(), closed.get(), second.get());
  EXPECT_GT(query<cl_int>(a.get(), CL_EVENT_COMMAND_EXECUTION_STATUS), CL_RUNNING);
  clSetUserEventStatus(closed.get(), CL_COMPLETE);
  await(a);
  await(b);
  for (GuardedBuffers* data : {&first, &second}) {
    EXPECT_TRUE(data->read() == resultOf(session(), plan, transform(), data->initial()));
  }
}

TEST_F(Execution, ABlockedQueueDoesNotHoldUpAnother) {
  const Plan plan(context(), transform());
  const QueueHandle other = createQueue(context(), session().device());
  GuardedBuffers first(session(), randomInput(transform(), 1));
  GuardedBuffers second(session(), randomInput(transform(), 1));
  const EventHandle closed = gate();
  const EventHandle blocked = runAfter(plan, other.get(), closed.get(), first.get());
  await(runAfter(plan, queue(), nullptr, second.get()));
  clSetUserEventStatus(closed.get(), CL_COMPLETE);
  await(blocked);
  EXPECT_TRUE(first.read() == second.read());
}

TEST_F(Execution, QueuedWorkOutlivesItsPlanAndTheLibrary) {
  GuardedBuffers data(session(), randomInput(transform(), 1));
  const EventHandle closed = gate();
  const EventHandle done =
      runAfter(Plan(context(), transform()), queue(), closed.get(), data.get());
  clfftTeardown();
  clSetUserEventStatus(closed.get(), CL_COMPLETE);
  await(done);
  EXPECT_TRUE(data.read() ==
              resultOf(session(), Plan(context(), transform()), transform(), data.initial()));
}

TEST_F(Execution, TheReportedScratchIsAllThatARunAllocates) {
  for (const char* name : {"c2c:4096:s", "r2c:4096x4:s", "c2c:1009:s"}) {
    const Transform t = caseOf(name, true).transform;
    const Plan plan(context(), t);
    plan.bake(queue());
    const BufferHandle owned = buffer(t.bufferBytes(t.out));
    const BufferHandle scratch = buffer(plan.scratchBytes());
    cl_mem data = owned.get();
    const size_t before = shim::tally().bufferBytes;
    plan.enqueue(queue(), &data, nullptr, nullptr, scratch.get());
    EXPECT_EQ(shim::tally().bufferBytes, before);
    for (int run = 0; run < 3; ++run) plan.enqueue(queue(), &data, nullptr);
    EXPECT_EQ(shim::tally().bufferBytes, before + plan.scratchBytes());
    session().finish();
  }
}

TEST_F(Execution, ARepeatedRunMakesNoEventAndSetsOnlyBuffers) {
  const Plan plan = planFor("c2c:4096:s");
  const BufferHandle input = buffer(32768);
  const BufferHandle output = buffer(32768);
  const BufferHandle needless = buffer(1);
  std::array buffers{input.get(), output.get()};
  plan.enqueue(queue(), &buffers.front(), &buffers.back());
  const shim::Tally before = shim::tally();
  plan.enqueue(queue(), &buffers.front(), &buffers.back(), nullptr, needless.get());
  session().finish();
  EXPECT_EQ(shim::tally().launches - before.launches, 2);
  // The first pass takes the input and the output, and the second only the output.
  EXPECT_EQ(shim::tally().argumentsSet - before.argumentsSet, 3);
  EXPECT_EQ(shim::tally().eventsCreated, before.eventsCreated);
}

TEST_F(Execution, TheObserverSeesEachKernel) {
  struct Seen {
    clfftPlanHandle plan;
    std::vector<std::tuple<std::string, cl_uint, cl_uint, cl_ulong, cl_ulong>> kernels;
    cl_event last = nullptr;
  };
  const Plan plan(context(), transform());
  Seen seen{plan.get()};
  const auto observer = [](const clfftKernelInfo* kernel, void* data) {
    Seen& into = *static_cast<Seen*>(data);
    size_t batch = 0;
    EXPECT_EQ(clfftGetPlanBatchSize(into.plan, &batch), CLFFT_SUCCESS);
    EXPECT_EQ(kernel->globalWorkSize % kernel->localWorkSize, 0);
    into.kernels.emplace_back(kernel->name, kernel->index, kernel->count, kernel->bytesRead,
                              kernel->bytesWritten);
    into.last = kernel->event;
  };
  ASSERT_EQ(clfftSetPlanObserver(plan.get(), observer, &seen), CLFFT_SUCCESS);
  GuardedBuffers data(session(), randomInput(transform(), 1));
  const EventHandle done = runAfter(plan, queue(), nullptr, data.get());
  EXPECT_EQ(seen.last, done.get());
  clfftSetPlanObserver(plan.get(), nullptr, nullptr);
  await(runAfter(plan, queue(), nullptr, data.get()));
  EXPECT_EQ(seen.kernels, (decltype(seen.kernels){{"fft_64", 0, 2, 32768, 32768},
                                                  {"fft_64", 1, 2, 32768, 32768}}));
}

using TwoDevices = DeviceTest;

TEST_F(TwoDevices, EachPlanRunsOnItsOwnDevice) {
  const auto devices =
      tools::listDevices(query<cl_platform_id>(session().device(), CL_DEVICE_PLATFORM));
  if (devices.size() < 2) GTEST_SKIP() << "the platform has one device";
  const ScopedDirectory cache;
  const ScopedVariable path("CLFFT_CACHE_PATH", cache.path());
  const ScopedVariable size("CLFFT_CACHE_MIB", "16");
  const ContextHandle both = tools::createContext(devices);
  const std::array queues{createQueue(both.get(), devices[1]), createQueue(both.get(), devices[0])};
  const Transform t = caseOf("c2c:64:s", true).transform;
  for (int round = 0; round < 4; ++round) {
    clfftTeardown();
    cl_command_queue own = queues.at(round % 2).get();
    cl_command_queue other = queues.at(1 - round % 2).get();
    std::vector<float> values(128, 1);
    const BufferHandle owned = createBuffer(both.get(), 512, values.data());
    cl_mem data = owned.get();
    const Plan plan(both.get(), t);
    const size_t builds = shim::tally().sourceBuilds;
    plan.enqueue(own, &data, nullptr);
    if (round >= 2) {
      EXPECT_EQ(shim::tally().sourceBuilds, builds);
    }
    ASSERT_EQ(clEnqueueReadBuffer(own, data, CL_TRUE, 0, 512, values.data(), 0, nullptr, nullptr),
              CL_SUCCESS);
    EXPECT_EQ(values[0], 64);
    EXPECT_TRUE(refused(clfftEnqueueTransform(plan.get(), CLFFT_FORWARD, 1, &other, 0, nullptr,
                                              nullptr, &data, nullptr, nullptr),
                        CLFFT_DEVICE_MISMATCH, "another device"));
  }
}

}  // namespace
}  // namespace clfft::test
