// Random sequences of calls, valid or not. The sanitizers and the shim do most of the checking.
#include <random>

#include "device/fixture.hpp"
#include "support/raw_enum.hpp"

namespace clfft::test {
namespace {

class Fuzzer {
 public:
  Fuzzer(const Session& session, unsigned seed) : session_(session), random_(seed) {
    for (const size_t bytes : {64, 4096, 65536, 65536}) {
      buffers_.push_back(createBuffer(session.context(), bytes, std::vector<char>(bytes).data()));
    }
  }

  [[nodiscard]] size_t hostRuns() const { return hostRuns_; }

  [[nodiscard]] size_t formulaRuns() const { return formulaRuns_; }

  clfftStatus callOnFormula() {
    clfftFormulaHandle& formula = formulas_.at(below(formulas_.size()));
    constexpr std::array kArrays{"a", "w", "b"};
    constexpr std::array kLengths{"f", "n", "hop"};
    const auto nameAmong = [&](const auto& names) -> const char* {
      return oneIn(30) ? nullptr : (oneIn(30) ? "s" : names.at(below(names.size())));
    };
    const char* array = nameAmong(kArrays);
    std::array sizes{size(), size(), size(), size()};
    std::array<char, 8> text{};
    cl_ulong bytes = 0;
    cl_command_queue queue = oneIn(30) ? nullptr : session_.queue();
    // clang-format off
    switch (below(24)) {
      case 0: return createFormula(formula);
      case 1: return oneIn(8) ? clfftDestroyFormula(&formula) : clfftSetFormulaObserver(formula, nullptr, nullptr);
      case 2: return clfftSetFormulaArray(formula, array, RawEnum<clfftStorage>(oneIn(2) ? 0 : enumerator(8) - 1), 1 + below(2),
                                          oneIn(4) ? &sizes.at(0) : nullptr, oneIn(2) ? &sizes.at(2) : nullptr);
      case 3: return clfftGetFormulaArray(formula, array, nullptr, below(3), sizes.data(), &sizes.back());
      case 4: return clfftGetFormulaNames(formula, RawEnum<clfftNames>(enumerator(4) - 1), text.size(), text.data(), sizes.data());
      case 5: return oneIn(2) ? clfftGetFormulaDescription(formula, 0, nullptr, sizes.data()) : clfftGetFormulaMemoryUsage(formula, &bytes);
      case 6: return clfftBakeFormula(formula, queue);
      case 7: case 8: case 9: return clfftSetFormulaScalar(formula, oneIn(10) ? array : "s", 0.5);
      case 10: case 11: case 12: case 13: case 14: return clfftSetFormulaLength(formula, oneIn(30) ? "k" : nameAmong(kLengths), sizes[0]);
      case 15: case 16: case 17: case 18: case 19: case 20: return clfftSetFormulaBuffer(formula, array, buffer(), sizes[0]);
      default: break;
    }
    // clang-format on
    const clfftStatus status =
        clfftEnqueueFormula(formula, queue, oneIn(30) ? 1 : 0, nullptr, nullptr);
    formulaRuns_ += status == CLFFT_SUCCESS ? 1 : 0;
    return status;
  }

  /// From a right text, of which a few characters may be replaced by others.
  clfftStatus createFormula(clfftFormulaHandle& formula) {
    constexpr std::array kResults{"b[k] = sum(abs2(c), f) / len(f)",
                                  "b[hop*f + n] = irfft(c * s, k -> n)",
                                  "b[f, k] = where(mode(k) < 1.5e0, c ^ 2, 1j)"};
    std::string text =
        "in real a[hop*f + n], w[n]; scalar s\nc = rfft(a * w, n -> k : len(n))\nout ";
    text += kResults.at(below(kResults.size()));
    while (!oneIn(3))
      text.replace(below(text.size()), below(3), text.substr(below(text.size()), below(4)));
    return clfftCreateFormula(&formula, oneIn(30) ? nullptr : session_.context(),
                              RawEnum<clfftPrecision>(enumerator(4)),
                              oneIn(30) ? nullptr : text.c_str());
  }

