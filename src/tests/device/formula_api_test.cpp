// What the calls for formulas refuse, work out and report.
#include <array>
#include <locale>

#include "device/fixture.hpp"
#include "support/formula_check.hpp"
#include "support/profiled.hpp"

namespace clfft::test {
namespace {

using tools::require;

constexpr const char* kAverage = R"(
in real signal[hop*frame + n], window[n]
scalar gain
out power[k] = gain * sum(abs2(rfft(window * signal, n -> k)), frame)
)";

class FormulaCalls : public DeviceTest {
 protected:
  [[nodiscard]] testing::AssertionResult refusesText(const std::string& text,
                                                     const std::string& words) const {
    clfftFormulaHandle handle = 0;
    return refused(clfftCreateFormula(&handle, context(), CLFFT_SINGLE, text.c_str()),
                   CLFFT_INVALID_ARG_VALUE, words)
           << " for " << text.substr(0, 200);
  }

  static void setLengths(const FormulaHandle& formula, const ByAxis& lengths) {
    for (const auto& [name, length] : lengths)
      require(clfftSetFormulaLength(formula.get(), name.c_str(), length));
  }

  [[nodiscard]] clfftStatus bake(const std::string& text, const ByAxis& lengths) const {
    const FormulaHandle formula(context(), text);
    setLengths(formula, lengths);
    return clfftBakeFormula(formula.get(), queue());
  }

  [[nodiscard]] clfftStatus enqueue(const FormulaHandle& formula) const {
    return clfftEnqueueFormula(formula.get(), queue(), 0, nullptr, nullptr);
  }

  /// Of a formula whose one array is the number "x".
  [[nodiscard]] float valueOf(const FormulaHandle& formula) const {
    const BufferHandle result = buffer(sizeof(float));
    require(clfftSetFormulaBuffer(formula.get(), "x", result.get(), 0));
    require(enqueue(formula));
    float value = 0;
    session().read(result.get(), std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  [[nodiscard]] float valueOf(const std::string& text) const {
    return valueOf(FormulaHandle(context(), text));
  }

  /// Makes kAverage ready to run, with all of its arrays in one buffer.
  static void prepareAverage(const FormulaHandle& formula, const BufferHandle& data) {
    setLengths(formula, {{"hop", 2}, {"frame", 40}, {"n", 8}});
    require(clfftSetFormulaScalar(formula.get(), "gain", 1));
    require(clfftSetFormulaBuffer(formula.get(), "signal", data.get(), 0));
    require(clfftSetFormulaBuffer(formula.get(), "window", data.get(), 100));
    require(clfftSetFormulaBuffer(formula.get(), "power", data.get(), 200));
  }
};

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST_F(FormulaCalls, AMistakeNamesItsLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"b = a + c", R"(line 3, in "b": "c" is not defined)"},
      {"b = a[x]", R"(line 3, in "b": "a" takes no subscripts here)"},
      {"b = a * x", "write index(x), mode(x) or len(x)"},
      {"b = (a +\n 1\n ) )", R"~(line 5, in "b": expected the end of the line, but found ")")~"},
      {"b = a +", "expected a value, but found the end of the line"},
      {"b = a $ 2", R"(line 3, in "b": "$" has no meaning)"},
      {"b = a \xC3\x97 2", R"(the character after "a" is not printable ASCII)"},
      {"b = z.real", "call functions by their own names"},
      {"b = (a < 1) & (a > 0)", "join comparisons by *"},
      {"b = ifft(z)", "name the axes, as in ifft(a, k -> n)"},
      {"b = mean(a)", "name the axis, as in mean(a, n)"},
      {"b = fft(a, x -> k : 16)", "an arrow's size must have one name"},
      {"in real c[f*hop + x]; b = sum(c, f)", "the size comes first"},
      {"in real c[x + 1]", "each part of a subscript must be an axis"},
      {"out real b[x] = a", "leave that word out"},
      {"b = 1.2.3", R"("1.2.3" is not a number)"},
      {"b = 1e39", "too large for single precision"},
      {"a = 1", R"(line 3, in "a": that name is defined already)"},
      {"x = 1", "the name of an axis or a size"},
      {"pi = 3", "that name is reserved"},
      {"b = gamma(a)", R"(there is no function "gamma")"},
      {"b = min(a)", R"("min" takes 2 arguments, not 1)"},
      {"b = sin(z)", R"("sin" needs a real value)"},
      {"b = z < 1", R"("<" needs a real value)"},
      {"b = z ^ 0.5", "a power whose exponent is not a whole constant"},
      {"b = where(z, 1, 2)", "the condition of"},
      {"b = rfft(z, x -> k)", R"("rfft" needs a real value)"},
      {"b = fft(a, y -> k)", R"(cannot transform along "y": the value has only the axes x)"},
      {"b = fft(z, x -> y)", R"(an arrow ends at "y", which the value has already)"},
      {"b = sum(2, x)", "the value has no axes"},
      {"b = sum(z, a)", R"("a" is a value, where an axis or a size must be)"},
      {"in integer c[x]", R"(line 3: expected "real" or "complex")"},
      {"in real c[x, x]", R"(the axis "x" twice)"},
      {"in real c[0.5*x]", "a whole factor"},
      {"out b[x] = z", R"(line 3, in "b": the value varies along "y", which the output lacks)"},
      {"out b[y + x + t] = z * index(t)", "two axes at most"},
      {"out b[2*x] = a; c = b", R"(line 3, in "c": "b" is an output with frames or gaps)"},
      {"out b[x] = ifft(rfft(a, x -> k : len(x)), k -> x : len(x))",
       R"(line 3, in "b": "k" holds half of a spectrum)"},
      {"b = dct2(a, x -> k) + fft(a, x -> k); out c[k] = b", "cannot hold Fourier bins"},
      {"b = dct5(a, x -> k)", R"(there is no function "dct5")"},
      {"b = a", R"(no line that starts with "out")"}};
  for (const auto& [line, words] : mistakes)
    EXPECT_TRUE(refusesText("in real a[x]  # samples\nin complex z[y, x]\n" + line, words));
}

