// The kernels that only a CPU gets, at each width of vector.
#include <array>

#include "device/fixture.hpp"
#include "support/random_case.hpp"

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

// Each row starts at another place in a cache line. The last piece of 265 bins is a whole one.
TEST_P(Streaming, LongRowsNeedNotStartOnCacheLines) {
  pretend(cpu(GetParam(), 1 << 17));
  for (const char* name : {"c2c:243:s:37", "r2c:528:s:33", "c2r:225:d:19", "dct2:450:s:35"})
    expectRightAndStreamed(caseOf(name));
  Case planar = caseOf("c2c:250:d:21");
  planar.transform.out.layout = CLFFT_COMPLEX_PLANAR;
  planar.transform.out.distance = 253;
  planar.transform.out.start = 3;
  expectRightAndStreamed(planar);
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

/// Its cache is just large enough for chains over items of this size.
shim::Disguise cpuForItemsOf(size_t bytes, cl_uint lanes, cl_ulong localBytes) {
  shim::Disguise device = cpu(lanes, localBytes);
  device.cacheBytes = 16 * bytes;
  return device;
}

// Of the four places, some serve one block more than others.
TEST_P(Vectors, ABatchSharesARingInScratch) {
  for (const Case& test : {caseOf("c2c:4096:s:11", true), caseOf("c2c:1543:s:9")}) {
    pretend(cpuForItemsOf(65536, GetParam(), 16384));
    const Outcome outcome = expectRight(test);
    EXPECT_TRUE(contains(outcome.plan, "in a ring of 4")) << outcome.plan;
    EXPECT_LE(outcome.scratchBytes, 4 * 32768);
  }
}

TEST_P(Vectors, ABatchSharesARingInItsOutput) {
  for (const char* name : {"c2c:64x64:s:17", "c2r:64x64:d:18", "c2c:16x16x16:s:19"}) {
    pretend(cpuForItemsOf(34816, GetParam(), 16384));
    const Outcome outcome = expectRight(caseOf(name));
    EXPECT_TRUE(contains(outcome.plan, "in a ring of 4")) << outcome.plan;
    EXPECT_TRUE(contains(outcome.plan, "streamed store")) << outcome.plan;
    EXPECT_EQ(outcome.scratchBytes, 0);
  }
}

// One vector holds both the last sample and the padding after it.
TEST_P(Vectors, ColumnsMayEndInPadding) {
  EXPECT_TRUE(contains(expectRight(caseOf("c2c:4099:s:4")).plan, "steps: chirp"));
}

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

// With 16 lanes they take two loops, and the last vector is partial.
TEST_P(Vectors, APostCallbackSeesRowsThatArePagesApartOnce) {
  Case test = caseOf("c2c:48:s:149");
  test.transform.out.distance = 512;
  test.postCallback = true;
  EXPECT_TRUE(contains(expectRight(test).plan, "lanes " + std::to_string(GetParam())));
}

// The first lane has residue 0, whose mirror images are not stored. Among them is bin N / 2.
TEST_P(Vectors, ALongRealLineStoresEachBinOnce) {
  for (const char* name : {"r2c:8192:s", "r2c:9000:s", "r2c:6615:d"}) {
    Case test = caseOf(name);
    test.indexedPost = true;
    EXPECT_EQ(expectRight(test).passes(), 2) << name;
  }
}

/// The same case with so many items, whose elements take turns in memory.
Case interleaved(Case test, size_t items) {
  test.transform.batch = items;
  for (tools::DataLayout* side : {&test.transform.in, &test.transform.out}) {
    for (size_t& stride : side->strides) stride *= items;
    side->distance = 1;
  }
  return test;
}

// A split, a real one in both directions, the rows of real pictures, and Bluestein's algorithm.
TEST_P(Vectors, AFewInterleavedLinesFillTheLanes) {
  for (const char* name :
       {"c2c:4608:s", "r2c:8192:s", "c2r:9000:s", "r2c:60x70:s", "c2r:60x70:s", "c2c:1543:s"}) {
    const std::string plan = expectRight(interleaved(caseOf(name), 3)).plan;
    EXPECT_TRUE(contains(plan, "for 3 interleaved lines")) << plan;
  }
}

// With narrow vectors those lines make up the rows, and the map is along another axis.
TEST_P(Vectors, InterleavedLinesKeepTheSignsOfTheirMaps) {
  for (const char* name : {"dst2xdst3:5x4:s", "dct4xdct1:9x12:s", "dst3xdct4:13x9:s"}) {
    for (const size_t items : {3, 5}) expectRight(interleaved(caseOf(name), items));
  }
}

// Each line is too long for a run, and no axis of it fills a vector.
TEST_P(Vectors, ARowMaySpanSeveralShortAxes) {
  for (const char* name : {"c2c:3x50:s:40", "r2c:3x2x20:s:40", "c2r:6x30:d:24"})
    expectRight(caseOf(name));
}

INSTANTIATE_TEST_SUITE_P(Lanes, Vectors, testing::Values(4, 8, 16),
                         testing::PrintToStringParamName());

using InterleavedLines = DeviceTest;

TEST_F(InterleavedLines, RandomCasesOnACpuAreRight) {
  unsigned met = 0;
  const unsigned wanted = rounds(8);
  for (unsigned seed = 0; met < wanted && seed < 100 * wanted; ++seed) {
    Case test = (seed % 3 == 0 ? randomCase : randomPipelineCase)(seed, 6000);
    if (test.transform.points() < 100 || test.transform.transposed) continue;
    test = interleaved(test, std::array<size_t, 5>{3, 2, 3, 5, 6}.at(seed % 5));
    test.transform.effort.reset();
    test.smallBuffers = false;
    test.inSlices = seed % 7 == 0;
    SCOPED_TRACE("seed " + std::to_string(seed));
    shim::Disguise device = cpu(seed % 2 == 0 ? 16 : 8, seed % 4 < 2 ? 32768 : 8192);
    if (seed % 8 < 4) device.cacheBytes = 1 << 20;
    pretend(device);
    met += contains(expectRight(test).plan, "interleaved lines") ? 1 : 0;
  }
  EXPECT_EQ(met, wanted);
}

using Rings = DeviceTest;

TEST_F(Rings, RandomBatchesOnACpuAreRight) {
  unsigned rings = 0;
  const unsigned wanted = rounds(4);
  for (unsigned seed = 0; rings < wanted && seed < 1000 * wanted; ++seed) {
    Case test = (seed % 3 == 0 ? randomCase : randomPipelineCase)(seed, 1000);
    Transform& t = test.transform;
    const auto hasBatchLast = [](const tools::DataLayout& side) {
      return side.distance > std::ranges::max(side.strides);
    };
    if (t.transformedPoints() < 250 || !hasBatchLast(t.in) || !hasBatchLast(t.out)) continue;
    const size_t item = std::max(t.bufferBytes(t.in), t.bufferBytes(t.out)) / t.batch;
    t.batch = 17 + seed % 4;
    t.effort.reset();
    test.smallBuffers = false;
    SCOPED_TRACE("seed " + std::to_string(seed));
    // A ring in the output needs a batch that outgrows the cache. A prime length needs a larger
    // cache, because its items grow in scratch.
    pretend(cpuForItemsOf(seed % 2 == 0 ? item : 8 * item, 4, 4096));
    rings += contains(expectRight(test).plan, "in a ring of") ? 1 : 0;
  }
  EXPECT_EQ(rings, wanted);
}

}  // namespace
}  // namespace clfft::test
