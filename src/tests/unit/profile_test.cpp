// The profiler's figures, advice and reports, from made-up times.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "planning/families.hpp"
#include "profile/advice.hpp"
#include "profile/report_file.hpp"
#include "profile/summary.hpp"
#include "profile/timeline.hpp"
#include "runtime/environment.hpp"
#include "support/scoped.hpp"

namespace clfft {
namespace {

/// Square complex transforms on a large GPU, with one kernel that moves 16 bytes for each point.
TransformFigures ranOnGpu(Count side, Count batch, int runs, double seconds) {
  TransformFigures transform{.traits = test::hopper(), .bakes = 1, .bakeSeconds = 0.25};
  const auto length = static_cast<size_t>(side);
  transform.subject.name = {.lengths = {length, length}, .batch = static_cast<size_t>(batch)};
  transform.subject.problem.axes = {{{side, 1, 1}}, {{side, side, side}}};
  if (batch > 1) transform.subject.problem.loops = {{batch, side * side, side * side}};
  transform.origins.compiled = 1;
  transform.kernels.push_back({{0, "fft"}});
  for (int run = 0; run < runs; ++run) {
    ++transform.runs;
    for (Work* work : {&transform.work, &transform.kernels[0].work})
      work->add(seconds, static_cast<double>(16 * side * side * batch));
  }
  return transform;
}

Figures figuresOf(std::vector<TransformFigures> transforms) {
  return {.process = 42, .devices = {"A GPU"}, .transforms = std::move(transforms)};
}

using Kinds = std::vector<Advice::Kind>;

Kinds adviceOn(std::vector<TransformFigures> transforms) {
  Kinds kinds;
  for (const Advice& advice : advise(figuresOf(std::move(transforms))))
    kinds.push_back(advice.kind);
  return kinds;
}

TEST(Durations, AMillionHaveAnExactTotalAndAFairMedian) {
  Durations durations;
  EXPECT_FALSE(durations.statistics());
  for (int i = 1; i <= 1000000; ++i) durations.add(i);
  EXPECT_EQ(durations.count(), 1000000);
  EXPECT_EQ(durations.total(), 500000500000);
  const clfftStatistics statistics = durations.statistics().value();
  EXPECT_EQ(statistics.count, Durations::kReservoir);
  // Four standard errors of the median of 1024 uniform samples.
  EXPECT_NEAR(statistics.median, 500000, 62500);
}

TEST(Advice, NoneForLargeRunsOfAFastLength) {
  EXPECT_EQ(adviceOn({ranOnGpu(1024, 32, 1000, 3e-4), ranOnGpu(1000, 32, 1000, 3e-4)}), Kinds{});
}

TEST(Advice, ASlowLengthGetsAFastOneNearby) {
  const std::vector<Advice> advice = advise(figuresOf({ranOnGpu(1021, 32, 10, 1e-3)}));
  ASSERT_EQ(advice.size(), 1);
  EXPECT_EQ(advice[0].kind, Advice::Kind::Pad);
  EXPECT_NE(advice[0].text.find("padded, 1024x1024 should"), std::string::npos) << advice[0].text;
  EXPECT_LT(advice[0].savedSeconds, 10e-3);
}

TEST(Advice, ManyTinyRunsCouldBeOneBatchButAFewAreLeftAlone) {
  EXPECT_EQ(adviceOn({ranOnGpu(32, 1, 500, 3e-6)}), Kinds{Advice::Kind::Batch});
  EXPECT_EQ(adviceOn({ranOnGpu(32, 1, 5, 3e-6)}), Kinds{});
}

TEST(Advice, TinyRunsCountWhenTheyAreSpreadOutOrCostOnlyTheHost) {
  std::vector<TransformFigures> many;
  for (Count length = 2; length < 40; ++length) many.push_back(ranOnGpu(length, 1, 2, 3e-6));
  EXPECT_EQ(adviceOn(many), (Kinds{Advice::Kind::QuickEffort, Advice::Kind::Batch}));

  TransformFigures tiny = ranOnGpu(32, 1, 500, 3e-6);
  const TransformFigures large = ranOnGpu(1024, 32, 200, 3e-4);
  EXPECT_EQ(adviceOn({tiny, large}), Kinds{});
  tiny.hostSeconds = 500 * 50e-6;
  EXPECT_EQ(adviceOn({tiny, large}), Kinds{Advice::Kind::Batch});
}

TEST(Advice, QuickEffortIfManySizesCompileForLongerThanTheyRun) {
  std::vector<TransformFigures> sizes;
  for (Count i = 1; i <= 20; ++i) sizes.push_back(ranOnGpu(64, i, 1, 1e-4));
  EXPECT_EQ(adviceOn(sizes), Kinds{Advice::Kind::QuickEffort});
  for (TransformFigures& size : sizes) size.origins = {.diskCache = 1};
  EXPECT_EQ(adviceOn(sizes), Kinds{});
}

TEST(Advice, NoneAboutWhatTakesLittleOfTheTime) {
  TransformFigures rebaked = ranOnGpu(1021, 1, 500, 3e-6);
  rebaked.bakes = 500;
  rebaked.rebakes = 499;
  rebaked.rebakeSeconds = 0.01;
  EXPECT_EQ(adviceOn({rebaked}).at(0), Advice::Kind::KeepThePlan);
  EXPECT_EQ(adviceOn({rebaked, ranOnGpu(1024, 32, 10000, 3e-4)}), Kinds{});
}

TEST(Summary, TheTableIsSortedByTotalTimeAndSaysWhatIsMissing) {
  TransformFigures small = ranOnGpu(100, 1, 3, 2e-5);
  small.runs += 2;
  TransformFigures large = ranOnGpu(1000, 10, 2, 1e-3);
  large.origins.diskCache = 2;
  large.hostSeconds = 5e-4;
  large.scratchBytes = 3 << 19;
  Figures figures = figuresOf({small, large});
  figures.unlistedBakes = 7;
  EXPECT_EQ(summaryText(figures), R"(clFFT profile of process 42 on A GPU
transform           runs  total ms  median us  spread us   GB/s  host ms  bakes  bake ms  cache hits  scratch  layout
c2c:1000x1000:s:10     2     2.000     1000.0        0.0  160.0    0.500      1    250.0      2 of 3  1.5 MiB  out of place
  fft                  2     2.000     1000.0        0.0  160.0
c2c:100x100:s:1        5     0.060       20.0        0.0    8.0    0.000      1    250.0      0 of 1        0  out of place
  fft                  3     0.060       20.0        0.0    8.0
Not timed: 2 of the runs of c2c:100x100:s:1. They had not ended, had failed, or could not be followed.
Not listed: 7 bakes of transforms beyond the first 2, and their runs.
)");
}

TEST(Summary, TheJsonHasEveryFieldOfVersion1) {
  const auto expected =
      nlohmann::json::parse(test::contentsOf(CLFFT_TEST_DATA "/profile-v1.json")).flatten();
  TransformFigures transform = ranOnGpu(1000, 10, 2, 1e-3);
  transform.bakes = 5;
  transform.rebakes = 4;
  transform.rebakeSeconds = 0.125;
  const auto actual = nlohmann::json::parse(summaryJson(figuresOf({transform}))).flatten();
  for (const auto& [path, value] : expected.items()) EXPECT_EQ(actual.at(path), value) << path;
}

TEST(Summary, ADevicesNameStaysText) {
  Figures figures = figuresOf({});
  figures.devices = {"a \"b\" \\ \n\x01 \xae"};
  EXPECT_EQ(nlohmann::json::parse(summaryJson(figures)).at("devices").at(0).at("name"),
            "a \"b\" \\ \n\x01 \xc2\xae");
}

TEST(ReportFile, PlaceholdersAreFilledAndOtherPercentSignsStay) {
  const test::ScopedVariable rank("OMPI_COMM_WORLD_RANK", "3");
  EXPECT_EQ(withPlaceholdersFilled("%p-%r-%%p-%x-%"),
            std::to_string(processNumber()) + "-3-%p-%x-%");
}

TEST(Timeline, RunsAreWrittenByALaterCallAndNeverByTheDriversCallback) {
  const test::ScopedDirectory folder;
  const std::filesystem::path path = folder.path() / "trace.json";
  Timeline timeline(path.string());
  const QueuedRun run{.launches = std::make_shared<const std::vector<LaunchFacts>>(1)};
  for (int i = 0; i < 1000; ++i)
    timeline.addRun("c2c:2:s:1", run, {}, std::array{Span{1.0 * i, 1}});
  EXPECT_EQ(std::filesystem::file_size(path), 0);
  timeline.addCall("c2c:2:s:1", {});
  EXPECT_GT(nlohmann::json::parse(test::contentsOf(path)).at("traceEvents").size(), 2000);
}

TEST(Switches, TakeEveryUsualWordForOffAndOn) {
  const auto readWith = [](const char* value) {
    const test::ScopedVariable log("CLFFT_LOG", value);
    const test::ScopedVariable profile("CLFFT_PROFILE", value);
    const test::ScopedVariable trace("CLFFT_TRACE", value);
    const test::ScopedVariable cache("CLFFT_CACHE_MIB", *value == '1' ? "1" : "Off");
    return Environment::read();
  };
  for (const char* off :
       {"0", "0 ", "false", "False", "OFF", "no", "n", "none", "\"0\"", "disabled"}) {
    const Environment environment = readWith(off);
    EXPECT_TRUE(environment.profile.isEmpty()) << off;
    EXPECT_FALSE(environment.logs) << off;
    EXPECT_EQ(environment.cacheBytes, 0);
  }
  for (const char* on : {"1", "true", "TRUE", "On", "yes", "y", " enabled"})
    EXPECT_EQ(readWith(on).profile, (ProfileRequest{true, "", "clfft-trace-%p.json"})) << on;
  EXPECT_EQ(readWith("./Off").profile, (ProfileRequest{false, "./Off", "./Off"}));
}

TEST(RewritableFile, StartsEmptyReplacesItsEndAndHasOneWriter) {
  const test::ScopedDirectory folder;
  const std::filesystem::path path = folder.path() / "file";
  std::ofstream(path) << "an earlier report";
  RewritableFile file(path.string());
  EXPECT_EQ(test::contentsOf(path), "");
  file.replaceFrom(0, "[1, 2, 3]");
  EXPECT_THROW(RewritableFile{path.string()}, RewritableFile::InUse);
  EXPECT_EQ(test::contentsOf(path), "[1, 2, 3]");
  file.replaceFrom(2, "]");
  EXPECT_EQ(test::contentsOf(path), "[1]");
}

}  // namespace
}  // namespace clfft
