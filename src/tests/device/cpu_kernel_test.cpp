// The kernels that only a CPU gets, at each width of vector.
#include "device/fixture.hpp"

namespace clfft::test {
namespace {

class Streaming : public DeviceTest, public testing::WithParamInterface<cl_uint> {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    shim::disguise(cpu(GetParam(), 32768));
  }

  void expectRightAndStreamed(const Case& test) {
    EXPECT_TRUE(contains(expectRight(test).plan, "prefetched load, streamed store"));
  }
};

// A streaming store that is not aligned would crash.
TEST_P(Streaming, RowsMayStartAnywhere) {
  Case test = caseOf("c2c:24:s:101");
  for (const size_t start : {0, 2, 8, 16}) {
    test.transform.out.start = start;
    expectRightAndStreamed(test);
  }
}

TEST_P(Streaming, ARowMayEndInsideACacheLine) {
  Case test = caseOf("r2c:300:s:70");
  test.transform.out.distance = 160;
  expectRightAndStreamed(test);
}

TEST_P(Streaming, ColumnsMayBePlanar) {
  Case test = caseOf("batchxc2c:48x20:d:3");
  test.transform.out.layout = CLFFT_COMPLEX_PLANAR;
  expectRightAndStreamed(test);
}

TEST_P(Streaming, CosinesAreStoredInTheOrderOfMemory) {
  expectRightAndStreamed(caseOf("dct3:48:s:70"));
}

// Their pieces are gathered first. With 136 points, the last piece is a short one.
TEST_P(Streaming, RowsMayStartAtTheSamePlaceInEachPage) {
  expectRightAndStreamed(caseOf("c2c:128:s:40"));
  Case test = caseOf("c2c:136:d:20");
  test.transform.out.layout = CLFFT_COMPLEX_PLANAR;
  test.transform.out.distance = 256;
  expectRightAndStreamed(test);
}

INSTANTIATE_TEST_SUITE_P(Lanes, Streaming, testing::Values(4, 8, 16),
                         testing::PrintToStringParamName());

class Vectors : public DeviceTest, public testing::WithParamInterface<cl_uint> {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    shim::Disguise device = cpu(GetParam(), 32768);
    device.cacheBytes = 1 << 20;
    shim::disguise(device);
  }
};

// The 126 columns of the spectrum leave the last vector partly empty.
TEST_P(Vectors, ACoreTakesEachItemThroughAllPasses) {
  for (const bool inPlace : {false, true}) {
    const std::string plan = expectRight(caseOf("r2c:250x64:s:12", inPlace)).plan;
    EXPECT_TRUE(contains(plan, "fused: passes 1 to 2 in one launch, blocks 12")) << plan;
  }
}

// One vector holds both the last sample and the padding after it.
TEST_P(Vectors, ColumnsMayEndInPadding) {
  EXPECT_TRUE(contains(expectRight(caseOf("c2c:4099:s:4")).plan, "steps: chirp"));
}

// With 16 lanes they take two loops, and the last vector is partial.
// With 16 lanes, their pieces are gathered first.
TEST_P(Vectors, RowsMayBeAboutAPageApart) {
  pretend(cpu(GetParam(), 1 << 18));
  for (const char* name : {"r2c:1024:s:127", "c2r:1024:s:64", "dct2:1024:s:64", "c2c:1024:h:64"}) {
    const std::string plan = expectRight(caseOf(name)).plan;
    EXPECT_TRUE(contains(plan, "lanes " + std::to_string(GetParam()))) << name;
  }
  Case planar = caseOf("c2c:300:s:64");
  planar.transform.out.layout = CLFFT_COMPLEX_PLANAR;
  planar.transform.out.distance = 1022;
  expectRight(planar);
}

TEST_P(Vectors, APostCallbackSeesRowsThatArePagesApartOnce) {
  Case test = caseOf("c2c:48:s:149");
  test.transform.out.distance = 512;
  test.postCallback = true;
  EXPECT_TRUE(contains(expectRight(test).plan, "lanes " + std::to_string(GetParam())));
}

INSTANTIATE_TEST_SUITE_P(Lanes, Vectors, testing::Values(4, 8, 16),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace clfft::test
