// What the functions of clFFT.nufft.h refuse, keep and report.
#include "device/fixture.hpp"
#include "support/nufft_case.hpp"
#include "support/profiled.hpp"

namespace clfft::test {
namespace {

class NufftCalls : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    test.points = drawPoints(dice, test.nufft, Scatter::Uniform, 50);
  }

  clfftStatus create(clfftPrecision precision, clfftNufftKind kind, std::vector<size_t> lengths,
                     double tolerance) {
    clfftNufftHandle plan = 0;
    return clfftCreateNufft(&plan, context(), precision, kind, lengths.size(), lengths.data(),
                            tolerance);
  }

  clfftStatus setPoints(clfftNufftHandle plan, const clfftPoints* points,
                        const clfftPoints* frequencies = nullptr) {
    return clfftSetNufftPoints(plan, queue(), 0, nullptr, points, frequencies);
  }

  clfftStatus toPoints(clfftNufftHandle plan, cl_mem in, cl_mem out, size_t vectors = 1,
                       size_t outOffset = 0) {
    return clfftEnqueueNufft(plan, CLFFT_NUFFT_TO_POINTS, vectors, queue(), 0, nullptr, nullptr, in,
                             0, out, outOffset);
  }

  Dice dice{2};
  NufftCase test{{.lengths = {6, 5}, .tolerance = 1e-2}};
};

TEST_F(NufftCalls, CreationNamesWhatIsWrong) {
  constexpr auto kBad = CLFFT_INVALID_ARG_VALUE;
  constexpr auto kModes = CLFFT_NUFFT_MODES;
  EXPECT_TRUE(refused(create(CLFFT_SINGLE, kModes, {8}, 1e-7), kBad, "1e-6 at best"));
  EXPECT_TRUE(refused(create(CLFFT_DOUBLE, kModes, {8}, 1e-14), kBad, "1e-13 at best"));
  for (const double tolerance : {0.0, 1.0, -1e-3, static_cast<double>(NAN)})
    EXPECT_TRUE(refused(create(CLFFT_SINGLE, kModes, {8}, tolerance), kBad, "between 0 and 1"));
  EXPECT_TRUE(refused(create(CLFFT_SINGLE, kModes, {8, 0}, 1e-3), kBad, "2nd length is 0"));
  EXPECT_TRUE(refused(create(CLFFT_SINGLE, kModes, {2, 2, 2, 2}, 1e-3), kBad, "not 4"));
  EXPECT_TRUE(refused(create(CLFFT_SINGLE, {}, {8}, 1e-3), kBad, "kind"));
  EXPECT_TRUE(
      refused(create(CLFFT_SINGLE, CLFFT_NUFFT_CELLS, {9, 3}, 1e-5), kBad, "2nd axis has 3 cells"));
  EXPECT_TRUE(refused(create(CLFFT_SINGLE, kModes, {SIZE_MAX, SIZE_MAX}, 1e-3),
                      CLFFT_INVALID_BUFFER_SIZE, "1073741824 cells"));
  EXPECT_EQ(create(CLFFT_SINGLE, kModes, {8}, 1e-6F), CLFFT_SUCCESS);
}

TEST_F(NufftCalls, APointThatIsNotFiniteIsNamedAndTheEarlierOnesStay) {
  const NufftRig rig(session(), test);
  for (const long double bad : {NAN, INFINITY, -INFINITY}) {
    Places points(9000);
    points[8191][1] = points[8500][1] = bad;
    EXPECT_TRUE(
        refused(setPoints(rig.handle(), tools::PointBuffer(context(), test.nufft, points).get()),
                CLFFT_INVALID_ARG_VALUE, "point 8191 is NaN or infinite along the 2nd axis"));
  }
  std::vector<double> weights(50, 2);
  weights[17] = INFINITY;
  const tools::RealBuffer bad(context(), CLFFT_SINGLE, weights);
  EXPECT_TRUE(refused(clfftSetNufftWeights(rig.handle(), queue(), 0, nullptr, bad.get(), 0),
                      CLFFT_INVALID_ARG_VALUE, "weight 17 is NaN or infinite"));
  EXPECT_LE(rig.errorOf(CLFFT_NUFFT_NORMAL, dice), 2);
}

