// How many trips through memory whole jobs take, and how much scratch.
#include <gtest/gtest.h>

#include "codegen/kernel.hpp"
#include "model/access.hpp"
#include "model/text.hpp"
#include "plan/choices.hpp"
#include "planning/families.hpp"
#include "planning/formulas.hpp"

namespace clfft::test {
namespace {

constexpr Count kMebibyte = Count{1} << 20;

FormulaJob jobNamed(const std::string& name) {
  const std::vector<FormulaJob> jobs = formulaJobs();
  return jobs.at(std::ranges::find(jobs, name, &FormulaJob::name) - jobs.begin());
}

Choice choiceFor(const FormulaJob& job, const DeviceTraits& device = hopper()) {
  return bestChoice(requestFor(job), device).value();
}

/// Those that load or store at least a sixteenth of what the largest does.
Count largePasses(const Choice& choice) {
  std::vector<Count> bytes;
  for (const Pass& pass : choice.plan.passes)
    bytes.push_back(accessOf(pass, Side::In).bytes + accessOf(pass, Side::Out).bytes);
  const Count most = std::ranges::max(bytes);
  return std::ranges::count_if(bytes, [&](Count each) { return 16 * each >= most; });
}

TEST(FormulaPlans, JobsTakeFewPassesOnAnH100) {
  struct Bounds {
    const char* job;
    Count passes;
    Count largePasses;
    Count scratchMebibytes;
  };
  // The spectrogram of the first two has 513 MiB, and their frames have 1024. Six fields of 256^3
  // have 384.
  for (const auto& [job, passes, large, scratch] : {Bounds{"welch", 5, 1, 18},
                                                    {"denoise", 2, 2, 0},
                                                    {"channeliser", 1, 1, 0},
                                                    {"refocus", 4, 4, 136},
                                                    {"split_step", 3, 3, 0},
                                                    {"phase_correlation", 4, 4, 528},
                                                    {"navier_stokes", 12, 12, 441},
                                                    {"chirp_z", 1, 1, 0},
                                                    {"analytic", 1, 1, 0}}) {
    const Choice choice = choiceFor(jobNamed(job));
    EXPECT_LE(std::ssize(choice.plan.passes), passes) << job;
    EXPECT_LE(largePasses(choice), large) << job;
    EXPECT_LE(choice.plan.scratchBytes, scratch * kMebibyte) << job;
  }
}

TEST(FormulaPlans, NoFamilyStoresASpectrogramOrFrames) {
  for (const DeviceFamily& family : deviceFamilies()) {
    if (family.name == "tiny") continue;  // no frame fits its tile
    EXPECT_LE(choiceFor(jobNamed("welch"), family.traits).plan.scratchBytes, 18 * kMebibyte)
        << family.name;
    EXPECT_EQ(choiceFor(jobNamed("denoise"), family.traits).plan.scratchBytes, 0) << family.name;
  }
}

TEST(FormulaPlans, EveryJobHasKernelsOnEachKindOfDevice) {
  for (const DeviceFamily& family : familiesNamed({"avx2", "gfx906", "tiny"})) {
    for (const FormulaJob& job : formulaJobs()) {
      const Choice choice = choiceFor(job, family.traits);
      for (const LaunchPlan& launch : choice.launches.plans)
        EXPECT_LE(generateKernel(launch).localBytes, family.traits.limits.localBytes)
            << job.name << " on " << family.name;
    }
  }
}

// On an H100, the portable plan takes a sixth longer, though it is rated nearly as well.
TEST(FormulaPlans, KeepTheirLargeGroups) {
  DeviceTraits h100 = hopper();
  h100.unit.memoryBytesPerCycle = 11.5;
  const LaunchPlan middle = choiceFor(jobNamed("split_step"), h100).launches.plans.at(1);
  EXPECT_GT(groupSize(middle.passes.front().schedule), h100.withinPromises().limits.threads);
}

TEST(FormulaPlans, AFurtherSplitStepTakesTwoPasses) {
  FormulaJob job = jobNamed("split_step");
  job.text = R"(
    in complex psi[y, x]
    a = ifft(fft(psi * cis(abs2(psi)), y -> ky, x -> kx) * cis(mode(ky) + mode(kx)), ky -> y, kx -> x)
    out b[y, x] = ifft(fft(a * cis(abs2(a)), y -> ky, x -> kx) * cis(mode(ky) + mode(kx)), ky -> y, kx -> x)
  )";
  EXPECT_EQ(choiceFor(job).plan.passes.size(), 5U);
}

/// As many passes as the plan for the same convolution has, beside the filter's own.
TEST(FormulaPlans, ConvolutionsTakeNoMorePassesThanTheirPlans) {
  const FormulaJob circular{.text = R"(
    in complex x[item, n], spectrum[k]
    out y[item, n] = ifft(spectrum * fft(x, n -> k), k -> n)
  )"};
  for (const auto& [length, passes] : {std::pair<Count, std::size_t>(4096, 1), {1 << 20, 3}}) {
    const FormulaJob job{.text = circular.text, .lengths = {{"item", 64}, {"n", length}}};
    EXPECT_EQ(choiceFor(job).plan.passes.size(), passes) << length;
  }
  const FormulaJob inSections{
      .text = R"(
    in real x[len(m)*section + n], taps[tap]
    filter = conj(rfft(taps, tap -> k : len(n)))
    out y[section, m] = irfft(filter * rfft(x, n -> k), k -> m : len(n))
  )",
      .lengths = {{"section", 65536}, {"n", 1024}, {"tap", 63}, {"m", 962}}};
  EXPECT_EQ(largePasses(choiceFor(inSections)), 1);
}