TEST_F(FormulaCalls, TextBeyondTheLimitsIsRefused) {
  EXPECT_TRUE(refusesText("out x = 1 #" + std::string(1 << 20, ' '), "may have 1048576 bytes"));
  for (const char* nesting : {"(", "-", "2^", "abs("})
    EXPECT_TRUE(refusesText("out x = " + repeated(nesting, 100000), "nested 64 deep"));
  EXPECT_TRUE(refusesText("out x = 1" + repeated("+1", 100000), "1000 operations"));
  std::string scalars;
  std::string transforms = "in complex a0[x0]\n";
  for (int i = 0; i < 200; ++i) {
    const std::string next = std::to_string(i + 1);
    scalars += "scalar s" + next + "\n";
    transforms += "a" + next + " = fft(a" + std::to_string(i) +
                  (i % 2 == 0 ? ", x0 -> x1)\n" : ", x1 -> x0)\n");
  }
  EXPECT_TRUE(refusesText(scalars, R"(line 33, in "s33": a formula may have 32 scalars)"));
  EXPECT_TRUE(refusesText(transforms, "128 may transform or sum"));
}

TEST_F(FormulaCalls, OperatorsBindAsInMathematics) {
  EXPECT_EQ(valueOf("out x = 1 - 2 - 3 * 4 / 8 / 2 + -2^2 + 2**3**2 + 2^-1"), 506.75F);
  EXPECT_EQ(valueOf("out x = (1 + 1 == 2) + 2 * (1 != 1) + 4 * (1 <= 1) + 8 * (1 > 1) + 1e-60"), 5);
}