TEST_F(NufftCalls, SetsThatSpreadTooFarAreRefusedAndTheEarlierOnesStay) {
  test.nufft.kind = CLFFT_NUFFT_FREQUENCIES;
  test.frequencies = {{1, 2}, {-1, 0}};
  const NufftRig rig(session(), test);
  const auto setBoth = [&](const Places& places) {
    const tools::PointBuffer both(context(), test.nufft, places);
    return setPoints(rig.handle(), both.get(), both.get());
  };
  EXPECT_TRUE(refused(setBoth({{0, 0}, {1e6, 1}}), CLFFT_INVALID_BUFFER_SIZE, "spread so far"));
  EXPECT_TRUE(refused(setBoth({{1e30, 0}}), CLFFT_INVALID_ARG_VALUE, "overflows"));
  EXPECT_TRUE(refused(setPoints(rig.handle(), tools::PointBuffer(context(), test.nufft, {}).get()),
                      CLFFT_INVALID_ARG_VALUE, "needs frequencies"));
  EXPECT_TRUE(refused(clfftSetNufftModeOrder(rig.handle(), CLFFT_MODES_FFT),
                      CLFFT_INVALID_OPERATION, "order"));
  EXPECT_LE(rig.errorOf(CLFFT_NUFFT_TO_POINTS, dice), 2);
}

TEST_F(NufftCalls, BuffersAreChecked) {
  const tools::NufftPlan plan(context(), test.nufft);
  const BufferHandle modes = buffer(30 * 8);
  const BufferHandle values = buffer(80 * 8);
  EXPECT_TRUE(refused(toPoints(plan.handle(), modes.get(), values.get()), CLFFT_INVALID_OPERATION,
                      "no points"));
  clfftPoints points{50, {values.get(), modes.get()}, {0, 11}};
  EXPECT_TRUE(refused(setPoints(plan.handle(), &points), CLFFT_INVALID_BUFFER_SIZE,
                      "2nd axis's point buffer"));
  points.count = 500000001;
  EXPECT_TRUE(
      refused(setPoints(plan.handle(), &points), CLFFT_INVALID_ARG_VALUE, "limit of 500000000"));
  points.count = 49;
  ASSERT_EQ(setPoints(plan.handle(), &points), CLFFT_SUCCESS);

  const clfftNufftHandle handle = plan.handle();
  EXPECT_TRUE(
      refused(toPoints(handle, modes.get(), modes.get()), CLFFT_INVALID_BUFFER_SIZE, "output"));
  EXPECT_TRUE(refused(toPoints(handle, modes.get(), values.get(), SIZE_MAX),
                      CLFFT_INVALID_BUFFER_SIZE, "input"));
  EXPECT_TRUE(
      refused(toPoints(handle, modes.get(), values.get(), 0), CLFFT_INVALID_ARG_VALUE, "vectors"));
  EXPECT_TRUE(refused(toPoints(handle, nullptr, values.get()), CLFFT_INVALID_MEM_OBJECT, "null"));
  EXPECT_TRUE(refused(toPoints(handle, values.get(), values.get(), 1, 29), CLFFT_INVALID_MEM_OBJECT,
                      "overlaps"));
  EXPECT_EQ(toPoints(handle, values.get(), values.get(), 1, 30), CLFFT_SUCCESS);
  const BufferHandle constant = createBuffer(context(), 400, nullptr, CL_MEM_READ_ONLY);
  EXPECT_TRUE(refused(toPoints(handle, modes.get(), constant.get()), CLFFT_INVALID_MEM_OBJECT,
                      "read-only"));
  EXPECT_TRUE(refused(clfftSetNufftWeights(handle, queue(), 0, nullptr, modes.get(), 12),
                      CLFFT_INVALID_BUFFER_SIZE, "weights"));
  EXPECT_TRUE(refused(clfftSetNufftSign(handle, 0), CLFFT_INVALID_ARG_VALUE, "sign"));
  session().finish();
}

TEST_F(NufftCalls, HandlesOfOtherThingsAreRefused) {
  const Plan plan = planFor("c2c:8:s");
  EXPECT_TRUE(refused(clfftSetNufftSign(plan.get(), 1), CLFFT_INVALID_PLAN, "no non-uniform FFT"));
  const tools::NufftPlan nufft(context(), test.nufft);
  EXPECT_TRUE(refused(clfftSetPlanBatchSize(nufft.handle(), 1), CLFFT_INVALID_PLAN, "no plan"));
}

