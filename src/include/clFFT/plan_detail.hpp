// What Plan needs to run a real transform both ways. Programs get it through clFFT.hpp.
#ifndef CLFFT_PLAN_DETAIL_HPP
#define CLFFT_PLAN_DETAIL_HPP

#include <algorithm>
#include <atomic>
#include <complex>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>

#include "arguments.hpp"

namespace clfft {
inline namespace v1 {

namespace detail {

struct DestroyPlan {
  void operator()(clfftPlanHandle* plan) const noexcept {
    if (*plan != 0) clfftDestroyPlan(plan);
    delete plan;
  }
};

using OwnedPlan = std::unique_ptr<clfftPlanHandle, DestroyPlan>;

inline OwnedPlan createPlan(cl_context context, const std::vector<clfftAxis>& axes) {
  OwnedPlan plan(new clfftPlanHandle());
  check(clfftCreatePlan(plan.get(), context, axes.size(), axes.data()));
  return plan;
}

inline bool isHermitian(clfftLayout layout) {
  return layout == CLFFT_HERMITIAN_INTERLEAVED || layout == CLFFT_HERMITIAN_PLANAR;
}

/// What a plan's data looks like. It is asked for each run, because the C setters may change it.
struct Sides {
  explicit Sides(clfftPlanHandle plan) {
    check(clfftGetLayout(plan, &in, &out));
    check(clfftGetResultLocation(plan, &location));
  }

  /// Whether it is a Fourier transform between real samples and their bins.
  [[nodiscard]] bool halves() const { return isHermitian(in) || isHermitian(out); }

  clfftLayout in = CLFFT_COMPLEX_INTERLEAVED;
  clfftLayout out = CLFFT_COMPLEX_INTERLEAVED;
  clfftResultLocation location = CLFFT_INPLACE;
};

inline std::size_t scalarsPerElement(clfftLayout layout) {
  return layout == CLFFT_COMPLEX_INTERLEAVED || layout == CLFFT_HERMITIAN_INTERLEAVED ? 2 : 1;
}

inline void requireLayout(const Data& data, clfftLayout layout, const char* name) {
  if (layout != CLFFT_COMPLEX_PLANAR && layout != CLFFT_HERMITIAN_PLANAR)
    requireOneBuffer(data, name);
}

/// The input's offset for a run in place from layout `from` to layout `to`. So that one Data serves
/// both directions, a lone or repeated offset counts elements of `own`, the plan's input layout.
inline std::size_t offsetInPlace(const Data& input, const Data& output, clfftLayout from,
                                 clfftLayout to, clfftLayout own) {
  if (output.planes[0] != nullptr || output.planes[1] != nullptr) {
    const bool sameByte =
        input.offset * scalarsPerElement(from) == output.offset * scalarsPerElement(to);
    if (output.planes != input.planes || (!sameByte && output.offset != input.offset)) {
      throw Error(CLFFT_INVALID_MEM_OBJECT,
                  "the plan is in place, but the output is not the input: create the plan with "
                  "CLFFT_OUTOFPLACE");
    }
    if (sameByte) return input.offset;
  }
  if (scalarsPerElement(own) == scalarsPerElement(from)) return input.offset;
  if (scalarsPerElement(own) == 2) return std::min<std::size_t>(input.offset, SIZE_MAX / 2) * 2;
  if (input.offset % 2 == 0) return input.offset / 2;
  throw Error(CLFFT_INVALID_ARG_VALUE,
              "in place, a run backward to real data needs an even offset");
}

/// Every setting that has a getter.
struct Settings {
  explicit Settings(clfftPlanHandle plan) : sides(plan) {
    std::size_t count = 0;
    check(clfftGetPlanAxes(plan, 0, nullptr, &count));
    axes.resize(count);
    check(clfftGetPlanAxes(plan, count, axes.data(), nullptr));
    check(clfftGetPlanPrecision(plan, &precision));
    check(clfftGetPlanStorage(plan, &inStorage, &outStorage));
    check(clfftGetPlanTransposeResult(plan, &transposed));
    check(clfftGetPlanExponentSign(plan, &exponentSign));
    check(clfftGetPlanEffort(plan, &effort));
    check(clfftGetPlanScaleDouble(plan, CLFFT_FORWARD, &forwardScale));
    check(clfftGetPlanScaleDouble(plan, CLFFT_BACKWARD, &backwardScale));
  }

  [[nodiscard]] bool sameAs(const Settings& other) const {
    const auto scalars = [](const Settings& s) {
      return std::tie(s.sides.in, s.sides.out, s.sides.location, s.precision, s.inStorage,
                      s.outStorage, s.transposed, s.exponentSign, s.effort, s.forwardScale,
                      s.backwardScale);
    };
    const auto sameAxis = [](const clfftAxis& a, const clfftAxis& b) {
      return std::tie(a.kind, a.length, a.inStride, a.outStride, a.inLength, a.outLength) ==
             std::tie(b.kind, b.length, b.inStride, b.outStride, b.inLength, b.outLength);
    };
    return scalars(*this) == scalars(other) &&
           std::equal(axes.begin(), axes.end(), other.axes.begin(), other.axes.end(), sameAxis);
  }

  /// A new plan with these settings, but with the input and the output swapped.
  [[nodiscard]] OwnedPlan createSwapped(cl_context context) const {
    std::vector<clfftAxis> swapped = axes;
    // The getter adds a batch axis to a plan that has none, and there may be no room for it.
    if (swapped.back().length == 1) swapped.pop_back();
    for (clfftAxis& axis : swapped) {
      std::swap(axis.inStride, axis.outStride);
      std::swap(axis.inLength, axis.outLength);
    }
    OwnedPlan plan = createPlan(context, swapped);
    check(clfftSetLayout(*plan, sides.out, sides.in));
    check(clfftSetResultLocation(*plan, sides.location));
    check(clfftSetPlanPrecision(*plan, precision));
    check(clfftSetPlanStorage(*plan, outStorage, inStorage));
    check(clfftSetPlanTransposeResult(*plan, transposed));
    check(clfftSetPlanExponentSign(*plan, exponentSign));
    check(clfftSetPlanEffort(*plan, effort));
    check(clfftSetPlanScaleDouble(*plan, CLFFT_FORWARD, forwardScale));
    check(clfftSetPlanScaleDouble(*plan, CLFFT_BACKWARD, backwardScale));
    return plan;
  }

  Sides sides;
  std::vector<clfftAxis> axes;
  clfftPrecision precision = CLFFT_SINGLE;
  clfftStorage inStorage = CLFFT_STORAGE_FULL;
  clfftStorage outStorage = CLFFT_STORAGE_FULL;
  clfftResultTransposed transposed = CLFFT_NOTRANSPOSE;
  cl_int exponentSign = -1;
  clfftEffort effort = CLFFT_EFFORT_FULL;
  cl_double forwardScale = 1;
  cl_double backwardScale = 1;
};

/// Callbacks have no getter, but a baked plan's description names them.
inline bool hasCallback(clfftPlanHandle plan, cl_command_queue queue) {
  check(clfftBakePlan(plan, 1, &queue, nullptr, nullptr));
  return textFrom(clfftGetPlanDescription, plan).find("(callback)") != std::string::npos;
}

enum class Family { Batch, Fourier, Cosine, Filter };

/// There is no default, so that the compiler points here when a kind is added.
inline Family familyOf(clfftAxisKind kind) {
  switch (kind) {
    case CLFFT_AXIS_BATCH:
      return Family::Batch;
    case CLFFT_AXIS_FOURIER:
      return Family::Fourier;
    case CLFFT_AXIS_DCT1:
    case CLFFT_AXIS_DCT2:
    case CLFFT_AXIS_DCT3:
    case CLFFT_AXIS_DCT4:
    case CLFFT_AXIS_DST1:
    case CLFFT_AXIS_DST2:
    case CLFFT_AXIS_DST3:
    case CLFFT_AXIS_DST4:
      return Family::Cosine;
    case CLFFT_AXIS_CIRCULAR_CONVOLUTION:
    case CLFFT_AXIS_LINEAR_CONVOLUTION:
    case CLFFT_AXIS_CIRCULAR_CORRELATION:
    case CLFFT_AXIS_LINEAR_CORRELATION:
      return Family::Filter;
  }
  throw Error(CLFFT_NOTIMPLEMENTED, "the plan has a kind of axis that is newer than clFFT.hpp");
}

inline bool hasAxisOf(const std::vector<clfftAxis>& axes, Family family) {
  return std::any_of(axes.begin(), axes.end(),
                     [&](const clfftAxis& axis) { return familyOf(axis.kind) == family; });
}

/// The transformed axes come first.
inline std::size_t transformedCount(const std::vector<clfftAxis>& axes) {
  return static_cast<std::size_t>(
      std::count_if(axes.begin(), axes.end(),
                    [](const clfftAxis& axis) { return axis.kind != CLFFT_AXIS_BATCH; }));
}

/// Throws if swapping the sides of a real plan would not undo it.
inline void requireInvertible(clfftPlanHandle plan, const std::vector<clfftAxis>& axes) {
  clfftResultForm form = CLFFT_RESULT_PLAIN;
  check(clfftGetPlanResultForm(plan, &form));
  bool oneWay = form != CLFFT_RESULT_PLAIN || hasAxisOf(axes, Family::Cosine);
  for (std::size_t axis = 0; axis < transformedCount(axes); ++axis) {
    for (const clfftSide side : {CLFFT_INPUT, CLFFT_OUTPUT}) {
      std::size_t weights = 0;
      check(clfftGetPlanWeights(plan, side, axis, 0, nullptr, &weights));
      oneWay = oneWay || weights > 0;
    }
  }
  if (!oneWay) return;
  throw Error(CLFFT_INVALID_OPERATION,
              "a real plan's weights, magnitudes and cosine or sine axes fit one direction only: "
              "make a plan for each");
}

/// Gives `swapped` the starts of `plan`, with the sides swapped. It stays baked if it has them.
inline void swapStarts(clfftPlanHandle plan, clfftPlanHandle swapped, std::size_t axisCount) {
  for (std::size_t axis = 0; axis < axisCount; ++axis) {
    std::pair<cl_long, cl_long> wanted;
    std::pair<cl_long, cl_long> held;
    check(clfftGetPlanAxisStart(plan, axis, &wanted.second, &wanted.first));
    check(clfftGetPlanAxisStart(swapped, axis, &held.first, &held.second));
    if (held != wanted) check(clfftSetPlanAxisStart(swapped, axis, wanted.first, wanted.second));
  }
}

/// Whether a run is a filter's adjoint, and so has the plan's two layouts the other way round.
inline bool swapsLayouts(clfftPlanHandle plan, const Sides& sides, clfftDirection direction) {
  return direction == CLFFT_BACKWARD && sides.in != sides.out &&
         hasAxisOf(Settings(plan).axes, Family::Filter);
}

/// Throws if a host array of T has another precision than the plan. Integers stand for any storage.
template <class T>
void requirePrecision(clfftPlanHandle plan, const std::string& name) {
  constexpr bool kIsSingle = std::is_same_v<T, float> || std::is_same_v<T, std::complex<float>> ||
                             std::is_same_v<T, cl_float2>;
  constexpr bool kIsDouble = std::is_same_v<T, double> || std::is_same_v<T, std::complex<double>> ||
                             std::is_same_v<T, cl_double2>;
  static_assert(kIsSingle || kIsDouble || std::is_integral_v<T>, "expected a pointer to numbers");
  clfftPrecision precision = CLFFT_SINGLE;
  check(clfftGetPlanPrecision(plan, &precision));
  if (precision == CLFFT_SINGLE || precision == CLFFT_SINGLE_FAST ? kIsDouble : kIsSingle) {
    throw Error(CLFFT_INVALID_ARG_VALUE,
                name + (kIsDouble ? " has doubles, but the plan's precision is single"
                                  : " has floats, but the plan's precision is double"));
  }
}

inline cl_ulong memoryUsageOf(clfftPlanHandle plan) {
  cl_ulong bytes = 0;
  check(clfftGetPlanMemoryUsage(plan, &bytes));
  return bytes;
}

/// A real plan of the C interface runs one way only. This is the other way. It is thread-safe.
class Inverse {
 public:
  void noteHandleTaken() noexcept { handleTaken_ = true; }

  void noteScale(clfftDirection direction) {
    const std::lock_guard<std::mutex> lock(mutex_);
    (direction == CLFFT_FORWARD ? forwardScaled_ : backwardScaled_) = true;
  }

  /// Whether a run of a real plan in this direction needs the inverse. A complex-to-real plan's
  /// own transform may go by either name, so its first run decides what "forward" means.
  bool isMeant(clfftPlanHandle plan, const Sides& sides, clfftDirection direction) {
    if (sides.in == CLFFT_REAL) return direction == CLFFT_BACKWARD;
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!ownDirection_) ownDirection_ = direction;
    if (ownDirection_ == CLFFT_BACKWARD) return direction == CLFFT_FORWARD;
    if (direction == CLFFT_BACKWARD) {
      throw Error(CLFFT_INVALID_OPERATION,
                  "forward has already run this plan from complex to real, so backward cannot undo "
                  "it: use Domain::RealToComplex for a round trip from real data");
    }
    if (forwardScaled_ && !backwardScaled_) {
      const Settings settings(plan);
      if (settings.forwardScale == settings.backwardScale) return false;
      throw Error(
          CLFFT_INVALID_OPERATION,
          "from complex to real the backward scale applies, but only the forward one is set");
    }
    return false;
  }

  /// The inverse of the plan as it is set up now.
  std::shared_ptr<const clfftPlanHandle> of(clfftPlanHandle plan, cl_command_queue queue) {
    if (handleTaken_ && hasCallback(plan, queue)) {
      throw Error(CLFFT_INVALID_OPERATION,
                  "a real plan's callbacks fit one direction only: make a plan for each");
    }
    Settings settings(plan);
    requireInvertible(plan, settings.axes);
    const std::size_t axisCount = transformedCount(settings.axes);
    const std::lock_guard<std::mutex> lock(mutex_);
    if (!source_ || !source_->sameAs(settings)) {
      cl_context context = nullptr;
      check(clfftGetPlanContext(plan, &context));
      swapped_ = settings.createSwapped(context);
      source_ = std::move(settings);
    }
    swapStarts(plan, *swapped_, axisCount);
    return swapped_;
  }

  cl_ulong memoryUsage() {
    const std::lock_guard<std::mutex> lock(mutex_);
    return swapped_ ? memoryUsageOf(*swapped_) : 0;
  }

 private:
  std::atomic<bool> handleTaken_{false};
  std::mutex mutex_;
  bool forwardScaled_ = false;
  bool backwardScaled_ = false;
  std::optional<clfftDirection> ownDirection_;
  std::optional<Settings> source_;
  std::shared_ptr<const clfftPlanHandle> swapped_;
};

}  // namespace detail

}  // namespace v1
}  // namespace clfft

#endif