TEST(FormulaPlans, ZerosOfPaddingAreNeverStored) {
  // The 2/3 rule keeps 171 x 171 x 86 bins. Six fields go up through the two long axes, and three
  // come down. Three more of the smallest size are stored at each end.
  Count stored = 0;
  for (const Pass& pass : choiceFor(jobNamed("navier_stokes")).plan.passes)
    stored += accessOf(pass, Side::Out).bytes;
  EXPECT_LE(stored, (9 * 256 * 256 + 9 * 256 * 171 + 9 * 171 * 171) * 86 * 8);
}

TEST(FormulaPlans, NeighbouringFramesOfAChanneliserShareATile) {
  const Choice choice = choiceFor(jobNamed("channeliser"));
  const Schedule& schedule = choice.launches.plans.front().passes.front().schedule;
  EXPECT_GE(tilingOf(schedule).lines, 2);
  // Each work-item has one butterfly of all those frames.
  EXPECT_EQ(groupSize(schedule) * tilingOf(schedule).radices.front().front(), 1024);
}

TEST(FormulaPlans, AGpuOverlapsAndAddsWithoutZeroingTheOutput) {
  for (const auto& [length, hop] : {std::pair<Count, Count>(1024, 256), {400, 160}}) {
    FormulaJob job = jobNamed("denoise");
    job.lengths = {{"n", length}, {"hop", hop}, {"frame", 300007}};
    Count zeroed = 0;
    Count addedTo = 0;
    for (const Pass& pass : choiceFor(job).plan.passes) {
      const Count bytes = accessOf(pass, Side::Out).distinctBytes;
      zeroed += hasStep<Dft>(pass.steps) ? 0 : bytes;
      addedTo += pass.sink.adding == Adding::Always ? bytes : 0;
    }
    const Count all = 300007 * hop * 4;
    EXPECT_LT(zeroed, all / 20) << length;
    EXPECT_LT(addedTo, all / 4) << length;
  }
}

TEST(FormulaPlans, ALongFunctionIsWrittenOutOnce) {
  std::string function = "v0 = a\n";
  for (int i = 0; i < 50; ++i)
    function += concat("v", i + 1, " = v", i, " * cis(real(v", i, "))\n");
  for (const auto& [start, result] : {std::pair("a = b", "c[t, y, k] = fft(v50, x -> k)"),
                                      {"a = b", "c[y, k] = fft(sum(v50, t), x -> k)"},
                                      {"a = fft(b, x -> k)", "c[t, y, k] = v50"},
                                      {"a = fft(b, x -> k)", "c[t, y, x] = ifft(v50, k -> x)"}}) {
    const FormulaJob job{
        .text = concat("in complex b[t, y, x]\n", start, "\n", function, "out ", result),
        .lengths = {{"t", 32}, {"y", 512}, {"x", 512}}};
    for (const LaunchPlan& launch : choiceFor(job, avx2Cpu()).launches.plans) {
      const std::string text = generateKernel(launch).text;
      Count phases = 0;
      for (size_t at = 0; (at = text.find("= clfft_phase", at + 1)) != std::string::npos;) ++phases;
      EXPECT_TRUE(phases == 0 || phases == 50) << phases << " for " << result;
    }
  }
}

TEST(FormulaPlans, MembersGoOneByOneWhereAStackWouldNotFit) {
  Request request = requestFor(jobNamed("navier_stokes"));
  request.demands.scratchLimit = 300 * kMebibyte;
  EXPECT_LE(bestChoice(request, hopper()).value().plan.scratchBytes, 294 * kMebibyte);
}

TEST(FormulaPlans, TurnsReloadTheConstantsThatRegistersCannotHold) {
  for (const auto& [job, reloads] : {std::pair("welch", false), {"denoise", true}}) {
    const std::string text = generateKernel(choiceFor(jobNamed(job)).launches.plans.front()).text;
    EXPECT_EQ(text.find("blocks >> 63") != std::string::npos, reloads) << job;
  }
}

TEST(FormulaPlans, SlicesKeepWithinALimit) {
  Request request = requestFor(jobNamed("phase_correlation"));
  request.demands.scratchLimit = 100 * kMebibyte;
  EXPECT_LE(bestChoice(request, hopper()).value().plan.scratchBytes, 100 * kMebibyte);
}

/// The first two passes are fused, and later ones read their result only as an operand.
TEST(FormulaPlans, ScratchThatAnOperandReadsIsNoRing) {
  const Choice choice = choiceFor({.text = R"(
    in complex b[item, ky, kx], a[item, y, x]
    bins = fft(a, y -> ky, x -> kx)
    out c[item, ky, kx] = b * bins
    out d[item, ky, kx] = b + bins
  )",
                                   .lengths = {{"item", 256}, {"y", 512}, {"x", 512}}});
  ASSERT_TRUE(choice.launches.plans.front().isFused());
  EXPECT_EQ(choice.plan.scratchBytes, 512 * kMebibyte);
}

}  // namespace
}  // namespace clfft::test
