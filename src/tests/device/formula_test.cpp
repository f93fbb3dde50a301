// The results of formulas, against their plain evaluation on the host.
#include "device/fixture.hpp"
#include "support/random_formula.hpp"

namespace clfft::test {
namespace {

using enum Numbers;

/// On each invented device.
class FormulaResults : public DeviceTest, public testing::WithParamInterface<size_t> {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    pretend(inventedDevices()[GetParam()].disguise);
  }

  static bool isOnUsualGpu() { return inventedDevices()[GetParam()].name == "Gpu"; }

  /// Gives the plan's description.
  std::string expectRight(const FormulaCase& formula, const Circumstances& circumstances = {}) {
    const FormulaOutcome outcome = checkFormula(session(), formula, circumstances);
    EXPECT_EQ(outcome.fault, "") << formula.text() << outcome.plan;
    return outcome.plan;
  }
};

TEST_P(FormulaResults, Random) {
  constexpr size_t kMostPoints = 1500;
  const bool hasDouble = tools::hasDouble(session().device());
  for (unsigned round = 0; round < rounds(1); ++round) {
    const auto seed = static_cast<unsigned>(GetParam() * 100000 + round);
    const RandomFormula drawn = randomFormula(seed, kMostPoints, hasDouble);
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + describe(drawn));
    expectRight(drawn.formula, drawn.circumstances);
  }
}

TEST_P(FormulaResults, WelchAndDenoise) {
  FormulaCase f({{"hop", 8}, {"frame", 83}, {"n", 32}, {"k", 17}});
  const Expression signal = f.input("signal", Real, "hop*frame + n", Encoding::Native, 3);
  const Expression window = f.input("window", Real, "n");
  const Expression bins = f.named(f.transform("rfft", window * signal, "n -> k"));
  FormulaCase denoise = f;
  f.output("power", "k", sum(call("abs2", {bins}), "frame") / f.len("frame"));
  EXPECT_TRUE(contains(expectRight(f, {.runsTwice = true}), "turns"));

  const Expression kept = call("where", {call("<", {call("abs2", {bins}), 2}), 0, bins});
  denoise.output("clean", "hop*frame + n", window * f.transform("irfft", kept, "k -> n"), 3);
  EXPECT_TRUE(contains(expectRight(denoise, {.runsTwice = true}), "scratch 0 bytes"));
}

/// Whole and broken numbers of hops in a frame, runs of one length and of two, and a batch.
TEST_P(FormulaResults, FramesInRunsAndSeams) {
  struct Shape {
    size_t length, hop, frames;
    Numbers numbers;
  };
  for (const auto& [length, hop, frames, numbers] :
       {Shape{64, 16, 21, Real}, {24, 10, 17, Real}, {15, 4, 30, Real}, {32, 16, 9, Complex}}) {
    const bool isReal = numbers == Real;
    FormulaCase f({{"hop", hop},
                   {"b", 2},
                   {"frame", frames},
                   {"n", length},
                   {"k", isReal ? length / 2 + 1 : length}});
    const Expression bins = f.input("bins", Complex, "b, frame, k");
    f.output("signal", "b, hop*frame + n", f.transform(isReal ? "irfft" : "ifft", bins, "k -> n"));
    expectRight(f, {.runsTwice = true});
  }
}

/// Long enough for several stages, which a GPU joins with the mirrors and with the function.
TEST_P(FormulaResults, StagesThatShareAPhase) {
  FormulaCase f({{"b", 24}, {"x", 256}, {"k", 129}, {"y", 6}, {"ky", 6}});
  const auto samples = [&](const char* name) {
    const Expression bins = f.transform("ifft", f.input(name, Complex, "ky, k") * 100, "ky -> y");
    return f.named(f.transform("irfft", bins, "k -> x"));
  };
  const Expression u = samples("U");
  const Expression v = samples("V");
  f.output("A", "y, k", f.transform("rfft", u * v, "x -> k"));
  f.output("B", "y, k", f.transform("rfft", u * f.index("x") - v, "x -> k"));
  const Expression bins = f.transform("rfft", f.input("a", Real, "b, x"), "x -> k");
  f.output("c", "b, x", f.transform("irfft", bins * f.input("gain", Complex, "k"), "k -> x"));
  const std::string plan = expectRight(f);
  if (!isOnUsualGpu()) return;
  EXPECT_TRUE(contains(plan, "joined mirror")) << plan;
  EXPECT_TRUE(contains(plan, "joined evaluate")) << plan;
}