  clfftStatus call() {
    clfftPlanHandle& plan = plans_.at(below(plans_.size()));
    std::array sizes{size(), size(), size()};
    size_t* list = oneIn(20) ? nullptr : sizes.data();
    const RawEnum<clfftDim> dim(enumerator(3));
    cl_command_queue queue = oneIn(30) ? nullptr : session_.queue();
    std::array data{buffer(), buffer(), buffer(), buffer()};
    // clang-format off
    switch (below(32)) {
      case 0: case 1: return clfftCreateDefaultPlan(&plan, oneIn(20) ? nullptr : session_.context(), dim, list);
      case 2: return clfftCopyPlan(&plan, session_.context(), plans_.front());
      case 3: return oneIn(10) ? clfftTeardown() : (oneIn(2) ? clfftDestroyPlan(&plan) : clfftSetup(nullptr));
      case 4: return clfftSetPlanLength(plan, dim, list);
      case 5: return clfftSetPlanInStride(plan, dim, list);
      case 6: return clfftSetPlanOutStride(plan, dim, list);
      case 7: return clfftSetPlanDistance(plan, sizes[0], sizes[below(2)]);
      case 8: return clfftSetPlanBatchSize(plan, sizes[0]);
      case 9: return clfftSetLayout(plan, RawEnum<clfftLayout>(enumerator(5)), RawEnum<clfftLayout>(enumerator(5)));
      case 10: return clfftSetResultLocation(plan, RawEnum<clfftResultLocation>(enumerator(2)));
      case 11: return clfftSetPlanPrecision(plan, RawEnum<clfftPrecision>(enumerator(4)));
      case 12: return oneIn(2) ? clfftSetPlanDim(plan, dim) : clfftSetPlanTransposeResult(plan, RawEnum<clfftResultTransposed>(enumerator(2)));
      case 13: return oneIn(2) ? clfftGetPlanLength(plan, dim, list) : clfftGetPlanOutStride(plan, dim, list);
      case 14: return oneIn(2) ? clfftGetTmpBufSize(plan, list) : clfftGetPlanDescription(plan, 0, nullptr, list);
      case 16: case 17: return createWithAxes(plan);
      case 18: return clfftSetPlanStorage(plan, RawEnum<clfftStorage>(enumerator(8) - 1), RawEnum<clfftStorage>(enumerator(2) - 1));
      case 19: return clfftEnqueueFilter(plan, queue, 0, nullptr, nullptr, buffer(), sizes[0]);
      case 20: return clfftEnqueueTransformAt(plan, CLFFT_FORWARD, queue, 0, nullptr, nullptr, &data.at(0), sizes[0], &data.at(2), sizes[1], buffer(), sizes[2]);
      case 21: case 22: return setPipeline(plan, queue);
      case 23: case 24: case 25: case 26: return callOnHost(plan, queue);
      case 15: return clfftBakePlan(plan, below(3), &queue, nullptr, nullptr);
      default:
        return clfftEnqueueTransform(plan, RawEnum<clfftDirection>(static_cast<int>(below(3)) - 1), 1, &queue, oneIn(30) ? 1 : 0,
                                     nullptr, nullptr, &data.at(0), &data.at(2), oneIn(2) ? nullptr : buffer());
    }
    // clang-format on
  }

 private:
  /// Of a host array, on each side of its element 0. None takes more than two doubles.
  static constexpr size_t kHostElements = 8192;

  /// Whether all that the plan may reach lies in such arrays, which the library cannot check.
  static bool fitsHostArrays(clfftPlanHandle plan) {
    std::array<clfftAxis, 8> axes{};
    size_t count = 0;
    if (clfftGetPlanAxes(plan, axes.size(), axes.data(), &count) != CLFFT_SUCCESS) return false;
    const auto spacing = [](size_t stride) {
      return static_cast<double>(std::min(stride, 0 - stride));
    };
    double reach = 1;
    double elements = 1;
    for (const clfftAxis& axis : std::span(axes).first(count)) {
      const auto length =
          static_cast<double>(std::max({axis.length, axis.filterLength, size_t{1}}));
      reach += (length - 1) * std::max(spacing(axis.inStride), spacing(axis.outStride));
      elements *= length;
    }
    return std::max(reach, elements) <= kHostElements;
  }

  clfftStatus callOnHost(clfftPlanHandle plan, cl_command_queue queue) {
    const bool fits = fitsHostArrays(plan);
    const auto array = [&]() -> void* {
      const size_t start = kHostElements * (1 + 2 * below(2)) + below(2);
      return fits && !oneIn(20) ? &host_.at(start) : nullptr;
    };
    const std::array arrays{array(), array(), array(), array()};
    const std::array queues{queue, session_.queue()};
    const auto count = static_cast<cl_uint>(oneIn(20) ? 0 : 1 + below(2));
    const RawEnum<clfftDirection> direction(oneIn(10) ? 0 : 2 * static_cast<int>(below(2)) - 1);
    const void* input = arrays[0];
    void* output = oneIn(2) ? arrays[0] : arrays[1];
    if (oneIn(4)) return clfftSetHostFilter(plan, input);
    const clfftStatus status =
        oneIn(4) ? clfftTransformHostPlanar(plan, direction, count, queues.data(), input, arrays[2],
                                            output, arrays[3])
                 : clfftTransformHost(plan, direction, count, oneIn(30) ? nullptr : queues.data(),
                                      input, output);
    hostRuns_ += status == CLFFT_SUCCESS ? 1 : 0;
    return status;
  }

