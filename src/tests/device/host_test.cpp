// Arrays on the host. Other suites check runs on buffers against FFTW, so those are the reference.
#include "device/fixture.hpp"
#include "opencl/query.hpp"
#include "support/indexed_callback.hpp"
#include "support/random_case.hpp"

namespace clfft::test {
namespace {

class HostArrays : public DeviceTest {
 protected:
  using Queues = std::vector<cl_command_queue>;

  static clfftStatus runOnHost(const Plan& plan, const Transform& t, const Queues& queues,
                               tools::HostData& input, tools::HostData& output) {
    const auto plane = [&](tools::HostData& data, const tools::DataLayout& side, size_t index) {
      const size_t unit = data.bytes(0).size() / data.scalars();
      const size_t start = side.start + t.firstOffset(side) * side.scalarsPerStride();
      return index < side.planes() ? &data.bytes(index)[start * unit] : nullptr;
    };
    if (t.kind() == tools::Kind::Filter) {
      tools::require(clfftSetHostFilter(plan.get(), tools::filterFor(t).bytes(0).data()));
    }
    return clfftTransformHostPlanar(plan.get(), t.direction, static_cast<cl_uint>(queues.size()),
                                    queues.data(), plane(input, t.in, 0), plane(input, t.in, 1),
                                    plane(output, t.out, 0), plane(output, t.out, 1));
  }

  /// What a case has beyond its transform.
  struct Extras {
    std::optional<IndexedCallback> pre;
    std::optional<IndexedCallback> post;

    Extras(const Session& session, const Case& test, const Plan& plan) {
      if (test.scale)
        tools::require(
            clfftSetPlanScale(plan.get(), test.transform.effectiveDirection(), *test.scale));
      if (test.indexedPre) pre.emplace(session, test.transform, CLFFT_INPUT, plan);
      if (test.indexedPost) post.emplace(session, test.transform, CLFFT_OUTPUT, plan);
    }
  };

