// The fitter, on timings that are made up from known coefficients.
#include "fit.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "model/describe.hpp"
#include "models.hpp"

namespace clfft::survey {
namespace {

DeviceFacts largeGpu() {
  return {.name = "Invented",
          .vendor = "NVIDIA",
          .computeUnits = 132,
          .limits = {1024, 49152},
          .nvidiaCapability = 90};
}

/// Every shape of the GPU list, with as many schedules as a survey, as a device with these costs
/// and a clock of 1.5 GHz would run them.
DeviceRows rowsWith(const GpuCoefficients& costs) {
  DeviceRows survey{largeGpu()};
  const DeviceTraits device = fastestTraits(survey.device);
  for (const std::string& name : shapesIn(CLFFT_SURVEY_FOLDER "/shapes-gpu.txt")) {
    if (isFused(name)) continue;
    const std::string shape = withBatch(name, std::size_t{256} << 20);
    const Pass whole = passesOf(shape, device).back();
    const Pass pass = asRated(whole, device);
    const std::vector<RatedSchedule> ranked = rankSchedules(whole, device);
    EXPECT_FALSE(ranked.empty()) << shape;
    for (std::size_t rank = 0; rank < ranked.size(); rank = 3 * rank / 2 + 1) {
      const auto& schedule = std::get<GpuSchedule>(ranked[rank].schedule);
      const double cycles = estimateCycles(
          pass, schedule, WorkCounter(pass, schedule).count(schedule), device, costs);
      const double share = toDouble(whole.lineCount()) / toDouble(pass.lineCount());
      survey.rows.push_back({shape, {{schedule}}, (costs.launch + share * cycles) / 1500});
    }
  }
  return survey;
}

TEST(Fit, FindsTheCoefficientsBehindItsRows) {
  const GpuCoefficients truth{
      .launch = 7000, .shortColumnRun = 1200, .busyBarrier = 2500, .busyOperation = 2};
  Fit<GpuCostModel> fit;
  fit.add(rowsWith(truth));
  const GpuCoefficients found = fit.coefficients();
  EXPECT_NEAR(found.launch / truth.launch, 1, 0.1);
  EXPECT_NEAR(found.shortColumnRun / truth.shortColumnRun, 1, 0.1);
  EXPECT_NEAR(found.busyBarrier / truth.busyBarrier, 1, 0.1);
  EXPECT_EQ(fit.regretOf(truth).alone.mean, 0);
  EXPECT_LT(fit.heldOutRegret().alone.mean, fit.regretOf({}).alone.mean / 4);
}

TEST(Fit, RefusesARowWhoseScheduleIsForAnotherShape) {
  const Row row{"tile:c2c:256:s:64", fusionChoiceIn("threaded radices=8x8 threads=8").value(), 1};
  EXPECT_THROW(Fit<GpuCostModel>().add({largeGpu(), {row}}), std::runtime_error);
}

TEST(Fit, RefusesARowWhoseKernelHasChanged) {
  const DeviceTraits device = fastestTraits(largeGpu());
  const std::string shape = "tile:c2c:256:s:64";
  const Pass pass = passesOf(shape, device).front();
  const LaunchPlan launch{.passes = {{pass, rankSchedules(pass, device).front().schedule}}};
  Row row{shape, choiceOf(launch), 1,
          timedKernelOf(launch, "8 bytes spill stores, 4 bytes spill loads\nUsed 40 registers")};
  EXPECT_EQ(row.kernel.value().registers, 40);
  EXPECT_EQ(row.kernel.value().spills, 8);
  EXPECT_NO_THROW(Fit<GpuCostModel>().add({largeGpu(), {row}}));
  row.kernel.value().digest = "0123456789";
  EXPECT_THROW(Fit<GpuCostModel>().add({largeGpu(), {row}}), std::runtime_error);
}

TEST(Rows, MustHaveADigest) {
  const std::string path = testing::TempDir() + "clfft-rows.jsonl";
  const auto rowsWithOnly = [&](const Row& row) {
    std::ofstream(path) << lineOf(largeGpu()) << "\n" << lineOf(row) << "\n";
    return readRows(path).at(0).rows;
  };
  Row row{"tile:c2c:64:s:64", fusionChoiceIn("threaded radices=8x8 threads=8").value(), 1};
  EXPECT_THROW(rowsWithOnly(row), std::runtime_error);
  row.kernel = {.digest = "0123456789"};
  EXPECT_EQ(rowsWithOnly(row).at(0).kernel.value().digest, "0123456789");
  std::filesystem::remove(path);
}

TEST(Shapes, AFactorGivesThePairThatARuleWouldWrite) {
  const DeviceTraits device = fastestTraits(largeGpu());
  for (const auto& [rest, first, second] :
       {std::tuple("-by-512:r2c:131072:s:8", "r2c_512", "fft_256"),
        std::tuple("-by-512:c2r:131072:s:8", "fft_256", "c2r_512"),
        std::tuple("-by-4:c2c:640x480:s:8", "fft_640x4", "fft_120"),
        std::tuple("-by-10-packed:c2r:64x60:s:8", "fft_6", "c2r_10x64"),
        std::tuple("-by-10:c2r:64x60x50:d:8", "fft_50x6", "c2r_10x64")}) {
    const std::vector<Pass> pair = fusedPassesOf(std::string("fused") + rest, device);
    EXPECT_EQ(shortName(pair.at(0)), first);
    EXPECT_EQ(shortName(pair.at(1)), second);
    EXPECT_EQ(passesOf(std::string("first") + rest, device), std::vector{pair[0]});
    EXPECT_EQ(passesOf(std::string("second") + rest, device), std::vector{pair[1]});
  }
  for (const char* shape : {"fused-by-7:r2c:4096:s:1", "fused-by-4:c2c:4096:s:1",
                            "fused-by-64:c2c:64x64:s:1", "fused-by-:c2c:64x64:s:1",
                            "fused-by-4-packed:r2c:64x64:s:1", "fused-by-4-packed:c2r:63x64:s:1"})
    EXPECT_THROW(fusedPassesOf(shape, device), std::invalid_argument) << shape;
}

TEST(Shapes, AnUnknownFormIsRefused) {
  for (const char* shape : {"rows:c2c:64:s:1", "split-in-place:c2c:8x8:s:1", "columns:c2c:64:s:1"})
    EXPECT_THROW(passesOf(shape, {}), std::invalid_argument) << shape;
  for (const char* shape : {"fused:c2r:64x64:s:1", "fused-split:r2c:64x64:s:1", "fused:c2c:64:s:1"})
    EXPECT_THROW(fusedPassesOf(shape, {}), std::invalid_argument) << shape;
}

}  // namespace
}  // namespace clfft::survey
