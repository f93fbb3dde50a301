// Results against FFTW, on random data.
#include "device/fixture.hpp"
#include "support/random_case.hpp"

namespace clfft::test {
namespace {

class Accuracy : public DeviceTest, public testing::WithParamInterface<const char*> {};

TEST_P(Accuracy, MatchesFftw) {
  Case test = caseOf(GetParam());
  const Plan plan(context(), test.transform);
  EXPECT_EQ(check(session(), test, plan).fault, "");
  if (test.transform.kind() != tools::Kind::Complex || test.transform.points() > 1 << 16) return;
  test.transform.direction = CLFFT_BACKWARD;
  test.scale = 0.3F;
  expectRight(test);
}

// One of each kind of plan, at the sizes at which a real device needs it.
INSTANTIATE_TEST_SUITE_P(
    Cases, Accuracy,
    testing::Values("c2c:1:s:5", "c2c:16:s:100", "c2c:1024:s:9", "c2c:4096:d:3", "c2c:1001:s:20",
                    "c2c:31:d:40", "c2c:61:s:20", "c2c:149:s:11", "c2c:1072:s:5", "c2c:1009:d:9",
                    "c2c:65537:s:2", "c2c:600011:d", "c2c:1000000:d", "c2c:16777216:s",
                    "c2c:34x34:s", "c2c:168x134x40:s", "r2c:1024:s:9", "c2r:1024:d:9",
                    "r2c:945:s:9", "r2c:1048576:s", "c2r:177147:s:2", "r2c:53146:d:2",
                    "c2r:65242:s:2", "c2r:1920x270:s", "r2c:30x20x18:d:2", "dct2xdst3:256x100:s",
                    "dct4:1000:d:9", "conv:64x50:s:2", "c2c:1024:h:9",
                    "r2c:1024:s:9:integers=int16", "r2c:128x30:s:3:in=61x15:out=40"),
    [](const auto& test) {
      std::string name = test.param;
      std::replace_if(
          name.begin(), name.end(), [](char c) { return c == ':' || c == '='; }, '_');
      return name;
    });

class Property : public DeviceTest, public testing::WithParamInterface<size_t> {};

TEST_P(Property, RandomCasesAreRight) {
  shim::disguise(inventedDevices().at(GetParam()).disguise);
  for (unsigned round = 1; round <= rounds(6); ++round) {
    const unsigned seed = 100000 * GetParam() + round;
    SCOPED_TRACE("seed " + std::to_string(seed));
    expectRight(randomCase(seed, 3000));
  }
}

TEST_P(Property, RandomExtendedCasesAreRight) {
  shim::disguise(inventedDevices().at(GetParam()).disguise);
  for (unsigned round = 1; round <= rounds(4); ++round) {
    const unsigned seed = 100000 * GetParam() + round;
    SCOPED_TRACE("seed " + std::to_string(seed));
    expectRight(randomExtendedCase(seed, 2000));
  }
}

TEST_P(Property, RandomCasesInAwkwardBuffersAreRight) {
  shim::disguise(inventedDevices().at(GetParam()).disguise);
  for (unsigned round = 1; round <= rounds(3); ++round) {
    const unsigned seed = 100000 * GetParam() + round;
    SCOPED_TRACE("seed " + std::to_string(seed));
    expectRight(randomAwkwardCase(seed, 2000));
  }
}

TEST_P(Property, RandomPipelinesAreRight) {
  shim::disguise(inventedDevices().at(GetParam()).disguise);
  for (unsigned round = 1; round <= rounds(4); ++round) {
    const unsigned seed = 100000 * GetParam() + round;
    SCOPED_TRACE("seed " + std::to_string(seed));
    expectRight(randomPipelineCase(seed, 2000));
  }
}

// Five bins do not fill a tile's lines. Oclgrind notices if the spare ones read the filter.
TEST_P(Property, SpareLinesStayInsideTheFilter) {
  shim::disguise(inventedDevices().at(GetParam()).disguise);
  Case test = caseOf("rcorrxrlcorr:8x7:d:10:filter=4x5:origin=3x4");
  test.transform.in.strides = {11, 1};  // so that the filter's bins are far apart too
  test.transform.in.distance = 88;
  test.transform.out.strides = {70, 10};
  test.transform.out.distance = 1;
  expectRight(test);
}

INSTANTIATE_TEST_SUITE_P(Devices, Property, testing::Range(size_t{0}, inventedDevices().size()),
                         [](const auto& test) { return inventedDevices().at(test.param).name; });

using LargeFactor = DeviceTest;

TEST_F(LargeFactor, IsPermutedWithinItsLine) {
  shim::disguise(gpu(64, 8192));
  for (const char* name : {"c2c:786:s:3", "r2c:755:s:2", "dct3:1048:s:2"}) {
    const Outcome outcome = expectRight(caseOf(name, true));
    EXPECT_EQ(outcome.passes(), 1) << name;
    EXPECT_TRUE(contains(outcome.plan, "permute"));
  }
}

TEST_F(LargeFactor, IsPermutedOnACpuToo) {
  shim::disguise(cpu(4, 32768));
  for (const char* name : {"c2c:127:s:9", "c2c:802:d:5", "r2c:257:s:9", "c2r:1009:s:5"})
    EXPECT_TRUE(contains(expectRight(caseOf(name)).plan, "permute"));
}

TEST_F(LargeFactor, UpTo127IsRightByWhicheverAlgorithm) {
  shim::disguise(gpu(64, 8192));
  for (const char* name : {"c2c:804:s:3", "r2c:657:s:2", "dct3:1072:s:2", "c2r:127:s:9"})
    EXPECT_EQ(expectRight(caseOf(name, true)).passes(), 1) << name;
}

// The second transform saves its first elements where the first one did.
TEST_F(LargeFactor, IsPermutedTwiceInAConvolution) {
  shim::Disguise device = gpu(256, 32768);
  device.nvidiaMajor = 7;
  pretend(device);
  const Outcome outcome = expectRight(caseOf("conv:148:d"));
  EXPECT_TRUE(contains(outcome.plan, "permute, product, dft 4, twiddle 148, permute"))
      << outcome.plan;
}

// Such a GPU has the registers for a real butterfly of 61 doubles, but not for a complex one of 53.
// No device has a complex butterfly of 67.
TEST_F(LargeFactor, TakesRealButterfliesWhereComplexOnesDoNotFit) {
  shim::Disguise device = gpu(256, 32768);
  device.nvidiaMajor = 7;
  pretend(device);
  const std::vector<std::pair<const char*, const char*>> cases{
      {"c2c:53:d:70", "split parts, real dft 53, join parts"},
      {"c2c:354:d:9", "dft 6, twiddle 354, split parts, real dft 59, join parts"},
      {"c2c:4x53:d:9", "real dft 53"},
      {"r2c:61:d:70", "real dft 61"},
      {"c2r:183:d:9", "real dft 183"},
      {"c2c:67:s:70", "real dft 67"},
      {"r2c:83:s:70", "real dft 83"}};
  for (const auto& [name, steps] : cases) {
    const Outcome outcome = expectRight(caseOf(name));
    EXPECT_TRUE(contains(outcome.plan, steps)) << outcome.plan;
  }
}

using RealPlans = DeviceTest;

TEST_F(RealPlans, OddLengthsTakeRealStagesOnACpu) {
  shim::disguise(cpu(4, 32768));
  for (const char* name : {"r2c:225:s:9", "c2r:567:s:5", "r2c:105:d:7"})
    EXPECT_TRUE(contains(expectRight(caseOf(name)).plan, "real dft"));
}

TEST_F(RealPlans, BinsToSamplesAlongSeveralAxesNeedNoScratch) {
  const ScopedVariable avoided("CLFFT_REQUEST_LIB_NOMEMALLOC", "1");
  for (const shim::Disguise& device : {gpu(32, 2048), cpu(4, 4096)}) {
    pretend(device);
    for (const char* name : {"c2r:64x48:s:3", "c2r:50x35:d:2", "c2r:16x14x15:s"}) {
      const Outcome outcome = expectRight(caseOf(name));
      EXPECT_TRUE(contains(outcome.plan, "edges packed"));
      EXPECT_EQ(outcome.scratchBytes, 0) << name;
    }
  }
}

/// The parameter is a case, and some of the steps in its plan.
class OddRealLength : public DeviceTest,
                      public testing::WithParamInterface<std::pair<const char*, const char*>> {};

TEST_P(OddRealLength, TakesRealStagesOnAGpu) {
  pretend(gpu(64, 8192));
  const auto [name, steps] = GetParam();
  const Outcome outcome = expectRight(caseOf(name, true));
  EXPECT_TRUE(contains(outcome.plan, steps)) << outcome.plan;
}

INSTANTIATE_TEST_SUITE_P(
    Cases, OddRealLength,
    testing::Values(std::pair("r2c:945:s:3", "real dft 945"),
                    std::pair("c2r:1155:s:3", "real dft 1155"),
                    std::pair("rconv:225:d:3", "real dft 225, product, real dft 225"),
                    std::pair("dct3:105:s:9", "real dft 105"),
                    std::pair("r2c:15x6:s:9", "real dft 15, dft 6"),
                    std::pair("r2c:5625:s", "real dft 75, twiddle 5625"),
                    std::pair("c2r:657:s:2", "permute, twiddle 657, real dft 9"),
                    std::pair("r2c:365:s:2", "permute, mirror 365"),
                    std::pair("r2c:257:s:9", "permute, dft 128, mirror 256"),
                    std::pair("c2r:167:d:9", "crop 83, permute"),
                    std::pair("dst3:1009:s:2", "mirror 1008, dft 504, permute"),
                    std::pair("dct2:501:s:2", "real dft 3, twiddle 501, chirp")));

using ShortLines = DeviceTest;

// Each batch leaves its last vector partly empty.
TEST_F(ShortLines, MoveAsRunsOfWholeVectors) {
  for (const cl_uint lanes : {4, 16}) {
    pretend(cpu(lanes, 32768));
    const auto expectWholeVectors = [&](const Case& test) {
      const cl_uint fitting = lanes / (test.transform.precision == CLFFT_DOUBLE ? 2 : 1);
      EXPECT_TRUE(contains(expectRight(test).plan, "lanes " + std::to_string(fitting)))
          << describe(test);
    };
    for (const char* name : {"c2c:3:s:250", "c2c:5x3:s:125", "r2c:7:d:125", "c2r:10:s:250",
                             "c2r:5:s:250", "c2c:3:h:250", "r2c:7:d:125:integers=uint8"}) {
      expectWholeVectors(caseOf(name));
    }
    Case planes = caseOf("c2c:5:s:250", true);
    planes.transform.in.layout = planes.transform.out.layout = CLFFT_COMPLEX_PLANAR;
    expectWholeVectors(planes);
  }
}

/// On a small device, so that long plans are reached at small sizes.
class LongPlan : public DeviceTest, public testing::WithParamInterface<size_t> {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    shim::disguise(GetParam() == 0 ? gpu(16, 1024) : cpu(4, 2048));
  }
};

TEST_P(LongPlan, SplitsComplexLines) {
  EXPECT_GE(expectRight(caseOf("c2c:30030:s", true)).passes(), 3);
}

TEST_P(LongPlan, ConvolvesLargePrimes) {
  EXPECT_TRUE(contains(expectRight(caseOf("c2c:509:d:2")).plan, "filter"));
}

TEST_P(LongPlan, PermutesAPrimeWhoseConvolutionWouldNotFit) {
  for (const char* name : {"c2c:113:s:3", "c2r:226:s:2"}) {
    const Outcome outcome = expectRight(caseOf(name, true));
    EXPECT_TRUE(contains(outcome.plan, "permute"));
  }
}

TEST_P(LongPlan, PermutesColumnsOfALongPrimeOverThreePasses) {
  for (const char* name : {"c2c:8x769:s", "c2c:5x401:d:2", "r2c:14x257:s:2", "c2r:16x641:d"}) {
    for (const bool inPlace : {false, true})
      EXPECT_TRUE(contains(expectRight(caseOf(name, inPlace)).plan, "(permuted)")) << name;
  }
}

TEST_P(LongPlan, FoldsRealLines) {
  for (const char* name :
       {"r2c:2000:s:2", "c2r:2000:s:2", "r2c:1155:s", "c2r:1155:s", "r2c:401:s", "c2r:802:s"}) {
    Case test = caseOf(name, true);
    test.preCallback = test.postCallback = test.transform.batch == 2;
    EXPECT_GE(expectRight(test).passes(), 2) << name;
  }
}

TEST_P(LongPlan, TakesTwiceAPrimeAsPairsOfSamples) {
  for (const char* name : {"r2c:1018:s:2", "c2r:1018:d:3", "r2c:2036:d", "c2r:2036:s"}) {
    Case test = caseOf(name, true);
    test.postCallback = test.transform.batch == 2;
    const std::string steps = "dft 2, twiddle " + std::to_string(test.transform.lengths.front());
    EXPECT_TRUE(contains(expectRight(test).plan, steps + ", mirror, dft 2")) << name;
  }
}

TEST_P(LongPlan, FiltersLongLinesInThreePasses) {
  for (const char* name : {"corr:1200:s", "rlconv:1500:s:filter=999:origin=7"}) {
    EXPECT_EQ(expectRight(caseOf(name)).passes(), 3) << name;
  }
}

TEST_P(LongPlan, FiltersALongLineInOnePassIfTheFilterIsShort) {
  EXPECT_EQ(expectRight(caseOf("rlconv:1500:s:filter=99:origin=7")).passes(), 1);
}

TEST_P(LongPlan, PlacesLongCosineLines) {
  for (const char* name : {"dst2:1200:s", "dct3:1155:s:1:in=700:out=1000"}) {
    EXPECT_GE(expectRight(caseOf(name, true)).passes(), 2) << name;
  }
}

TEST_P(LongPlan, AvoidsScratchOnRequest) {
  const ScopedVariable request("CLFFT_REQUEST_LIB_NOMEMALLOC", "0");
  clfftSetup(nullptr);
  for (const char* name : {"c2c:8192:s", "c2c:2700:d:2"}) {
    const Outcome outcome = expectRight(caseOf(name, true));
    EXPECT_GE(outcome.passes(), 3);
    EXPECT_EQ(outcome.scratchBytes, 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Small, LongPlan, testing::Values(0, 1),
                         [](const auto& test) { return test.param == 0 ? "Gpu" : "Cpu"; });

}  // namespace
}  // namespace clfft::test