TEST_F(FormulaCalls, MeansFactorsAndRepeatedValues) {
  const auto valueWith = [&](const char* text) {
    const FormulaHandle formula(context(), text);
    setLengths(formula, {{"n", 4}});
    return valueOf(formula);
  };
  EXPECT_FLOAT_EQ(valueWith("out x = mean(index(n), n) + log10(100)"), 3.5F);
  // Parseval's sum is the padded length times 0 + 1 + 4 + 9.
  EXPECT_FLOAT_EQ(valueWith("out x = sum(abs2(fft(index(n), n -> k : len(n)*3)), k)"), 12 * 14);

  const FormulaHandle formula(context(), "out x[f*2 + n] = 1");
  setLengths(formula, {{"f", 3}, {"n", 4}});
  std::array<float, 8> counts{};
  const BufferHandle result = buffer(sizeof counts);
  require(clfftSetFormulaBuffer(formula.get(), "x", result.get(), 0));
  require(enqueue(formula));
  session().read(result.get(), std::as_writable_bytes(std::span(counts)));
  EXPECT_EQ(counts, (std::array<float, 8>{1, 1, 2, 2, 2, 2, 1, 1}));
}

TEST_F(FormulaCalls, TextMayComeFromAnyEditorAndLocale) {
  struct Comma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
  };
  std::locale::global(std::locale(std::locale::classic(), new Comma));
  EXPECT_EQ(valueOf("\xEF\xBB\xBF# caf\xC3\xA9\r\n\ta = max(1.5,\r\n\t2.25)\r\n\r\nout x = a;\r\n"),
            2.25F);
  std::locale::global(std::locale::classic());
}

TEST_F(FormulaCalls, LengthsThatDisagreeAreRefused) {
  constexpr const char* kText = "in complex a[x]\nout b[k] = fft(a, x -> k)";
  constexpr size_t kHuge = size_t{1} << 21;
  EXPECT_TRUE(
      refused(bake(kText, {}), CLFFT_INVALID_ARG_VALUE, R"(the length of "x" is not given)"));
  EXPECT_TRUE(
      refused(bake(kText, {{"x", 8}, {"k", 4}}), CLFFT_INVALID_ARG_VALUE,
              R"(line 2, in "b": a transform of 8 points has 8 bins, but "k" has the length 4)"));
  EXPECT_TRUE(refused(bake("out b[k] = dct1(index(x), x -> k)", {{"x", 1}}),
                      CLFFT_INVALID_ARG_VALUE, "needs at least 2 points"));
  EXPECT_TRUE(refused(bake("out b = sum(index(x) * index(y), x, y)", {{"x", kHuge}, {"y", kHuge}}),
                      CLFFT_INVALID_BUFFER_SIZE, "over 2^40 elements"));
  EXPECT_TRUE(refused(bake("out b[x + y] = index(x) * index(y)", {{"x", 5000}, {"y", 5000}}),
                      CLFFT_NOTIMPLEMENTED, R"(5000 frames of "b" overlap)"));
  EXPECT_TRUE(refused(
      bake("out b[k] = rfft(index(n), n -> k) * rfft(index(m), m -> k)", {{"n", 8}, {"m", 9}}),
      CLFFT_INVALID_ARG_VALUE, R"("k" holds the bins of both 8 and 9 points)"));
  for (const auto& [first, second] : {std::pair<size_t, size_t>{5, 8}, {8, 5}}) {
    const FormulaHandle both(context(), "in real a[f + n], b[f + n]; out c[f, n] = a * b");
    setLengths(both, {{"n", 2}});
    require(clfftSetFormulaArray(both.get(), "a", CLFFT_STORAGE_FULL, 1, &first, nullptr));
    require(clfftSetFormulaArray(both.get(), "b", CLFFT_STORAGE_FULL, 1, &second, nullptr));
    EXPECT_TRUE(
        refused(clfftBakeFormula(both.get(), queue()), CLFFT_INVALID_ARG_VALUE, R"("b" has)"));
    setLengths(both, {{"f", 4}});
    EXPECT_EQ(clfftBakeFormula(both.get(), queue()), CLFFT_SUCCESS);
  }

  const FormulaHandle formula(context(), kText);
  const auto setArray = [&](const char* name, size_t length, size_t stride,
                            clfftStorage storage = CLFFT_STORAGE_FULL) {
    return clfftSetFormulaArray(formula.get(), name, storage, 1, &length, &stride);
  };
  EXPECT_TRUE(
      refused(setArray("c", 8, 1), CLFFT_INVALID_ARG_VALUE, R"(no array named "c", only a, b)"));
  EXPECT_TRUE(refused(setArray("a", 0, 1), CLFFT_INVALID_ARG_VALUE, "a length of 0"));
  EXPECT_TRUE(
      refused(setArray("b", 8, 1, CLFFT_STORAGE_HALF), CLFFT_NOTIMPLEMENTED, "is an output"));
  require(setArray("b", 8, 0));
  EXPECT_TRUE(refused(clfftBakeFormula(formula.get(), queue()), CLFFT_INVALID_ARG_VALUE,
                      "two results in one place"));
  setLengths(formula, {{"x", 8}});
  require(setArray("a", 9, 1));
  EXPECT_TRUE(refused(clfftBakeFormula(formula.get(), queue()), CLFFT_INVALID_ARG_VALUE,
                      R"(of "a" has the length 9, but its subscript "x" has 8)"));
}