TEST_P(FormulaResults, Channeliser) {
  FormulaCase f({{"frame", 19}, {"tap", 4}, {"n", 16}, {"k", 16}});
  const Expression signal = f.input("signal", Complex, "len(n)*frame + len(n)*tap + n");
  const Expression taps = f.input("taps", Real, "tap, n");
  f.output("channels", "frame, k", f.transform("fft", sum(taps * signal, "tap"), "n -> k"));
  expectRight(f);
}

TEST_P(FormulaResults, SplitStepInPlace) {
  FormulaCase f({{"y", 16}, {"x", 24}, {"ky", 16}, {"kx", 24}});
  const Expression psi = f.input("psi", Complex, "y, x");
  const Expression potential = f.input("trap", Real, "y, x") + call("abs2", {psi});
  const Expression dt = f.scalar("dt", 0.3);
  const Expression bins =
      f.transform("fft", psi * call("cis", {dt * potential}), "y -> ky, x -> kx");
  const Expression energy = f.mode("ky") * f.mode("ky") + f.mode("kx") * f.mode("kx");
  f.output("next", "y, x",
           f.transform("ifft", bins * call("cis", {dt * energy}), "ky -> y, kx -> x"));
  EXPECT_TRUE(contains(expectRight(f, {.inPlace = true}), "scratch 0 bytes"));
}

TEST_P(FormulaResults, DealiasedProducts) {
  FormulaCase f({{"N", 12}, {"y", 12}, {"x", 12}, {"ky", 7}, {"kx", 4}});
  std::vector<Expression> fields;
  for (const char* name : {"U", "V", "W"})
    fields.push_back(f.named(
        f.transform("irfft", f.input(name, Complex, "ky, kx") * 30, "ky -> y : N, kx -> x : N")));
  constexpr const char* kArrows = "y -> ky : N, x -> kx : N";
  f.output("A", "ky, kx", f.transform("rfft", fields[0] * fields[1], kArrows));
  f.output("B", "ky, kx", f.transform("rfft", fields[1] * fields[2] - fields[0], kArrows));
  expectRight(f, {.inPlace = true});
}

/// The members stay in stacks along the middle axis, and along the last before the projection.
TEST_P(FormulaResults, AProjectedProductInThreeDimensions) {
  FormulaCase f({{"N", 6}, {"z", 6}, {"y", 6}, {"x", 6}, {"kz", 5}, {"ky", 5}, {"kx", 3}});
  const auto field = [&](const char* name) {
    return f.named(f.transform("irfft", f.input(name, Complex, "kz, ky, kx") * 30,
                               "kz -> z : N, ky -> y : N, kx -> x : N"));
  };
  const Expression u = field("U");
  const Expression v = field("V");
  constexpr const char* kArrows = "z -> kz : N, y -> ky : N, x -> kx : N";
  const Expression a = f.named(f.transform("rfft", u * v, kArrows));
  const Expression b = f.named(f.transform("rfft", u * u - v, kArrows));
  f.output("A", "kz, ky, kx", a + f.mode("kz") * b);
  f.output("B", "kz, ky, kx", a - b);
  const std::string plan = expectRight(f, {.inPlace = true});
  EXPECT_TRUE(!isOnUsualGpu() || contains(plan, "passes 7,")) << plan;
}

/// In different orders, and one of them read again.
TEST_P(FormulaResults, OutputsOfTheSameResults) {
  FormulaCase f({{"y", 7}, {"x", 12}, {"k", 12}});
  const Expression u = f.named(f.transform("fft", f.input("a", Complex, "y, x"), "x -> k"));
  const Expression v = f.named(f.transform("fft", f.input("b", Complex, "y, x"), "x -> k"));
  f.output("c", "y, k", u + v * f.index("y"));
  const Expression stored = f.output("d", "k, y", u - v);
  f.output("e", "y, k", call("abs2", {u * v}));
  f.output("g", "y, x", f.transform("ifft", stored, "k -> x"));
  for (const bool inPlace : {false, true}) {
    const std::string plan = expectRight(f, {.inPlace = inPlace});
    EXPECT_TRUE(!isOnUsualGpu() || contains(plan, "several outputs")) << plan;
  }
}

TEST_P(FormulaResults, AStackInSlices) {
  FormulaCase f({{"pair", 9}, {"y", 8}, {"x", 16}, {"ky", 8}, {"kx", 9}});
  const Expression a = f.transform("rfft", f.input("a", Real, "pair, y, x"), "y -> ky, x -> kx");
  const Expression b = f.transform("rfft", f.input("b", Real, "pair, y, x"), "y -> ky, x -> kx");
  const Expression cross = a * call("conj", {b}) * (f.index("pair") + 1);
  f.output("peaks", "pair, y, x", f.transform("irfft", cross, "ky -> y, kx -> x"));
  const std::string plan = expectRight(f, {.inSlices = true});
  EXPECT_LE(std::stoul(plan.substr(plan.find("scratch ") + 8)), sizeof(float) * 9 * 8 * 16);
}

