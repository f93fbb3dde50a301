#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "device/fixture.hpp"
#include "support/profiled.hpp"

namespace clfft::test {
namespace {

using Threads = DeviceTest;

/// Runs the body on this many threads, which all start at once. Not std::barrier: with MinGW's
/// GCC 12, a thread that is about to sleep in one can miss its release, and sleep for ever.
void together(size_t count, const std::function<void(size_t)>& body) {
  std::mutex mutex;
  std::condition_variable allArrived;
  size_t arrived = 0;
  std::vector<std::jthread> threads;
  for (size_t i = 0; i < count; ++i) {
    threads.emplace_back([&, i] {
      std::unique_lock lock(mutex);
      if (++arrived == count) allArrived.notify_all();
      allArrived.wait(lock, [&] { return arrived == count; });
      lock.unlock();
      EXPECT_NO_THROW(body(i));
    });
  }
}

TEST_F(Threads, EachOf32WithItsOwnContext) {
  together(32, [&](size_t thread) {
    const Session own(session().device());
    Case test = caseOf("c2c:64:s");
    for (unsigned round = 0; round < 3; ++round) {
      test.seed = thread * 3 + round;
      EXPECT_EQ(check(own, test).fault, "");
    }
  });
}

TEST_F(Threads, ShareAPlanForHostArraysInChunks) {
  constexpr size_t kItems = 256;
  shim::limitBuffers(1024);
  const Plan plan = planFor("c2c:2:s:" + std::to_string(kItems), true);
  cl_command_queue one = queue();
  together(4, [&](size_t thread) {
    const auto value = static_cast<float>(thread + 1);
    std::vector<float> data(4 * kItems, value);
    tools::require(clfftTransformHost(plan.get(), CLFFT_FORWARD, 1, &one, data.data(), nullptr));
    for (size_t i = 0; i < data.size(); ++i) ASSERT_EQ(data[i], i % 4 < 2 ? 2 * value : 0);
  });
}

TEST_F(Threads, EqualPlansShareOneBuild) {
  const size_t before = shim::tally().sourceBuilds;
  together(5, [&](size_t thread) {
    Case test = caseOf("c2c:64:s");
    test.seed = thread;
    EXPECT_EQ(check(session(), test).fault, "");
  });
  EXPECT_EQ(shim::tally().sourceBuilds - before, 1);
}

TEST_F(Threads, ASlowBuildHoldsUpNoOtherKernelOrCall) {
  static std::promise<void> entered;
  static std::promise<void> released;
  entered = {};
  released = {};
  shim::onBuild([] {
    shim::onBuild(nullptr);
    entered.set_value();
    released.get_future().wait();
  });
  const std::jthread slow([&] { planFor("c2c:64:s").bake(queue()); });
  entered.get_future().wait();
  expectRight(caseOf("c2c:16:s:100"));
  EXPECT_EQ(clfftTeardown(), CLFFT_SUCCESS);
  released.set_value();
}

TEST_F(Threads, APlansPassesBuildTogetherWhereThatPays) {
  shim::Disguise device = gpu(16, 1024);
  device.nvidiaMajor = 7;
  pretend(device);
  static std::atomic<int> offThread;
  static std::thread::id caller;
  offThread = 0;
  caller = std::this_thread::get_id();
  shim::onBuild([] { offThread += std::this_thread::get_id() == caller ? 0 : 1; });
  EXPECT_EQ(expectRight(caseOf("c2c:1200:s")).passes(), 2);
  EXPECT_EQ(offThread, 1);
}

TEST_F(Threads, OnePlanFromEightQueuesWithoutCallerScratch) {
  const Transform t = caseOf("c2c:262144:s", true).transform;
  const Plan plan(context(), t);
  std::vector<tools::HostData> expected;
  for (unsigned seed = 0; seed < 8; ++seed)
    expected.push_back(resultOf(session(), plan, t, randomInput(t, seed)));
  ASSERT_GT(plan.scratchBytes(), 0);

  together(8, [&](size_t thread) {
    const QueueHandle own = createQueue(context(), session().device());
    const tools::HostData input = randomInput(t, thread);
    for (int round = 0; round < 20; ++round) {
      tools::HostData values = input;
      const std::span<std::byte> bytes = values.bytes(0);
      const BufferHandle owned = createBuffer(context(), bytes.size(), bytes.data());
      cl_mem data = owned.get();
      plan.enqueue(own.get(), &data, nullptr);
      clEnqueueReadBuffer(own.get(), data, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr,
                          nullptr);
      EXPECT_TRUE(std::ranges::equal(bytes, expected[thread].bytes(0)));
    }
  });
}

TEST_F(Threads, AProfileCountsEveryRunOnSharedAndOwnQueues) {
  const Profiled profiled;
  together(12, [&](size_t thread) {
    const QueueHandle own = createQueue(context(), session().device());
    const Plan plan = planFor("c2c:64:s", true);
    const BufferHandle owned = buffer(512);
    cl_mem data = owned.get();
    cl_command_queue on = thread % 4 == 0 ? queue() : own.get();
    for (int run = 0; run < 50; ++run) plan.enqueue(on, &data, nullptr);
    clFinish(on);
  });
  const nlohmann::json row = profiled.summary().at("transforms").at(0);
  EXPECT_EQ(row.at("bakes"), 12);
  EXPECT_EQ(row.at("timed_runs"), 600);
  EXPECT_GT(profiled.trace().at("traceEvents").size(), 3 * 600);
}

TEST_F(Threads, DestroyTeardownAndSettersMayRaceWithRuns) {
  const Transform t = caseOf("c2c:64:s", true).transform;
  for (int round = 0; round < 10; ++round) {
    const Plan plan(context(), t);
    std::atomic<int> runs = 0;
    together(4, [&](size_t thread) {
      clfftPlanHandle handle = plan.get();
      if (thread == 0) {
        while (runs < 6) clfftSetPlanScale(handle, CLFFT_FORWARD, 1);
        EXPECT_EQ(round % 2 == 0 ? clfftDestroyPlan(&handle) : clfftTeardown(), CLFFT_SUCCESS);
        return;
      }
      const QueueHandle own = createQueue(context(), session().device());
      const BufferHandle owned = buffer(512);
      cl_command_queue one = own.get();
      cl_mem data = owned.get();
      clfftStatus status = CLFFT_SUCCESS;
      for (; status == CLFFT_SUCCESS; ++runs) {
        status = clfftEnqueueTransform(handle, CLFFT_FORWARD, 1, &one, 0, nullptr, nullptr, &data,
                                       nullptr, nullptr);
        clFinish(one);
      }
      EXPECT_EQ(status, CLFFT_INVALID_PLAN);
      runs += 6;
    });
  }
}

}  // namespace
}  // namespace clfft::test
