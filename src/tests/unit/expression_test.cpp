// What the generator's value types fold away.
#include <gtest/gtest.h>

#include <array>
#include <regex>

#include "codegen/steps/butterfly.hpp"
#include "codegen/values/index.hpp"

namespace clfft {
namespace {

/// The statements of a task that adds a, b and c in two ways, with or without a block among its
/// loads.
std::string interleavedTask(bool withBlock) {
  Source source(Precision::Single);
  source.interleaved([&] {
    const Value a = source.load("T", splice("a"));
    const Value b = source.load("T", splice("b"));
    const Value c = source.load("T", splice("c"));
    if (withBlock) source.scope(splice("if (x)"), [] {});
    std::vector<Value> results;
    source.butterfly([&] {
      const Value sum = source.define("T", splice(a, " + ", b));
      for (const char* sign : {" + ", " - "})
        results.push_back(source.define("T", splice(sum, sign, c)));
    });
    source.effect(splice("b = ", results.back(), ";"));
    source.effect(splice("a = ", results.front(), ";"));
  });
  return std::regex_replace(source.text(), std::regex("T const |  |\n"), "");
}

TEST(Interleaving, LoadsComeLateAndStoresEarly) {
  EXPECT_EQ(interleavedTask(false),
            "v0 = a;v1 = b;v3 = v0 + v1;v2 = c;v4 = v3 + v2;a = v4;v5 = v3 - v2;b = v5;");
}

TEST(Interleaving, NothingCrossesABlock) {
  EXPECT_EQ(interleavedTask(true),
            "v0 = a;v1 = b;v2 = c;if (x) {}v3 = v0 + v1;v4 = v3 + v2;a = v4;v5 = v3 - v2;b = v5;");
}

TEST(Interleaving, NoStoreOvertakesALoad) {
  Source source(Precision::Single);
  source.interleaved([&] {
    const std::array loaded{source.load("T", splice("a")), source.load("T", splice("b"))};
    std::vector<Value> results;
    source.butterfly([&] {
      for (const Value& value : loaded) results.push_back(source.define("T", splice("-", value)));
    });
    source.effect(splice("b = ", results.front(), ";"));
    source.effect(splice("a = ", results.back(), ";"));
  });
  const std::string text = source.text();
  EXPECT_LT(text.find("= b;"), text.find("b = "));
}

TEST(Index, DivisionFoldsWhereRangesAllow) {
  Source source(Precision::Single);
  const Index thread = Index::variable(source, {"t"}, 63);
  const Index group = Index::variable(source, {"g"});
  EXPECT_EQ(((thread + 128) / 64).constant(), 2);
  EXPECT_EQ(((group * 64 + thread) % 64).code().text, "t");
  EXPECT_EQ((((group * 8 + 3) % 32) - ((group * 8) % 32)).constant(), 3);
  EXPECT_EQ((thread / 10).max(), 6);
  EXPECT_EQ(((Index(64) - thread) % 64).max(), 63);
}

TEST(Index, ComparisonsFoldWhereRangesAllow) {
  Source source(Precision::Single);
  const Index thread = Index::variable(source, {"t"}, 63);
  EXPECT_TRUE(less(thread, 64).always());
  EXPECT_TRUE(less(thread + 64, 64).never());
  EXPECT_EQ(less(thread, 63).code().text, "t < 63");
  EXPECT_TRUE(differs(thread * 2, 5).always());
  EXPECT_EQ((thread + 256).subscript(splice("a")).text, "(a + t)[256]");
}

TEST(Source, SharesEqualValuesAndDropsUnusedOnes) {
  Source source(Precision::Single);
  const Real x(source, {"x"}, Width::Scalar);
  static_cast<void>(x + x);
  source.effect(
      splice("f(", (x * Real(0.5L)).code(source), ", ", (-x * Real(0.5L)).code(source), ");"),
      splice("c"));
  source.effect(splice("g();"), splice("c"));
  EXPECT_EQ(source.text(),
            "  clfft_real const v1 = x * 5e-01f;\n  if (c) {\n    f(v1, -v1);\n    g();\n  }\n");
}

TEST(Source, KeepsAValueForItsUsesAndNotForItsName) {
  Source source(Precision::Single);
  const Value unused = source.define("int", splice("f()"));
  const Value guard = source.define("int", splice("g()"));
  source.effect(splice("div", unused.name, "();"), splice(guard));
  EXPECT_EQ(source.text(), "  int const v1 = g();\n  if (v1) {\n    divv0();\n  }\n");
}

TEST(Butterfly, OfAnImpulseIsItsRoots) {
  // Constants fold completely, so the text of each result is its value.
  const Source source(Precision::Double);
  for (Count radix = 2; radix <= 32; ++radix) {
    std::vector<Complex> inputs(radix);
    inputs[radix - 1].re = Real(1.0L);
    const std::vector<Complex> bins = butterfly(inputs);
    for (Count k = 0; k < radix; ++k) {
      const Precise actual(std::stod(bins[k].re.code(source).text),
                           std::stod(bins[k].im.code(source).text));
      EXPECT_LT(std::abs(actual - unitRoot(k * (radix - 1), radix)), 2e-16L) << radix << " " << k;
    }
  }
}

// The sample at n has the spectrum w^(n k). That is Hermitian, and transforms into a sample at -n.
TEST(Butterfly, WithARealSideIgnoresWhatTheSymmetryRulesOut) {
  const Source source(Precision::Double);
  const auto valueOf = [&](const Complex& z) {
    return Precise(std::stod(z.re.code(source).text), std::stod(z.im.code(source).text));
  };
  const Real rubbish(1e9L);
  for (Count radix = 2; radix <= 127; ++radix) {
    for (const Count n : {Count{0}, Count{1}, radix / 2, radix - 1}) {
      std::vector<Complex> samples(radix, {Real(), rubbish});
      samples[n].re = Real(1.0L);
      std::vector<Complex> bins = butterfly(samples, Symmetry::RealInput);
      for (Count k = 0; k < radix; ++k) {
        EXPECT_LT(std::abs(valueOf(bins[k]) - unitRoot(k * n, radix)), 2e-16L) << radix << " " << k;
        if (2 * k > radix) bins[k].re = rubbish;
        if (2 * k >= radix || k == 0) bins[k].im = rubbish;
      }
      samples = butterfly(bins, Symmetry::RealOutput);
      for (Count k = 0; k < radix; ++k) {
        const auto expected = static_cast<long double>((k + n) % radix == 0 ? radix : 0);
        EXPECT_LT(std::abs(valueOf(samples[k]) - expected), 2e-16L) << radix << " " << k;
      }
    }
  }
}

}  // namespace
}  // namespace clfft