TEST_F(NufftCalls, ARunThatIsQueuedKeepsItsPoints) {
  NufftRig rig(session(), test);
  const Signal c = drawValues(dice, 50);
  const Signal expected = rig.run(CLFFT_NUFFT_FROM_POINTS, c);
  const tools::RealBuffer in(context(), CLFFT_SINGLE, tools::partsOf(c));
  const tools::RealBuffer out(context(), CLFFT_SINGLE, std::vector<double>(60));
  const QueueHandle other = createQueue(context(), session().device());
  const EventHandle gate = EventHandle::create("clCreateUserEvent", clCreateUserEvent, context());
  cl_event wait = gate.get();
  EventHandle done;
  ASSERT_EQ(clfftEnqueueNufft(rig.handle(), CLFFT_NUFFT_FROM_POINTS, 1, other.get(), 1, &wait,
                              done.receive(), in.get(), 0, out.get(), 0),
            CLFFT_SUCCESS);
  rig.setPoints(drawPoints(dice, test.nufft, Scatter::Radial, 50));
  EXPECT_LE(rig.errorOf(CLFFT_NUFFT_FROM_POINTS, dice), 2);
  ASSERT_EQ(clSetUserEventStatus(wait, CL_COMPLETE), CL_SUCCESS);
  waitFor(done);
  EXPECT_TRUE(out.read(session()) == expected);
}

TEST_F(NufftCalls, TheNormalOperatorFollowsTheSettings) {
  test.weights.assign(50, 3);
  const NufftRig rig(session(), test);
  const Signal f = drawValues(dice, 30);
  const Signal weighted = rig.run(CLFFT_NUFFT_NORMAL, f);
  ASSERT_EQ(clfftSetNufftWeights(rig.handle(), queue(), 0, nullptr, nullptr, 0), CLFFT_SUCCESS);
  tools::ErrorMeter meter;
  meter.add(weighted, rig.run(CLFFT_NUFFT_NORMAL, f), 3);
  EXPECT_LE(meter.relativeError(), 1e-4);

  ASSERT_EQ(clfftSetNufftSign(rig.handle(), 1), CLFFT_SUCCESS);
  test.weights.clear();
  test.nufft.sign = 1;
  EXPECT_TRUE(rig.run(CLFFT_NUFFT_NORMAL, f) ==
              NufftRig(session(), test).run(CLFFT_NUFFT_NORMAL, f));
}

TEST_F(NufftCalls, TheObserverSeesEachKernelAndMemoryIsCounted) {
  const size_t before = shim::tally().liveBufferBytes;
  const NufftRig rig(session(), test);
  std::vector<std::string> names;
  const clfftObserver note = [](const clfftKernelInfo* kernel, void* all) {
    static_cast<std::vector<std::string>*>(all)->emplace_back(kernel->name);
  };
  EXPECT_LE(rig.errorOf(CLFFT_NUFFT_FROM_POINTS, dice), 2);
  ASSERT_EQ(clfftSetNufftObserver(rig.handle(), note, &names), CLFFT_SUCCESS);
  const size_t launches = shim::tally().launches;
  EXPECT_LE(rig.errorOf(CLFFT_NUFFT_FROM_POINTS, dice), 2);
  ASSERT_EQ(names.size(), shim::tally().launches - launches);
  EXPECT_EQ(names.front(), "nufft_spread");
  EXPECT_EQ(rig.plan().memoryUsage(), shim::tally().liveBufferBytes - before);
}

TEST_F(NufftCalls, TheProfilerTimesItsRuns) {
  const Profiled profiled;
  {
    const NufftRig rig(session(), test);
    for (int run = 0; run < 2; ++run) EXPECT_LE(rig.errorOf(CLFFT_NUFFT_TO_POINTS, dice), 2);
  }
  const nlohmann::json figures = profiled.summary().at("transforms").at(0);
  EXPECT_EQ(figures.at("name"), "nufft:to-points:s:modes=6x5:vectors=1");
  EXPECT_EQ(figures.at("timed_runs"), 2);
}

TEST_F(NufftCalls, AnyFailureOfTheDriverLeavesAPlanThatWorksAgain) {
  NufftRig rig(session(), test);
  const Signal c = drawValues(dice, 50);
  const Signal expected = rig.run(CLFFT_NUFFT_FROM_POINTS, c);
  const tools::PointBuffer points(context(), test.nufft, test.points);
  const tools::RealBuffer in(context(), CLFFT_SINGLE, tools::partsOf(c));
  const BufferHandle out = buffer(30 * 8);
  for (size_t call = 1, failures = 1; failures > 0; call += 7) {
    const size_t before = shim::tally().failures;
    shim::failCall(call);
    clfftStatus status = setPoints(rig.handle(), points.get());
    if (status == CLFFT_SUCCESS)
      status = clfftEnqueueNufft(rig.handle(), CLFFT_NUFFT_FROM_POINTS, 1, queue(), 0, nullptr,
                                 nullptr, in.get(), 0, out.get(), 0);
    shim::failCall(0);
    failures = shim::tally().failures - before;
    EXPECT_NE(status, CLFFT_BUGCHECK);
    rig.setPoints(test.points);
    ASSERT_TRUE(rig.run(CLFFT_NUFFT_FROM_POINTS, c) == expected) << call;
  }
}

}  // namespace
}  // namespace clfft::test