  clfftStatus setPipeline(clfftPlanHandle plan, cl_command_queue queue) {
    const std::array<double, 8> numbers{1, 2, 3, 4, 5, 6, 7, 8};
    const double* list = oneIn(20) ? nullptr : numbers.data();
    const RawEnum<clfftSide> side(enumerator(2) - 1);
    const size_t axis = below(3);
    const size_t count = size_t{1} << below(4);
    const std::array starts{static_cast<cl_long>(size()) - 2, static_cast<cl_long>(below(3))};
    // clang-format off
    switch (below(8)) {
      case 0: return clfftSetPlanAxisStart(plan, axis, starts[0], starts[1]);
      case 1: return clfftSetPlanWeights(plan, side, axis, count, list);
      case 2: return clfftSetPlanResultForm(plan, RawEnum<clfftResultForm>(enumerator(3) - 1));
      case 3: return clfftSetPlanCallbackData(plan, side, buffer(), count, list);
      case 4: return clfftSetPlanCallbackDataAt(plan, side, buffer(), 8 * axis, count, list);
      case 5: return clfftSetPlanExponentSign(plan, static_cast<cl_int>(axis) - 1);
      case 6: return clfftSetPlanEffort(plan, RawEnum<clfftEffort>(enumerator(2) - 1));
      default: return clfftEnqueueFilterSpectrum(plan, queue, 0, nullptr, nullptr, buffer(), axis);
    }
    // clang-format on
  }

  clfftStatus createWithAxes(clfftPlanHandle& plan) {
    const auto rarely = [&] { return oneIn(6) ? size() : 0; };
    const auto kind = static_cast<clfftAxisKind>(below(15));
    std::vector<clfftAxis> axes(1 + below(2) * below(4));
    for (clfftAxis& axis : axes) {
      const size_t stride = size();
      axis = {oneIn(4) ? CLFFT_AXIS_BATCH : kind,
              size(),
              stride,
              oneIn(8) ? size() : stride,
              rarely(),
              rarely(),
              rarely(),
              rarely()};
    }
    if (oneIn(4)) {
      if (const clfftStatus status = pack(axes); status != CLFFT_SUCCESS) return status;
    }
    return clfftCreatePlan(&plan, session_.context(), axes.size(), axes.data());
  }

  clfftStatus pack(std::vector<clfftAxis>& axes) {
    for (clfftAxis& axis : axes) {
      if (!oneIn(4)) axis.inStride = axis.outStride = 0;
    }
    const RawEnum<clfftLayout> in(enumerator(5));
    const RawEnum<clfftLayout> out(enumerator(5));
    const RawEnum<clfftResultLocation> location(enumerator(2));
    return clfftPackStrides(axes.size(), oneIn(20) ? nullptr : axes.data(), in, out, location);
  }

  size_t below(size_t end) { return random_() % end; }
  bool oneIn(size_t n) { return below(n) == 0; }
  int enumerator(size_t last) {
    return static_cast<int>(oneIn(10) ? random_() % 16 - 8 : 1 + below(last));
  }
  cl_mem buffer() { return oneIn(20) ? nullptr : buffers_[below(buffers_.size())].get(); }
  size_t size() {
    constexpr std::array<size_t, 5> kOdd{0, size_t{1} << (sizeof(size_t) == 8 ? 44 : 30),
                                         SIZE_MAX / 2, SIZE_MAX - 1, SIZE_MAX};
    return oneIn(12) ? kOdd.at(below(kOdd.size())) : size_t{1} << below(4);
  }

  const Session& session_;
  std::mt19937_64 random_;
  std::vector<BufferHandle> buffers_;
  std::array<clfftPlanHandle, 3> plans_{};
  std::vector<cl_double2> host_ = std::vector<cl_double2>(4 * kHostElements + 1);
  std::array<clfftFormulaHandle, 2> formulas_{};
  size_t hostRuns_ = 0;
  size_t formulaRuns_ = 0;
};

using Fuzz = DeviceTest;

testing::AssertionResult isKnown(clfftStatus status) {
  if (status != CLFFT_BUGCHECK && status != CLFFT_BUILD_PROGRAM_FAILURE &&
      std::string_view(clfftGetStatusText(status)) != "unknown status")
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << status << ": " << clfftGetLastErrorMessage();
}

TEST_F(Fuzz, EveryCallOnAFormulaSucceedsOrGivesAKnownStatus) {
  size_t runs = 0;
  for (unsigned seed = 1; seed <= rounds(2); ++seed) {
    Fuzzer fuzzer(session(), seed);
    for (int step = 0; step < 3000; ++step) {
      clfftFormulaHandle unused = 0;
      ASSERT_TRUE(isKnown(step % 2 == 0 ? fuzzer.callOnFormula() : fuzzer.createFormula(unused)))
          << "seed " << seed << ", step " << step;
    }
    runs += fuzzer.formulaRuns();
    session().finish();
    clfftTeardown();
  }
  EXPECT_GT(runs, 20U);
}

TEST_F(Fuzz, EveryCallSucceedsOrGivesAKnownStatus) {
  const size_t launches = shim::tally().launches;
  size_t hostRuns = 0;
  for (unsigned seed = 1; seed <= rounds(4); ++seed) {
    Fuzzer fuzzer(session(), seed);
    for (int step = 0; step < 800; ++step) {
      ASSERT_TRUE(isKnown(fuzzer.call())) << "seed " << seed << ", step " << step;
    }
    hostRuns += fuzzer.hostRuns();
    session().finish();
    clfftTeardown();
  }
  EXPECT_GT(shim::tally().launches, launches + 20);
  EXPECT_GT(hostRuns, 5U);
}

}  // namespace
}  // namespace clfft::test