TEST_F(FormulaCalls, LengthsFollowFromArrays) {
  const FormulaHandle formula(context(), std::string(kAverage) + "out frames[frame, n] = signal");
  setLengths(formula, {{"hop", 16}});
  for (const auto& [name, length] : ByAxis{{"signal", 1000}, {"window", 64}})
    require(
        clfftSetFormulaArray(formula.get(), name.c_str(), CLFFT_STORAGE_FULL, 1, &length, nullptr));
  std::array<size_t, 2> lengths{};
  clfftLayout layout = CLFFT_COMPLEX_PLANAR;
  size_t count = 0;
  require(clfftGetFormulaArray(formula.get(), "frames", &layout, 2, lengths.data(), &count));
  EXPECT_EQ(lengths, (std::array<size_t, 2>{59, 64}));
  EXPECT_EQ(layout, CLFFT_REAL);
  require(clfftGetFormulaArray(formula.get(), "power", nullptr, 2, lengths.data(), &count));
  EXPECT_EQ(std::pair(count, lengths.front()), (std::pair<size_t, size_t>(1, 33)));

  std::array<char, 64> names{};
  require(clfftGetFormulaNames(formula.get(), CLFFT_NAMES_OUTPUTS, names.size(), names.data(),
                               nullptr));
  EXPECT_STREQ(names.data(), "power frames");
}

TEST_F(FormulaCalls, BuffersThatCannotServeAreRefused) {
  const FormulaHandle formula(context(), "in real a[x]; scalar s; out b[x] = a * s; out c[x] = a");
  setLengths(formula, {{"x", 8}});
  const BufferHandle data = buffer(128);
  const BufferHandle readOnly = createBuffer(context(), 128, nullptr, CL_MEM_READ_ONLY);
  const auto runWith = [&](const char* name, const BufferHandle& memory, size_t offset) {
    require(clfftSetFormulaBuffer(formula.get(), name, memory.get(), offset));
    return enqueue(formula);
  };
  EXPECT_TRUE(
      refused(runWith("a", data, 0), CLFFT_INVALID_OPERATION, R"(the scalar "s" has no value)"));
  require(clfftSetFormulaScalar(formula.get(), "s", 2));
  EXPECT_TRUE(refused(runWith("b", data, 8), CLFFT_INVALID_MEM_OBJECT, R"("c" buffer is null)"));
  EXPECT_TRUE(refused(runWith("c", data, 25), CLFFT_INVALID_BUFFER_SIZE, R"("c" buffer)"));
  EXPECT_TRUE(refused(runWith("c", data, 15), CLFFT_INVALID_MEM_OBJECT, "both are outputs"));
  EXPECT_TRUE(refused(runWith("c", readOnly, 0), CLFFT_INVALID_MEM_OBJECT, "is read-only"));
  EXPECT_EQ(runWith("c", data, 16), CLFFT_SUCCESS);
  session().finish();
}

