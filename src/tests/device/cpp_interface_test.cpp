// clFFT.hpp. Its names are spelled with v1 here, because the tests have their own Plan and Error.
#include "device/fixture.hpp"

// Second, so that the fixture is read while those names have one meaning.
#include <clFFT.hpp>

namespace clfft::test {
namespace {

using Floats = std::vector<float>;
using Strides = std::vector<std::pair<size_t, size_t>>;

template <class... Items>
constexpr bool kListsAxes = requires(cl_command_queue queue, Items... items) {
  v1::Plan(queue, {items...});
};

template <class T>
constexpr std::array kTakenAsSize{kListsAxes<T>, kListsAxes<int, T>, kListsAxes<T, int>,
                                  requires(T value){v1::Axis(value, CLFFT_AXIS_DCT2);
}  // namespace
, requires(T value) {
  Options{Domain::Real, value};
}
, requires(T value) {
  Options{.batch = value};
}
, requires(Options options, T value) {
  options.batch = value;
}
, requires(cl_mem buffer, T value) {
  Data(buffer, value);
}
, requires(cl_mem buffer, T value) {
  Data(buffer, buffer, value);
}
};  // namespace clfft::test

template <class... Types>
constexpr bool always(bool taken) {
  return ((std::ranges::count(kTakenAsSize<Types>, !taken) == 0) && ...);
}

enum UsersConstants { kLength = 64 };

static_assert(always<int, unsigned, size_t, short, UsersConstants, std::integral_constant<int, 4>,
                     BatchSize>(true));
static_assert(always<bool, clfftAxisKind, clfftCallbackType, clfftDim, clfftDirection, clfftLayout,
                     clfftPrecision, clfftResultLocation, clfftResultTransposed, clfftStatus,
                     clfftStorage, clfftSide, clfftResultForm, Domain>(false));
static_assert(!std::is_constructible_v<Data, cl_mem, cl_mem>);

class CppInterface : public DeviceTest {
 protected:
  [[nodiscard]] BufferHandle holding(Floats values) const {
    return createBuffer(context(), values.size() * sizeof(float), values.data());
  }

