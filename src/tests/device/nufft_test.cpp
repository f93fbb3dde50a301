// The results of non-uniform FFTs, against direct sums.
#include <numbers>
#include <numeric>

#include "device/fixture.hpp"
#include "opencl/query.hpp"
#include "support/nufft_case.hpp"

namespace clfft::test {
namespace {

constexpr auto kTo = CLFFT_NUFFT_TO_POINTS;
constexpr auto kFrom = CLFFT_NUFFT_FROM_POINTS;

std::complex<long double> dot(const Signal& a, const Signal& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), std::complex<long double>(),
                               std::plus(), [](auto x, auto y) { return std::conj(x) * y; });
}

class NufftResults : public DeviceTest {
 protected:
  [[nodiscard]] bool isSimulated() const {
    return tools::deviceName(session().device()).find("Oclgrind") != std::string::npos;
  }

  Dice dice{1};
};

class RandomNuffts : public NufftResults, public testing::WithParamInterface<unsigned> {};

TEST_P(RandomNuffts, AreRightAdjointAndRepeatable) {
  const bool hasDouble = tools::hasDouble(session().device());
  const auto properties =
      query<cl_command_queue_properties>(session().device(), CL_DEVICE_QUEUE_PROPERTIES);
  const size_t size = isSimulated() ? 40 : 400;
  for (unsigned round = 0; round < rounds(1); ++round) {
    const unsigned seed = GetParam() + 1001 * round;
    const RandomNufft drawn = randomNufft(seed, size, hasDouble);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + describe(drawn));
    pretend(drawn.disguise);
    const Session own(session().device(),
                      drawn.isOutOfOrder ? properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    const NufftRig rig(own, drawn.test);
    const Signal f = drawValues(dice, rig.inputLength(kTo));
    const Signal c = drawValues(dice, rig.inputLength(kFrom));
    const Signal atPoints = rig.run(kTo, f);
    const Signal fromPoints = rig.run(kFrom, c);
    EXPECT_LE(rig.errorOf(kTo, dice), 2);
    EXPECT_LE(rig.errorOf(kFrom, dice), 2);
    if (drawn.test.nufft.kind == CLFFT_NUFFT_MODES) {
      EXPECT_LE(rig.errorOf(CLFFT_NUFFT_NORMAL, dice), 2);
    }
    EXPECT_TRUE(rig.run(kTo, f) == atPoints);
    EXPECT_TRUE(rig.run(kFrom, c) == fromPoints);
    // The rounding is that of the fine grid, which a small upsampling magnifies.
    const long double unit = drawn.test.nufft.precision == CLFFT_DOUBLE ? 0x1p-52 : 0x1p-23;
    const long double sizes = std::sqrt(std::abs(dot(c, c) * dot(atPoints, atPoints))) +
                              std::sqrt(std::abs(dot(f, f) * dot(fromPoints, fromPoints)));
    EXPECT_LE(std::abs(dot(c, atPoints) - dot(fromPoints, f)), 100 * unit * sizes);
    clfftTeardown();
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomNuffts, testing::Range(0U, 24U));

TEST_F(NufftResults, SinglePrecisionKeepsItsDigitsForManyModes) {
  NufftCase test{{.lengths = {300000}, .tolerance = 1e-6}};
  test.points = drawPoints(dice, test.nufft, Scatter::Uniform, 6);
  const NufftRig rig(session(), test);
  EXPECT_LE(rig.errorOf(kTo, dice), 2);
  EXPECT_LE(rig.errorOf(kFrom, dice), 2);
}

TEST_F(NufftResults, SinglePrecisionKeepsItsDigitsForFarSets) {
  NufftCase test{{.kind = CLFFT_NUFFT_FREQUENCIES, .lengths = {1}, .tolerance = 1e-6}};
  test.points = drawPoints(dice, test.nufft, Scatter::Uniform, 200);
  test.frequencies = drawPoints(dice, test.nufft, Scatter::Uniform, 200);
  for (auto& point : test.points) point[0] = static_cast<float>(5000 + 70 * point[0]);
  for (auto& frequency : test.frequencies)
    frequency[0] = static_cast<float>(100 * frequency[0] - 3000);
  EXPECT_LE(NufftRig(session(), test).errorOf(kFrom, dice), 2);
}

// No average hides the window's error here.
TEST_F(NufftResults, TheHighestModeAloneIsWithinTheToleranceAtEachPoint) {
  for (const double tolerance : {1e-2, 1e-4, 1e-6}) {
    NufftCase test{{.lengths = {16, 16}, .tolerance = tolerance}};
    test.points = drawPoints(dice, test.nufft, Scatter::Uniform, 2000);
    Signal modes(256);
    modes[0] = 1;
    const Signal actual = NufftRig(session(), test).run(kTo, modes);
    const Signal expected = tools::directSums({{-8, -8, 0}}, modes, test.points, -1);
    for (size_t j = 0; j < actual.size(); ++j)
      ASSERT_LE(std::abs(actual[j] - expected[j]), 2 * tolerance) << j;
  }
}

TEST_F(NufftResults, EqualValuesAtOnePointAddUp) {
  for (const shim::Disguise& device : {shim::Disguise(), gpu(256, 32768)}) {
    pretend(device);
    NufftCase test{{.lengths = {3, 2}, .tolerance = 1e-6}};
    test.points = drawPoints(dice, test.nufft, Scatter::AllEqual, 400000);
    EXPECT_LE(NufftRig(session(), test).errorOf(kFrom, Signal(test.points.size(), {0.3F, 0.7F})),
              2);
  }
}

struct Setting {
  shim::Disguise device;
  tools::Nufft nufft;
};

class ManyPoints : public NufftResults, public testing::WithParamInterface<Setting> {};

INSTANTIATE_TEST_SUITE_P(
    Settings, ManyPoints,
    testing::Values(Setting{{}, {.lengths = {40, 36, 50}, .tolerance = 1e-3}},
                    Setting{{}, {.lengths = {900, 700}, .tolerance = 1e-5}},
                    Setting{gpu(64, 32768), {.lengths = {9, 12, 20}, .tolerance = 1e-2}},
                    Setting{
                        gpu(64, 32768),
                        {.precision = CLFFT_DOUBLE, .lengths = {9, 12, 20}, .tolerance = 1e-2}}),
    [](const auto& each) { return std::to_string(each.index); });

// Enough points and tiles for several passes of the sort, and for interpolation to use it.
TEST_P(ManyPoints, GiveTheSameInAnyCompany) {
  pretend(GetParam().device);
  if (GetParam().nufft.precision == CLFFT_DOUBLE && !tools::hasDouble(session().device()))
    GTEST_SKIP();
  NufftCase many{GetParam().nufft};
  many.points = drawPoints(dice, many.nufft, Scatter::Radial, isSimulated() ? 600 : 60000);
  NufftRig rig(session(), many);
  const Signal f = drawValues(dice, rig.inputLength(kTo));
  Signal c(many.points.size());
  c.front() = c.back() = 1;
  const Signal atAll = rig.run(kTo, f);
  EXPECT_TRUE(rig.run(kTo, f) == atAll);
  const Signal fromAll = rig.run(kFrom, c);

  rig.setPoints({many.points.front(), many.points.back()});
  EXPECT_LE(rig.errorOf(kTo, f), 2);
  EXPECT_TRUE(rig.run(kTo, f) == Signal({atAll.front(), atAll.back()}));
  tools::ErrorMeter meter;
  meter.add(fromAll, rig.run(kFrom, {1, 1}), 1);
  EXPECT_LE(meter.relativeError(), 1e-5);
}

TEST_F(NufftResults, NewPointsNeedNoBuild) {
  NufftCase test{{.lengths = {20, 12}, .tolerance = 1e-3}};
  test.points = drawPoints(dice, test.nufft, Scatter::Uniform, 300);
  NufftRig rig(session(), test);
  const Signal c = drawValues(dice, 300);
  const Signal first = rig.run(kFrom, c);
  EXPECT_LE(rig.errorOf(kTo, dice), 2);
  const shim::Tally before = shim::tally();
  for (const size_t count : {6000, 0, 1}) {
    rig.setPoints(drawPoints(dice, test.nufft, Scatter::Clustered, count));
    EXPECT_LE(rig.errorOf(kFrom, dice), 2);
    EXPECT_LE(rig.errorOf(kTo, dice), 2);
  }
  rig.setPoints(test.points);
  EXPECT_TRUE(rig.run(kFrom, c) == first);
  EXPECT_EQ(shim::tally().sourceBuilds, before.sourceBuilds);
  EXPECT_EQ(shim::tally().binaryBuilds, before.binaryBuilds);
}

TEST_F(NufftResults, EarlierSetsLeaveNoTraceInType3) {
  NufftCase test{{.kind = CLFFT_NUFFT_FREQUENCIES, .lengths = {1}, .tolerance = 1e-3}};
  test.points = {{-1}, {0.5}, {1}};
  test.frequencies = {{-30}, {30}};
  NufftRig used(session(), test);
  test.frequencies = {{-22}, {22}};
  used.setPoints(test.points, test.frequencies);
  EXPECT_LE(used.errorOf(kFrom, dice), 2);
  EXPECT_TRUE(used.run(kFrom, {1, 2, 3}) == NufftRig(session(), test).run(kFrom, {1, 2, 3}));
}

TEST_F(NufftResults, VectorsAreSlicedToFit) {
  NufftCase test{{.lengths = {1000}, .tolerance = 1e-3}, {}, {}, {}, 7};
  test.points = drawPoints(dice, test.nufft, Scatter::Uniform, 20);
  const NufftRig whole(session(), test);
  EXPECT_LE(whole.errorOf(kTo, dice), 2);
  const NufftRig sliced(session(), test);
  shim::refuseFrom(60000);  // the modes take 56000 bytes
  EXPECT_LE(sliced.errorOf(kTo, dice), 2);
  EXPECT_LE(sliced.errorOf(kFrom, dice), 2);
  EXPECT_TRUE(contains(whole.plan().description(), "vectors 7"));
  EXPECT_TRUE(contains(sliced.plan().description(), "vectors 3"));
}

}  // namespace
}  // namespace clfft::test