TEST_F(FormulaCalls, OnlyANewLengthBuilds) {
  const FormulaHandle formula(context(), "scalar s; out x = s * len(n)");
  const auto valueFor = [&](double scalar, size_t length) {
    require(clfftSetFormulaScalar(formula.get(), "s", scalar));
    setLengths(formula, {{"n", length}});
    return valueOf(formula);
  };
  EXPECT_EQ(valueFor(2, 3), 6);
  const size_t builds = shim::tally().sourceBuilds;
  EXPECT_EQ(valueFor(-5, 3), -15);
  EXPECT_EQ(shim::tally().sourceBuilds, builds);
  EXPECT_EQ(valueFor(-5, 4), -20);
}

TEST_F(FormulaCalls, TheDiskCacheKeepsFormulasApart) {
  const ScopedDirectory folder;
  const ScopedVariable path("CLFFT_CACHE_PATH", folder.path());
  const ScopedVariable size("CLFFT_CACHE_MIB", "16");
  for (const size_t newBuilds : {2, 0}) {
    clfftTeardown();
    const size_t builds = shim::tally().sourceBuilds;
    EXPECT_EQ(valueOf("out x = 2"), 2);
    EXPECT_EQ(valueOf("out x = 3"), 3);
    EXPECT_EQ(shim::tally().sourceBuilds, builds + newBuilds);
  }
}

TEST_F(FormulaCalls, TheObserverAndTheProfilerSeeEachKernel) {
  const Profiled profiled;
  const BufferHandle data = buffer(1024);
  std::vector<std::string> names;
  const auto observer = [](const clfftKernelInfo* kernel, void* seen) {
    static_cast<std::vector<std::string>*>(seen)->emplace_back(kernel->name);
  };
  const FormulaHandle formula(context(), kAverage);
  prepareAverage(formula, data);
  require(clfftSetFormulaObserver(formula.get(), observer, &names));
  require(clfftBakeFormula(formula.get(), queue()));
  const size_t launches = shim::tally().launches;
  require(enqueue(formula));
  require(enqueue(formula));
  session().finish();
  ASSERT_EQ(names.size(), shim::tally().launches - launches);
  EXPECT_EQ(names.front(), "formula_8");
  cl_ulong bytes = 0;
  require(clfftGetFormulaMemoryUsage(formula.get(), &bytes));

  const nlohmann::json figures = profiled.summary().at("transforms").at(0);
  EXPECT_EQ(figures.at("name"), "formula:power:s:hop=2:frame=40:n=8:k=5");
  EXPECT_EQ(figures.at("timed_runs"), 2);
  EXPECT_GT(figures.at("scratch_bytes"), 0);
  EXPECT_GE(bytes, figures.at("scratch_bytes"));
}

/// The fixture checks that nothing leaks.
TEST_F(FormulaCalls, ARunSucceedsAfterAnyFailedCall) {
  const BufferHandle data = buffer(1024);
  for (size_t call = 1, failures = 1; failures > 0; ++call) {
    clfftTeardown();
    const FormulaHandle formula(context(), "in real a[y]; out x = sum(index(y) + a, y)");
    setLengths(formula, {{"y", 40}});
    require(clfftSetFormulaBuffer(formula.get(), "a", data.get(), 0));
    require(clfftSetFormulaBuffer(formula.get(), "x", data.get(), 100));
    const size_t before = shim::tally().failures;
    shim::failCall(call);
    EXPECT_NE(enqueue(formula), CLFFT_BUGCHECK);
    shim::failCall(0);
    failures = shim::tally().failures - before;
    ASSERT_EQ(valueOf(formula), 780) << "after call " << call << " failed";
  }
}

}  // namespace
}  // namespace clfft::test