/// Each between two functions, and one of them too long for the tile of a small device.
TEST_P(FormulaResults, CosinesAndSines) {
  const std::array names{"dct1", "idst1", "dct2", "idst2", "dst3", "idct3", "dst4", "idct4"};
  for (size_t i = GetParam() % 2; i < names.size(); i += 2) {
    const size_t length = std::array<size_t, 4>{12, 15, 600, 21}.at((i + GetParam()) / 2 % 4);
    FormulaCase f({{"b", 3}, {"x", length}, {"k", length}});
    const Expression given = f.input("a", Real, "b, x") * f.input("w", Real, "x") + 1;
    const Expression result = f.transform(names.at(i), given, "x -> k");
    f.output("c", "b, k", result / (f.index("k") + 1) + 1);
    expectRight(f);
  }
}

/// One takes the short axis for its first samples, and the other for its lowest modes.
TEST_P(FormulaResults, NeighboursThatCropDifferently) {
  FormulaCase f({{"N", 12}, {"x", 12}, {"k", 7}});
  const Expression bins = f.transform("fft", f.input("a", Complex, "x"), "x -> k : N");
  f.output("b", "x", f.transform("fft", bins, "k -> x : N"));
  expectRight(f);
}

/// A function that does not map 0 to 0 must leave the zeros of Bluestein's padding alone.
TEST_P(FormulaResults, AFunctionBeforeAPrimeLength) {
  FormulaCase f({{"x", 167}, {"k", 167}});
  f.output("b", "k", f.transform("fft", f.input("a", Complex, "x") + 1, "x -> k"));
  expectRight(f);
}

/// A long line whose sink is cropped looks for another place to work in.
TEST_P(FormulaResults, AResultThatIsReadAgainIsKept) {
  FormulaCase f({{"N", 608}, {"x", 608}, {"k", 608}, {"m", 400}});
  const Expression bins = f.named(f.transform("fft", f.input("a", Complex, "x"), "x -> k"));
  f.output("b", "m", f.transform("ifft", bins, "k -> m : N"));
  f.output("c", "k", bins);
  expectRight(f);
}

/// Too long for the tile of a small device, with fewer bins than points and with all.
TEST_P(FormulaResults, AFunctionBetweenLongTransforms) {
  for (const size_t bins : {1200, 700}) {
    FormulaCase f({{"N", 1200}, {"b", 2}, {"x", 1000}, {"k", bins}});
    const Expression spectrum = f.transform("fft", f.input("a", Complex, "b, x"), "x -> k : N");
    const Expression gain = f.input("gain", Complex, "k") + f.mode("k") / f.len("k");
    f.output("c", "b, x", f.transform("ifft", gain * spectrum, "k -> x : N"));
    expectRight(f, {.inPlace = bins == 700});
  }
}

/// Partial sums of partial sums, along the fastest axis and along the slowest.
TEST_P(FormulaResults, LongSums) {
  FormulaCase f({{"y", 1201}, {"x", 3}});
  const Expression a = f.input("a", Real, "y, x");
  const Expression b = f.input("b", Complex, "x, y");
  f.output("centred", "x", sum(a + 1, "y") - sum(sum(b, "y"), "x"));
  expectRight(f);
}

/// The host's angles are exact, and so each result has only its own error.
TEST_P(FormulaResults, PhasesOfAnySize) {
  for (const clfftPrecision precision : {CLFFT_SINGLE, CLFFT_DOUBLE}) {
    if (precision == CLFFT_DOUBLE && !tools::hasDouble(session().device())) continue;
    FormulaCase f({{"x", 256}}, precision);
    const Expression a = f.input("a", Real, "x");
    for (const int exponent : {3, 14, 24, 40}) {
      Expression angle = a * std::ldexp(1, exponent);
      for (Estimate& each : angle.value.elements) each.error = 0;
      f.output("b" + std::to_string(exponent), "x", call("cis", {angle}));
    }
    expectRight(f);
  }
}

INSTANTIATE_TEST_SUITE_P(On, FormulaResults, testing::Range<size_t>(0, inventedDevices().size()),
                         [](const auto& each) { return inventedDevices()[each.param].name; });

}  // namespace
}  // namespace clfft::test
