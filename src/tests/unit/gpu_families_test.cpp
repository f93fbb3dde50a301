// What the planner makes of the GPUs that only a compiler has seen.
#include <gtest/gtest.h>

#include <set>

#include "codegen/gpu/tile_layout.hpp"
#include "codegen/kernel.hpp"
#include "model/describe.hpp"
#include "plan/cost/occupancy.hpp"
#include "planning/families.hpp"
#include "planning/problems.hpp"

namespace clfft {
namespace {

DeviceTraits traitsOf(const char* vendor, const char* name, Count computeUnits = 40) {
  return portableTraits({.name = name, .vendor = vendor, .computeUnits = computeUnits});
}

std::vector<Pass> passesOf(const char* gpu, Count length, Precision precision) {
  test::Example problem = test::packed({length}, (Count{1} << 26) / length);
  problem.precision = precision;
  return planPasses(problem, test::gpuOf(gpu)).value().passes;
}

TEST(GpuFamilies, AreFoundHoweverTheDriverSpellsThem) {
  EXPECT_EQ(traitsOf("Arm", "Mali-G610 (Panfrost)"), traitsOf("ARM", "Mali-G78"));
  EXPECT_EQ(traitsOf("Qualcomm", "FD650"), traitsOf("QUALCOMM", "QUALCOMM Adreno(TM)"));
  EXPECT_EQ(traitsOf("Qualcomm", "FD650").unit.waveWidth, 64);
  EXPECT_EQ(traitsOf("AMD", "AMD Radeon RX 580 (radeonsi, polaris10)").unit,
            test::gpuOf("gfx906").unit);
  EXPECT_EQ(traitsOf("Charm", "G71"), traitsOf("", ""));
}

DeviceFacts nvidiaGpu(int capability) {
  return {.vendor = "NVIDIA", .limits = {1024, 49152}, .nvidiaCapability = capability};
}

TEST(GpuFamilies, NvidiasUnitsAreAsItPublishesThem) {
  // The capability, KiB of local memory, reserved bytes, resident groups, and double operations.
  for (const auto& [capability, local, reserved, groups, doubles] : {std::tuple(60, 64, 0, 32, 32),
                                                                     {61, 96, 0, 32, 4},
                                                                     {62, 64, 0, 32, 4},
                                                                     {70, 96, 0, 32, 32},
                                                                     {75, 64, 0, 16, 2},
                                                                     {80, 164, 1024, 32, 32},
                                                                     {86, 100, 1024, 16, 2},
                                                                     {87, 164, 1024, 16, 2},
                                                                     {89, 100, 1024, 24, 2},
                                                                     {90, 228, 1024, 32, 64},
                                                                     {100, 228, 1024, 32, 64},
                                                                     {110, 228, 1024, 24, 2},
                                                                     {120, 100, 1024, 24, 2}}) {
    SCOPED_TRACE(capability);
    const ComputeUnit unit = portableTraits(nvidiaGpu(capability)).unit;
    EXPECT_EQ(unit.localBytes, local * kKiB);
    EXPECT_EQ(unit.allocation.reserved, reserved);
    EXPECT_EQ(groupsByLocalMemory(0, unit), groups);
    EXPECT_EQ(unit.doubleOpsPerCycle, doubles);
  }
}

TEST(GpuFamilies, AnotherDriverForNvidiasGpuIsTakenAtItsWord) {
  DeviceFacts facts = nvidiaGpu(90);
  facts.imitatesNvidia = true;
  EXPECT_EQ(fastestTraits(facts), portableTraits(nvidiaGpu(90)));
  EXPECT_FALSE(buildsInParallel(facts));
  EXPECT_TRUE(buildsInParallel(nvidiaGpu(90)));
}

TEST(GpuFamilies, MaliWavesFollowTheGeneration) {
  for (const auto& [name, width] : {std::pair("Mali-T860", 1),
                                    {"Mali-G71", 4},
                                    {"Mali-G52 r1", 8},
                                    {"Mali-G76", 8},
                                    {"Mali-G710", 16},
                                    {"Mali-G720", 16}}) {
    EXPECT_EQ(traitsOf("ARM", name).unit.waveWidth, width) << name;
  }
}

TEST(GpuFamilies, AmdHasThreeArchitectures) {
  EXPECT_EQ(test::gpuOf("gfx906").unit.registers, 65536);
  EXPECT_EQ(test::gpuOf("gfx90a").unit.registers, 131072);
  EXPECT_EQ(test::gpuOf("gfx90a").unit.waveWidth, 64);
  EXPECT_EQ(test::gpuOf("gfx1100").unit.registers, 196608);
  // One RX 6800 XT: ROCm counts 36 work-group processors, and Mesa 72 compute units.
  const DeviceTraits rocm = test::gpuOf("gfx1030");
  const DeviceTraits mesa = traitsOf("AMD", "AMD Radeon RX 6800 XT (radeonsi, navi21)", 72);
  EXPECT_EQ(rocm.unit.waveWidth, 32);
  EXPECT_EQ(mesa.unit, rocm.unit);
  EXPECT_EQ(mesa.computeUnits, 36);
  EXPECT_EQ(rocm.computeUnits, 36);
  EXPECT_EQ(portableTraits(test::amdGpu("a later name", 36, 32)), rocm);
}

TEST(GpuFamilies, AnIntelUnitIsASubslice) {
  const DeviceTraits xe = test::gpuOf("tgllp");
  EXPECT_EQ(xe.computeUnits, 6);
  EXPECT_EQ(xe.unit.localBytes, 128 * kKiB);
  EXPECT_EQ(test::gpuOf("skl").computeUnits, 3);
  EXPECT_EQ(test::gpuOf("skl").unit.localBytes, 64 * kKiB);
  const DeviceTraits mesa = traitsOf("Intel", "Mesa Intel(R) Xe Graphics (TGL GT2)", 6);
  EXPECT_EQ(mesa.unit, xe.unit);
  EXPECT_EQ(mesa.computeUnits, 6);

  for (const char* gpu : {"skl", "tgllp", "dg2-g10"}) {
    EXPECT_EQ(passesOf(gpu, 4096, Precision::Single).size(), 1) << gpu;
    EXPECT_EQ(passesOf(gpu, 2048, Precision::Double).size(), 1) << gpu;
  }
}

TEST(GpuFamilies, APrimeThatWouldSpillBecomesAConvolution) {
  const auto steps = [](const char* gpu, Count prime, Precision precision) {
    return describeSteps(passesOf(gpu, prime, precision).front());
  };
  EXPECT_EQ(steps("tgllp", 23, Precision::Single), "dft 23");
  EXPECT_NE(steps("tgllp", 31, Precision::Single), "dft 31");
  EXPECT_NE(steps("skl", 31, Precision::Double), "dft 31");
  EXPECT_NE(steps("gfx1030", 43, Precision::Double), "dft 43");
  EXPECT_EQ(steps("nvidia", 31, Precision::Double), "dft 31");
}

// Two tiles of 32 KiB fill the local memory of a CDNA unit exactly.
TEST(GpuFamilies, CosinesStageTheirScatteredStores) {
  const DeviceTraits h100 = fastestTraits({.name = "NVIDIA H100",
                                           .vendor = "NVIDIA",
                                           .computeUnits = 132,
                                           .limits = {1024, 49152},
                                           .nvidiaCapability = 90});
  for (const int type : {3, 4}) {
    test::Example problem = test::packed({1024}, 1 << 17, Layout::Real, Layout::Real);
    problem.axes.front().basis = Basis::Cosine;
    problem.axes.front().type = type;
    const Pass pass = planPasses(problem, h100).value().passes.at(0);
    EXPECT_TRUE(tilingOf(bestSchedule(pass, h100).value().schedule).stagedStore);
  }
}

TEST(GpuFamilies, PaddingDoesNotCrowdOutAGroup) {
  const Pass pass = passesOf("gfx90a", 8192, Precision::Single).front();
  const Schedule schedule = bestSchedule(pass, test::gpuOf("gfx90a")).value().schedule;
  EXPECT_EQ(generateKernel(pass, schedule).localBytes, 32 * kKiB);
}

// Intel's compiler fits 128 of these groups in a subslice, which has 128 KiB.
TEST(GpuFamilies, PaddingDoesNotDoubleATileOnIntel) {
  const DeviceTraits dg2 = test::gpuOf("dg2-g10");
  const Pass pass = planPasses(test::packed({128, 128}, 1), dg2).value().passes.at(0);
  const Schedule schedule = bestSchedule(pass, dg2).value().schedule;
  ASSERT_EQ(groupSize(schedule), 32);
  EXPECT_EQ(generateKernel(pass, schedule).localBytes, kKiB);
}

TEST(LocalAllocation, TheMostWithinAShareIsWhatJustFits) {
  for (const LocalAllocation allocation :
       {LocalAllocation{.reserved = 1024, .granule = 1}, {.granule = 512}, {.powersOfTwo = true}}) {
    for (const Count share : {2048, 21845, 32767, 32768}) {
      EXPECT_LE(allocation.taken(allocation.mostWithin(share)), share);
      EXPECT_GT(allocation.taken(allocation.mostWithin(share) + 1), share);
    }
  }
}

TEST(TileLayout, ASwizzleGivesEachElementItsOwnPlaceAndSpreadsAColumn) {
  const std::vector<std::size_t> order{0, 1};
  for (const Count width : {16, 25, 64}) {
    const TileLayout layout({width, 17}, order, TileLayout::Swizzle{16, ceilDiv(width, 16)});
    std::set<Count> places;
    std::set<Count> firstColumnsBanks;
    for (Count row = 0; row < 17; ++row) {
      for (Count column = 0; column < width; ++column)
        places.insert(layout.address(std::vector{column, row}));
      firstColumnsBanks.insert(layout.address(std::vector{Count{0}, row}) % 16);
    }
    EXPECT_EQ(std::ssize(places), width * 17);
    EXPECT_LT(*places.rbegin(), layout.size());
    if (width != 25) {
      EXPECT_EQ(firstColumnsBanks.size(), 16);
    }
  }
}

}  // namespace
}  // namespace clfft