  /// Compares the start of a buffer. The tests' small integers transform exactly.
  void expectHolds(const BufferHandle& data, const Floats& expected) const {
    Floats values(expected.size());
    session().read(data.get(), std::as_writable_bytes(std::span(values)));
    EXPECT_EQ(values, expected);
  }
};

testing::AssertionResult throws(const std::function<void()>& body, const std::string& words) {
  try {
    body();
  } catch (const v1::Error& error) {
    return contains(error.what(), words);
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

Strides stridesOf(const std::vector<v1::Axis>& axes, const Options& options) {
  Strides strides;
  for (const clfftAxis& axis : packed(axes, options))
    strides.emplace_back(axis.inStride, axis.outStride);
  return strides;
}

TEST_F(CppInterface, WorksOutPackedStrides) {
  EXPECT_EQ(stridesOf({6, 4}, {Domain::RealToComplex, 2}), (Strides{{1, 1}, {8, 4}, {32, 16}}));
  EXPECT_EQ(stridesOf({7, 4}, {Domain::ComplexToReal, 2, CLFFT_OUTOFPLACE}),
            (Strides{{1, 1}, {4, 7}, {16, 28}}));
  v1::Axis padded(8);
  padded.inLength = 5;
  padded.outStride = 2;
  EXPECT_EQ(stridesOf({padded, 3}, {.location = CLFFT_OUTOFPLACE}), (Strides{{1, 2}, {5, 16}}));
}

TEST_F(CppInterface, APlanMovesAndKeepsItsQueue) {
  static_assert(!std::is_copy_constructible_v<v1::Plan> &&
                std::is_nothrow_move_assignable_v<v1::Plan>);
  std::array<float, 7> values{9, 1, 2, 3, 4, 0, 0};
  const BufferHandle data = createBuffer(context(), sizeof values, values.data());
  const size_t references = shim::references(queue());
  {
    v1::Plan plan(queue(), {2});
    clfftPlanHandle replaced = plan.handle();
    plan = v1::Plan(queue(), {4}, {Domain::RealToComplex});
    EXPECT_EQ(clfftDestroyPlan(&replaced), CLFFT_INVALID_PLAN);
    EXPECT_EQ(shim::references(queue()), references + 1);
    plan.forward({data.get(), 1});
  }
  EXPECT_EQ(shim::references(queue()), references);
  session().read(data.get(), std::as_writable_bytes(std::span(values)));
  EXPECT_EQ(values, (std::array<float, 7>{9, 10, 0, -2, 2, -2, 0}));
}

TEST_F(CppInterface, FailuresCarryTheLibrarysMessage) {
  EXPECT_THROW(v1::Plan(queue(), {4, 0}), v1::Error);
  EXPECT_THROW(v1::Plan(queue(), {4}, {Domain::Real}), v1::Error);
  EXPECT_EQ(fastLength(1009), 1024);
  try {
    v1::Plan(queue(), {4}).backward(buffer(8).get());
    ADD_FAILURE() << "a buffer that is too small was accepted";
  } catch (const v1::Error& error) {
    EXPECT_EQ(error.status(), CLFFT_INVALID_BUFFER_SIZE);
    EXPECT_TRUE(contains(error.what(), "holds 8 bytes, the plan reads 32"));
  }
}

TEST_F(CppInterface, NumbersThatAreNoSizesThrow) {
  EXPECT_EQ(v1::Axis(64.0).length, 64);
  for (const double number : {64.5, -1.0, 1e30, std::nan("")})
    EXPECT_TRUE(throws([&] { v1::Plan(queue(), {number}); }, "a length is"));
  EXPECT_TRUE(throws([] { Options().batch = -1; }, "the batch is -1"));
  EXPECT_TRUE(throws([] { Options().batch = 2.5; }, "the batch is 2.5"));
  EXPECT_TRUE(throws([] { Data(nullptr, -8); }, "an offset is -8"));
}

TEST_F(CppInterface, NoBufferIsIgnored) {
  const BufferHandle a = holding({9, 9, 1, 0, 2, 0});
  const BufferHandle b = buffer(32);
  v1::Plan plan(queue(), {2});
  EXPECT_TRUE(throws([&] { plan.forward(a.get(), b.get()); }, "is in place"));
  EXPECT_TRUE(throws([&] { plan.backward({a.get(), 1}, a.get()); }, "is in place"));
  EXPECT_TRUE(throws([&] { plan.forward({a.get(), b.get(), 0}); }, "input has two planes"));
  v1::Plan planar(queue(), {2}, {Domain::Planar});
  EXPECT_TRUE(throws(
      [&] {
        planar.forward({a.get(), b.get(), 0}, {b.get(), a.get(), 0});
      },
      "is in place"));
  v1::Plan filter(queue(), {{2, CLFFT_AXIS_CIRCULAR_CONVOLUTION}});
  EXPECT_TRUE(throws([&] { filter.setFilter({a.get(), b.get(), 0}); }, "filter has two planes"));
  plan.forward({a.get(), 1}, {a.get(), 1});
  expectHolds(a, {9, 9, 3, 0, -1, 0});

  v1::check(clfftSetResultLocation(plan.handle(), CLFFT_OUTOFPLACE));
  EXPECT_TRUE(throws([&] { plan.forward(a.get()); }, "output buffer is null"));
  plan.backward({a.get(), 1}, {b.get(), 0});
  expectHolds(b, {1, 0, 2, 0});
}

TEST_F(CppInterface, RunsBothWaysOnTheHost) {
  std::vector<float> data{1, 2, 3, 4, 0, 0};
  v1::Plan plan(queue(), {4}, {Domain::RealToComplex});
  plan.forwardHost(data.data());
  EXPECT_EQ(data, (std::vector<float>{10, 0, -2, 2, -2, 0}));
  plan.backwardHost(data.data());
  data.resize(4);
  EXPECT_EQ(data, (std::vector<float>{1, 2, 3, 4}));

  v1::Plan filter(queue(), {{4, CLFFT_AXIS_CIRCULAR_CONVOLUTION}}, {Domain::Real});
  for (const float tap : {1.0F, 2.0F}) {
    filter.setHostFilter(std::array<float, 4>{0, tap, 0, 0}.data());
    filter.forwardHost(data.data());
  }
  EXPECT_EQ(data, (std::vector<float>{6, 8, 2, 4}));

  std::vector<double> doubles(6);
  EXPECT_TRUE(throws([&] { plan.forwardHost(doubles.data()); }, "has doubles"));
  // The latest filter is the only one.
  const BufferHandle taps = holding({1, 0, 0, 0});
  EXPECT_TRUE(throws([&] { filter.forward(taps.get()); }, "is for arrays on the host"));
  filter.setFilter(taps.get());
  EXPECT_TRUE(throws([&] { filter.forwardHost(data.data()); }, "no filter on the host"));
  session().finish();
}

TEST_F(CppInterface, BackwardUndoesARealPlanInPlace) {
  const BufferHandle a = holding({9, 9, 1, 2, 3, 4, 0, 0});
  const Data samples{a.get(), 2};
  const Data bins{a.get(), 1};
  v1::Plan plan(queue(), {4}, {Domain::RealToComplex});
  for (const auto& [spectrum, signal] :
       {std::pair(samples, Data()), {samples, samples}, {bins, samples}}) {
    plan.forward(samples, signal.planes[0] != nullptr ? spectrum : Data());
    expectHolds(a, {9, 9, 10, 0, -2, 2, -2, 0});
    plan.backward(spectrum, signal);
    expectHolds(a, {9, 9, 1, 2, 3, 4});
  }
  EXPECT_TRUE(throws([&] { plan.backward({a.get(), 1}); }, "even offset"));

  plan.setScale(CLFFT_FORWARD, 2);
  plan.setScale(CLFFT_BACKWARD, 1);
  plan.forward(samples);
  plan.backward(samples);
  expectHolds(a, {9, 9, 8, 16, 24, 32});
}

TEST_F(CppInterface, TheInverseSwapsStridesWindowsAndStorage) {
  v1::Axis axis(4);
  axis.inLength = 3;
  axis.inStride = 2;
  v1::Plan plan(queue(), {axis},
                {Domain::RealToComplex, 2, CLFFT_OUTOFPLACE, CLFFT_SINGLE, CLFFT_STORAGE_FULL,
                 CLFFT_STORAGE_HALF});
  const BufferHandle bins = buffer(24);
  const BufferHandle result = holding(Floats(13, 9));
  plan.forward(holding({1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6}).get(), bins.get());
  plan.backward(bins.get(), result.get());
  expectHolds(result, {1, 9, 2, 9, 3, 9, 4, 9, 5, 9, 6, 9, 9});
}

TEST_F(CppInterface, TheInverseFollowsTheCSetters) {
  v1::Plan plan(queue(), {2}, {Domain::RealToComplex, 1, CLFFT_OUTOFPLACE});
  const clfftPlanHandle handle = plan.handle();
  const BufferHandle re = holding({3, -1, 7, -1});
  const BufferHandle result = buffer(32);
  plan.backward(holding({3, 0, -1, 0}).get(), result.get());
  expectHolds(result, {1, 2, 0});

  v1::check(clfftSetLayout(handle, CLFFT_REAL, CLFFT_HERMITIAN_PLANAR));
  v1::check(clfftSetPlanBatchSize(handle, 2));
  v1::check(clfftSetPlanDistance(handle, 3, 2));
  v1::check(clfftSetPlanScale(handle, CLFFT_BACKWARD, 1));
  const auto backward = [&] { plan.backward({re.get(), buffer(16).get(), 0}, result.get()); };
  backward();
  expectHolds(result, {2, 4, 0, 6, 8});

  v1::check(clfftSetPlanCallback(
      handle, "one", "float one(__global void* in, uint at, __global void* user) { return 1; }", 0,
      PRECALLBACK, nullptr, 0));
  EXPECT_TRUE(throws(backward, "callbacks fit one direction"));
}

TEST_F(CppInterface, AComplexToRealPlanGoesByTheNameOfItsFirstRun) {
  const Floats bins{9, 9, 10, 0, -2, 2, -2, 0};
  const BufferHandle a = holding(bins);
  const Data data{a.get(), 1};
  v1::Plan plan(queue(), {4}, {Domain::ComplexToReal});
  plan.backward(data);
  expectHolds(a, {9, 9, 1, 2, 3, 4});
  plan.forward(data);
  expectHolds(a, bins);

  plan = v1::Plan(queue(), {4}, {Domain::ComplexToReal});
  plan.setScale(CLFFT_FORWARD, 1);
  EXPECT_TRUE(throws([&] { plan.forward(data); }, "the backward scale applies"));
  plan.setScale(CLFFT_BACKWARD, 1);
  plan.forward(data);
  expectHolds(a, {9, 9, 4, 8, 12, 16});
  EXPECT_TRUE(throws([&] { plan.backward(data); }, "backward cannot undo"));
}

TEST_F(CppInterface, ARealPlansInverseHasItsStartsAndRefusesWeights) {
  const BufferHandle a = holding({1, 2, 3, 4, 0, 0});
  v1::Plan plan(queue(), {4}, {Domain::RealToComplex});
  for (const cl_long start : {1, -1}) {
    plan.setAxisStart(0, start, 0);
    plan.forward(a.get());
    expectHolds(a, {10, 0, 2.0F * static_cast<float>(start), 2.0F * static_cast<float>(start)});
    plan.backward(a.get());
    expectHolds(a, {1, 2, 3, 4});
  }
  plan.setWeights(CLFFT_INPUT, 0, {1, 1, 1, 1});
  EXPECT_TRUE(throws([&] { plan.backward(a.get()); }, "fit one direction only"));
}

TEST_F(CppInterface, SetsCallbacksOfBothFormsAndASpectrum) {
  v1::Plan plan(queue(), {{2, CLFFT_AXIS_CIRCULAR_CONVOLUTION}}, {Domain::Real});
  plan.setResultForm(CLFFT_RESULT_POWER);
  plan.setCallback(CLFFT_INPUT, "f",
                   "float f(__global void* in, uint at, __global float* x) { return x[at]; }");
  plan.setIndexedCallback(
      CLFFT_OUTPUT, "g",
      "float g(float y, const ulong* i, __global void* d, const float* s) { return y + s[i[0]]; }");
  const BufferHandle spectrum = holding({1, 0, -1, 0});  // it swaps the two samples
  const BufferHandle samples = holding({2, 3});
  const BufferHandle a = holding({0, 0});
  plan.setFilterSpectrum(spectrum.get());
  plan.setCallbackData(CLFFT_INPUT, samples.get());
  plan.setCallbackData(CLFFT_OUTPUT, nullptr, {100, 200});
  plan.forward(a.get());
  expectHolds(a, {109, 204});
}

TEST_F(CppInterface, AnAdjointTakesItsPlanesWhereTheOutputHasThem) {
  v1::Plan plan(queue(), {{1, CLFFT_AXIS_CIRCULAR_CONVOLUTION}},
                {Domain::Complex, 1, CLFFT_OUTOFPLACE});
  v1::check(clfftSetLayout(plan.handle(), CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_PLANAR));
  const BufferHandle re = holding({2});
  const BufferHandle im = holding({3});
  const BufferHandle a = holding({0, 1});
  plan.setFilter(a.get());
  plan.backward({re.get(), im.get(), 0}, a.get());
  expectHolds(a, {3, -2});
}

TEST_F(CppInterface, APlanOf32AxesRunsBothWaysAndHasNoRoomForABatch) {
  std::vector<v1::Axis> axes(32, 1);
  axes.front() = 2;
  v1::Plan plan(queue(), axes, {Domain::RealToComplex});
  const BufferHandle a = holding({1, 2, 0, 0});
  plan.forward(a.get());
  expectHolds(a, {3, 0, -1, 0});
  plan.backward(a.get());
  expectHolds(a, {1, 2});
  EXPECT_TRUE(throws([&] { v1::Plan(queue(), axes, {.batch = 2}); }, "1 to 32 axes, not 33"));
}

TEST_F(CppInterface, ANufftOwnsItsHandleAndTakesOffsets) {
  v1::Nufft first(queue(), {2}, 1e-2);
  v1::Nufft plan = std::move(first);
  Floats values{9, 1.5707964F, 2, 0, 0, 0, 0, 0};  // a point, its value, and two modes
  const BufferHandle all = createBuffer(context(), sizeof(float) * values.size(), values.data());
  EXPECT_THROW(plan.setPoints({1, {all.get(), all.get()}}), v1::Error);
  plan.setPoints({1, {{all.get(), 1}}});
  plan.fromPoints({all.get(), 1}, {all.get(), 2});
  session().read(all.get(), std::as_writable_bytes(std::span(values)));
  EXPECT_NEAR(values[5], -2, 0.04);
  EXPECT_NEAR(values[6], 2, 0.04);
  EXPECT_TRUE(plan.description().starts_with("points 1,"));
}

TEST_F(CppInterface, AFormulaOwnsItsHandleAndTakesNegativeStrides) {
  v1::Formula first(queue(), "in real a[x]; scalar gain; out b[x] = gain * a + index(x)");
  v1::Formula formula = std::move(first);
  EXPECT_THROW(formula.setLength("x", -1), v1::Error);
  EXPECT_THROW(formula.setArray("a", {3}, {1, 1}), v1::Error);
  EXPECT_THROW(v1::Formula(queue(), "out b = a"), v1::Error);

  Floats values{1, 2, 3};
  const BufferHandle a = createBuffer(context(), sizeof(float) * 3, values.data());
  const BufferHandle b = buffer(sizeof(float) * 3);
  formula.setArray("a", {3}, {-1});
  EXPECT_EQ(formula.lengthsOf("b"), std::vector<size_t>{3});
  formula.setScalar("gain", 10);
  formula.setBuffer("a", {a.get(), 2});
  formula.setBuffer("b", b.get());
  formula.enqueue();
  session().read(b.get(), std::as_writable_bytes(std::span(values)));
  EXPECT_EQ(values, (Floats{30, 21, 12}));
  EXPECT_TRUE(formula.description().starts_with("passes 1,"));
}

}  // namespace
}  // namespace clfft::test