  /// With a `limit`, the devices allow no larger buffer. False if the plan is refused for that.
  bool expectAsOnBuffers(const Case& test, size_t limit, const Queues& queues) {
    const Transform& t = test.transform;
    tools::HostData input(t, t.in, t.inPlace ? t.bufferBytes(t.out) : 0);
    input.randomise(1);
    const tools::HostData given = input;
    const tools::HostData expected = [&] {
      const Plan plan(context(), t);
      const Extras extras(session(), test, plan);
      plan.loadFilter(session());
      GuardedBuffers in(session(), input);
      GuardedBuffers out(session(), {t, t.out});
      plan.enqueue(queue(), in.get(), out.get());
      return (t.inPlace ? in : out).read();
    }();

    clfftTeardown();
    std::optional<Plan> plan(std::in_place, context(), t);
    const Extras extras(session(), test, *plan);
    shim::limitBuffers(limit);
    tools::HostData apart(t, t.out);
    tools::HostData& output = t.inPlace ? input : apart;
    const clfftStatus status = runOnHost(*plan, t, queues, input, output);
    const std::string message = clfftGetLastErrorMessage();
    shim::limitBuffers(0);
    plan.reset();
    clfftTeardown();
    if (status != CLFFT_SUCCESS || !t.inPlace) {
      EXPECT_TRUE(input == given);
    }
    if (status != CLFFT_SUCCESS) {
      EXPECT_TRUE(limit > 0 && contains(message, std::to_string(limit))) << message;
      return false;
    }

    EXPECT_TRUE(!extras.post || extras.post->ranOnceForEach());
    tools::ErrorMeter meter;
    for (size_t item = 0; item < t.batch; ++item)
      meter.add(output.signal(t, t.out, item), expected.signal(t, t.out, item), 1);
    EXPECT_LE(meter.relativeError(), 4 * tolerance(t));
    for (size_t i = 0; !t.inPlace && t.out.encoding == Encoding::Native && i < output.scalars();
         ++i) {
      if (expected.scalar(0, i) == 0 && std::abs(output.scalar(0, i)) > 1e-3)
        ADD_FAILURE() << "scalar " << i << " of a gap was written";
    }
    return true;
  }
};

TEST_F(HostArrays, RandomCasesAreRightWholeAndInChunks) {
  const Session other(session().device());
  size_t chunked = 0;
  const unsigned count = rounds(40);
  for (unsigned seed = 0; seed < count; ++seed) {
    Case test = seed % 2 == 0 ? randomPipelineCase(seed, 600) : randomExtendedCase(seed, 600);
    Transform& t = test.transform;
    t.filterIsSpectrum = false;
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + describe(test));
    const size_t bytes = std::max(t.bufferBytes(t.in), t.bufferBytes(t.out));
    // A callback's data is in one context.
    const bool shares = seed % 3 == 0 && !test.indexedPre && !test.indexedPost;
    const Queues queues = shares ? Queues{queue(), other.queue()} : Queues{queue()};
    if (expectAsOnBuffers(test, seed % 4 == 3 ? 0 : std::max<size_t>(bytes / 2, 512), queues)) {
      chunked += seed % 4 != 3 && bytes > 512 ? 1 : 0;
    }
  }
  EXPECT_GE(chunked, count / 6);
}

TEST_F(HostArrays, AnArrayLargerThanABufferGoesInSlabsAndPencils) {
  for (const char* name : {"c2c:8x6x10:s", "r2c:16x6x10:d", "c2r:16x40:s:2", "dct2xdst3:32x24:s"}) {
    for (const bool inPlace : {false, true}) {
      SCOPED_TRACE(name);
      Case test = caseOf(name, inPlace);
      test.transform.exponentSign = inPlace && test.transform.kinds.empty() ? 1 : -1;
      EXPECT_TRUE(expectAsOnBuffers(test, 1024, {queue()}));
    }
  }
}

TEST_F(HostArrays, SoDoMixedAxesAndAWholeSpectrum) {
  for (const char* name :
       {"c2cxdct2:16x20:s", "dst1xc2c:15x16:s", "r2cxdct3:32x16:s", "c2rxdst2:32x16:s"}) {
    SCOPED_TRACE(name);
    EXPECT_TRUE(expectAsOnBuffers(caseOf(name), 1024, {queue()}));
  }
  Case test = caseOf("r2c:16x20:s");
  test.transform.storeWholeSpectrum();
  test.transform.out.strides.clear();
  test.transform.out.distance = 0;
  tools::packUnsetStrides(test.transform);
  test.transform.direction = CLFFT_BACKWARD;
  EXPECT_TRUE(expectAsOnBuffers(test, 1024, {queue()}));
}

TEST_F(HostArrays, EachChunkGetsItsOwnFilters) {
  for (const char* name : {"convxbatch:8x21:s:2:filter=3x21", "rlconvxbatch:1000x2:s:filter=9x2"}) {
    SCOPED_TRACE(name);
    EXPECT_TRUE(expectAsOnBuffers(caseOf(name), 2048, {queue()}));
  }
  // The slower loop is the faster among the taps, so those of a chunk do not lie together.
  Case test = caseOf("convxbatchxbatch:4x6x3:s:filter=4x6x3");
  test.transform.out.strides = {1, 12, 4};
  EXPECT_TRUE(expectAsOnBuffers(test, 512, {queue()}));
}

TEST_F(HostArrays, IndexedCallbacksGetTheIndicesOfTheWholeArray) {
  for (const char* name : {"c2c:8:s:37", "r2c:32x20:s:2", "rlconv:1000:s:2:filter=9:origin=3"}) {
    SCOPED_TRACE(name);
    Case test = caseOf(name);
    test.indexedPre = test.indexedPost = true;
    EXPECT_TRUE(expectAsOnBuffers(test, 2048, {queue()}));
  }
}

TEST_F(HostArrays, ALongFilteredSignalGoesInSections) {
  for (const char* name :
       {"rlconv:1000:s:2:filter=9:origin=3", "lcorr:700:s:in=692:filter=9:origin=8"}) {
    for (const bool inPlace : {false, true}) {
      SCOPED_TRACE(name);
      Case test = caseOf(name, inPlace);
      Transform& t = test.transform;
      t.direction = inPlace && t.in.isReal() ? CLFFT_BACKWARD : CLFFT_FORWARD;
      EXPECT_TRUE(expectAsOnBuffers(test, 2048, {queue()}));
    }
  }
}

TEST_F(HostArrays, ALineLargerThanTheDeviceIsRefusedWithTheSizes) {
  EXPECT_FALSE(expectAsOnBuffers(caseOf("c2c:512:s"), 1024, {queue()}));
  EXPECT_TRUE(contains(clfftGetLastErrorMessage(), "up to 4096 bytes"));
}

TEST_F(HostArrays, BadArgumentsAreNamed) {
  std::array<float, 8> data{};
  cl_command_queue one = queue();
  const auto run = [&](const Plan& plan, cl_uint count, float* output) {
    return clfftTransformHost(plan.get(), CLFFT_FORWARD, count, &one, data.data(), output);
  };
  EXPECT_TRUE(
      refused(run(planFor("c2c:2:s"), 0, &data[4]), CLFFT_INVALID_COMMAND_QUEUE, "no queue"));
  EXPECT_TRUE(refused(run(planFor("c2c:2:s"), 1, nullptr), CLFFT_INVALID_HOST_PTR, "the output"));
  EXPECT_TRUE(
      refused(run(planFor("c2c:2:s", true), 1, &data[4]), CLFFT_INVALID_ARG_VALUE, "in place"));
  EXPECT_TRUE(refused(run(planFor("conv:2:s"), 1, &data[4]), CLFFT_INVALID_OPERATION,
                      "clfftSetHostFilter"));
  EXPECT_TRUE(refused(clfftSetHostFilter(planFor("c2c:2:s").get(), data.data()),
                      CLFFT_INVALID_OPERATION, "takes no filter"));
  const Plan planar = planFor("c2c:2:s");
  clfftSetLayout(planar.get(), CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_PLANAR);
  EXPECT_TRUE(refused(run(planar, 1, &data[4]), CLFFT_INVALID_ARG_VALUE, "imaginary plane"));
}

TEST_F(HostArrays, AnAdjointMayNotStoreToFramesThatOverlap) {
  std::array<float, 8> input{};
  std::array<float, 8> output{};
  cl_command_queue one = queue();
  const Plan plan = planFor("conv:2:s:2");
  ASSERT_EQ(clfftSetPlanDistance(plan.get(), 1, 2), CLFFT_SUCCESS);
  ASSERT_EQ(clfftSetHostFilter(plan.get(), input.data()), CLFFT_SUCCESS);
  EXPECT_TRUE(
      refused(clfftTransformHost(plan.get(), CLFFT_BACKWARD, 1, &one, input.data(), output.data()),
              CLFFT_INVALID_PLAN, "two results in one place"));
}

TEST_F(HostArrays, AnAdjointMayReadFramesThatOverlap) {
  Case test = caseOf("conv:4:s:3");
  test.transform.direction = CLFFT_BACKWARD;
  test.transform.in.distance = 1;
  EXPECT_TRUE(expectAsOnBuffers(test, 0, {queue()}));
}

using TwoDevicesAndHostArrays = HostArrays;

TEST_F(TwoDevicesAndHostArrays, ShareTheChunks) {
  const auto devices =
      tools::listDevices(query<cl_platform_id>(session().device(), CL_DEVICE_PLATFORM));
  if (devices.size() < 2) GTEST_SKIP() << "the platform has one device";
  const Session other(devices.at(devices.front() == session().device() ? 1 : 0));
  EXPECT_TRUE(expectAsOnBuffers(caseOf("r2c:16x40:s:3"), 1024, {queue(), other.queue()}));
}

// These take the threads and several pieces of pinned memory, so they are too large for a
// simulator.
using LargeHostArrays = HostArrays;

TEST_F(LargeHostArrays, GoThroughSeveralThreadsAndQueues) {
  const Session other(session().device());
  EXPECT_TRUE(expectAsOnBuffers(caseOf("c2c:4:s:600001", true), 0, {queue(), other.queue()}));
  EXPECT_TRUE(expectAsOnBuffers(caseOf("c2cxbatch:2x2:d:300000"), 12 << 20, {queue()}));
}

}  // namespace
}  // namespace clfft::test
