// The C interface for C++17: a plan that owns its handle, and exceptions in place of statuses.
#ifndef CLFFT_HPP
#define CLFFT_HPP

#include <algorithm>
#include <array>
#include <atomic>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "clFFT.ext.h"

namespace clfft {
inline namespace v1 {

class Error : public std::runtime_error {
 public:
  Error(clfftStatus status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] clfftStatus status() const noexcept { return status_; }

 private:
  clfftStatus status_;
};

/// Throws an Error with the library's message, unless a C function has succeeded.
inline void check(clfftStatus status) {
  if (status == CLFFT_SUCCESS) return;
  throw Error(status,
              std::string(clfftGetLastErrorMessage()) + " (" + clfftGetStatusText(status) + ")");
}

/// The shortest length from `least` on that is a product of 2, 3, 5 and 7.
inline std::size_t fastLength(std::size_t least) {
  std::size_t length = 0;
  check(clfftGetFastLength(least, &length));
  return length;
}

namespace detail {

template <class T, class... Listed>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Listed> || ...);

/// The types that C++ would turn into a size, although they never mean one.
template <class T>
inline constexpr bool kIsSetting =
    kIsOneOf<T, bool, clfftAxisKind, clfftCallbackType, clfftDim, clfftDirection, clfftLayout,
             clfftPrecision, clfftResultLocation, clfftResultTransposed, clfftStatus, clfftStorage,
             clfftSide, clfftResultForm>;

template <class T>
using IfSetting = std::enable_if_t<kIsSetting<T>, int>;

template <class T>
using IfNumber =
    std::enable_if_t<!kIsSetting<T> && std::is_convertible_v<const T&, std::size_t>, int>;

/// Throws if the conversion would change the number.
template <class T>
constexpr std::size_t toSize(const T& number, const char* what) {
  if constexpr (std::is_enum_v<T>) {
    return toSize(static_cast<std::underlying_type_t<T>>(number), what);
  } else if constexpr (std::is_arithmetic_v<T>) {
    bool fits = true;
    if constexpr (std::is_signed_v<T>) fits = number >= 0;
    if constexpr (std::is_floating_point_v<T>) fits = fits && number < static_cast<T>(SIZE_MAX);
    if (!fits || static_cast<T>(static_cast<std::size_t>(number)) < number) {
      throw Error(CLFFT_INVALID_ARG_VALUE, std::string(what) + " is " + std::to_string(number) +
                                               ", which is negative, fractional or too large");
    }
    return static_cast<std::size_t>(number);
  } else {
    return number;
  }
}

}  // namespace detail

// NOLINTBEGIN(*-explicit-*): lengths stand for axes, numbers for batches, and buffers for data

/// A clfftAxis that can be written as a length. A stride of 0 means packed.
struct Axis : clfftAxis {
  template <class T = std::size_t, detail::IfNumber<T> = 0>
  Axis(const T& count, clfftAxisKind what = CLFFT_AXIS_FOURIER)
      : clfftAxis{what, detail::toSize(count, "a length"), 0, 0, 0, 0, 0, 0} {}

  template <class T, detail::IfSetting<T> = 0>
  Axis(T, clfftAxisKind = {}) = delete;  // One axis with a kind is {{64, CLFFT_AXIS_DCT2}}.
};

/// A size_t that no setting converts to.
class BatchSize {
 public:
  BatchSize() = default;

  template <class T, detail::IfNumber<T> = 0>
  constexpr BatchSize(const T& count) : count_(detail::toSize(count, "the batch")) {}

  template <class T, detail::IfSetting<T> = 0>
  BatchSize(T) = delete;  // The batch comes second: {Domain::Complex, 1, CLFFT_OUTOFPLACE}.

  constexpr operator std::size_t() const noexcept { return count_; }
  constexpr operator std::size_t&() noexcept { return count_; }

 private:
  std::size_t count_ = 0;
};

/// The layouts of a plan's input and output. Cosine and sine plans are always Real. RealToComplex
/// gives half of the spectrum, and RealToWholeSpectrum all of it.
enum class Domain { Complex, Planar, RealToComplex, ComplexToReal, Real, RealToWholeSpectrum };

struct Options {
  Domain domain = Domain::Complex;
  BatchSize batch = 1;  ///< adds an outermost batch axis
  clfftResultLocation location = CLFFT_INPLACE;
  clfftPrecision precision = CLFFT_SINGLE;
  clfftStorage inStorage = CLFFT_STORAGE_FULL;
  clfftStorage outStorage = CLFFT_STORAGE_FULL;
};

/// A buffer, or a real and an imaginary plane, and where the data starts in it.
struct Data {
  Data(cl_mem buffer = nullptr) : planes{buffer, nullptr} {}

  template <class T = std::size_t, detail::IfNumber<T> = 0>
  Data(cl_mem buffer, const T& start) : Data(buffer, nullptr, start) {}

  template <class T = std::size_t, detail::IfNumber<T> = 0>
  Data(cl_mem real, cl_mem imaginary, const T& start)
      : planes{real, imaginary}, offset(detail::toSize(start, "an offset")) {}

  std::array<cl_mem, 2> planes;
  std::size_t offset = 0;
};

// NOLINTEND(*-explicit-*)

namespace detail {

inline std::pair<clfftLayout, clfftLayout> layoutsOf(Domain domain) {
  switch (domain) {
    case Domain::Complex:
      return {CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED};
    case Domain::Planar:
      return {CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_PLANAR};
    case Domain::RealToComplex:
      return {CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED};
    case Domain::ComplexToReal:
      return {CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL};
    case Domain::Real:
      return {CLFFT_REAL, CLFFT_REAL};
    case Domain::RealToWholeSpectrum:
      return {CLFFT_REAL, CLFFT_COMPLEX_INTERLEAVED};
  }
  throw Error(CLFFT_INVALID_ARG_VALUE, "the domain is not valid");
}

}  // namespace detail

/// The axes that a plan would take: the batch is added, and clfftPackStrides fills in the strides.
inline std::vector<clfftAxis> packed(const std::vector<Axis>& given, const Options& options) {
  std::vector<clfftAxis> axes(given.begin(), given.end());
  if (options.batch != 1) axes.push_back(Axis(options.batch, CLFFT_AXIS_BATCH));
  const auto [in, out] = detail::layoutsOf(options.domain);
  check(clfftPackStrides(axes.size(), axes.data(), in, out, options.location));
  return axes;
}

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

inline void requireOneBuffer(const Data& data, const char* name) {
  if (data.planes[1] == nullptr) return;
  throw Error(CLFFT_INVALID_MEM_OBJECT, std::string(name) + " has two planes, but is not planar");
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

template <class Getter>
std::string textFrom(Getter get, std::size_t handle) {
  std::size_t size = 0;
  check(get(handle, 0, nullptr, &size));
  std::string text(size, ' ');
  check(get(handle, size, text.data(), nullptr));
  text.pop_back();  // its final zero
  return text;
}

/// Retains the queue, and gives its context.
inline cl_context retainQueue(cl_command_queue queue) {
  cl_context context = nullptr;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
  if (clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr) !=
          CL_SUCCESS ||
      clRetainCommandQueue(queue) != CL_SUCCESS) {
    throw Error(CLFFT_INVALID_COMMAND_QUEUE, "the queue is not valid");
  }
  return context;
}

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

/// A transform on one queue, which the plan retains. It bakes when it first needs to.
class Plan {
 public:
  // Delegating first makes the destructor run if a setting is refused.
  Plan(cl_command_queue queue, const std::vector<Axis>& axes, const Options& options = {})
      : Plan() {
    cl_context context = detail::retainQueue(queue);
    queue_ = queue;
    inverse_ = std::make_unique<detail::Inverse>();
    handle_ = std::exchange(*detail::createPlan(context, packed(axes, options)), 0);
    check(clfftSetPlanPrecision(handle_, options.precision));
    check(clfftSetPlanStorage(handle_, options.inStorage, options.outStorage));
    check(clfftSetResultLocation(handle_, options.location));
    // By default the plan keeps its own layouts, which for cosines and sines are real.
    if (options.domain == Domain::Complex) return;
    const auto [in, out] = detail::layoutsOf(options.domain);
    check(clfftSetLayout(handle_, in, out));
  }

  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  Plan(Plan&& other) noexcept { swap(other); }
  Plan& operator=(Plan&& other) noexcept {
    Plan(std::move(other)).swap(*this);
    return *this;
  }
  ~Plan() {
    inverse_.reset();
    if (handle_ != 0) clfftDestroyPlan(&handle_);
    if (queue_ != nullptr) clReleaseCommandQueue(queue_);
  }

  /// For the C functions. It is 0 once the plan has been moved from.
  [[nodiscard]] clfftPlanHandle handle() const noexcept {
    if (inverse_) inverse_->noteHandleTaken();
    return handle_;
  }

  void setScale(clfftDirection direction, double scale) {
    check(clfftSetPlanScaleDouble(handle_, direction, scale));
    inverse_->noteScale(direction);
  }

  /// Each of these is the C function with "clfftSetPlan" for "set".
  void setAxisStart(std::size_t axis, cl_long in, cl_long out) {
    check(clfftSetPlanAxisStart(handle_, axis, in, out));
  }
  void setWeights(clfftSide side, std::size_t axis, const std::vector<double>& weights) {
    check(clfftSetPlanWeights(handle_, side, axis, weights.size(), weights.data()));
  }
  void setResultForm(clfftResultForm form) { check(clfftSetPlanResultForm(handle_, form)); }
  void setExponentSign(int sign) { check(clfftSetPlanExponentSign(handle_, sign)); }
  void setEffort(clfftEffort effort) { check(clfftSetPlanEffort(handle_, effort)); }
  void setCallback(clfftSide side, const std::string& name, const std::string& source,
                   int localBytes = 0) {
    check(clfftSetPlanCallback(handle(), name.c_str(), source.c_str(), localBytes,
                               side == CLFFT_INPUT ? PRECALLBACK : POSTCALLBACK, nullptr, 0));
  }
  void setIndexedCallback(clfftSide side, const std::string& name, const std::string& source) {
    check(clfftSetPlanIndexedCallback(handle(), side, name.c_str(), source.c_str()));
  }
  void setCallbackData(clfftSide side, cl_mem data, const std::vector<double>& scalars = {}) {
    setCallbackDataAt(side, data, 0, scalars);
  }
  void setCallbackDataAt(clfftSide side, cl_mem data, std::size_t byteOffset,
                         const std::vector<double>& scalars = {}) {
    check(clfftSetPlanCallbackDataAt(handle_, side, data, byteOffset, scalars.size(),
                                     scalars.data()));
  }

  /// See clfftEnqueueFilter. Call it after all setters but those of the scale and callback data.
  void setFilter(const Data& filter) {
    detail::requireOneBuffer(filter, "the filter");
    check(
        clfftEnqueueFilter(handle_, queue_, 0, nullptr, nullptr, filter.planes[0], filter.offset));
  }

  void setFilterSpectrum(const Data& spectrum) {
    detail::requireOneBuffer(spectrum, "the spectrum");
    check(clfftEnqueueFilterSpectrum(handle_, queue_, 0, nullptr, nullptr, spectrum.planes[0],
                                     spectrum.offset));
  }

  void bake() { check(clfftBakePlan(handle_, 1, &queue_, nullptr, nullptr)); }

  /// See clfftGetPlanMemoryUsage. A real plan that has run both ways counts both.
  [[nodiscard]] cl_ulong memoryUsage() const {
    const cl_ulong own = detail::memoryUsageOf(handle_);
    return own + inverse_->memoryUsage();
  }

  /// These queue a run, and do not wait for it. In place, leave out the output. A real plan
  /// runs both ways: backward goes from the bins to the samples. A filter's is its adjoint.
  void forward(const Data& input, const Data& output = {}) {
    enqueue(CLFFT_FORWARD, input, output);
  }
  void backward(const Data& input, const Data& output = {}) {
    enqueue(CLFFT_BACKWARD, input, output);
  }
  void enqueue(clfftDirection direction, const Data& input, const Data& output,
               const std::vector<cl_event>& wait = {}, cl_event* done = nullptr,
               const Data& scratch = {}) {
    const detail::Sides sides(handle_);
    const bool inverts = sides.halves() && inverse_->isMeant(handle_, sides, direction);
    const bool swaps = sides.halves() ? inverts : detail::swapsLayouts(handle_, sides, direction);
    const clfftLayout from = swaps ? sides.out : sides.in;
    const clfftLayout to = swaps ? sides.in : sides.out;
    detail::requireLayout(input, from, "the input");
    detail::requireLayout(output, to, "the output");
    detail::requireOneBuffer(scratch, "the scratch");
    const std::size_t offset = sides.location == CLFFT_INPLACE
                                   ? detail::offsetInPlace(input, output, from, to, sides.in)
                                   : input.offset;
    const auto swapped = inverts ? inverse_->of(handle_, queue_) : nullptr;
    check(clfftEnqueueTransformAt(swapped ? *swapped : handle_, direction, queue_,
                                  static_cast<cl_uint>(wait.size()), wait.data(), done,
                                  input.planes.data(), offset, output.planes.data(), output.offset,
                                  scratch.planes[0], scratch.offset));
  }

  /// The same for arrays on the host. These wait for the result. See clfftTransformHost.
  template <class In, class Out>
  void forwardHost(const In* input, Out* output) {
    runOnHost(CLFFT_FORWARD, input, output);
  }
  template <class In, class Out>
  void backwardHost(const In* input, Out* output) {
    runOnHost(CLFFT_BACKWARD, input, output);
  }
  template <class T>
  void forwardHost(T* data) {
    forwardHost(data, data);
  }
  template <class T>
  void backwardHost(T* data) {
    backwardHost(data, data);
  }
  template <class T>
  void setHostFilter(const T* filter) {
    detail::requirePrecision<T>(handle_, "the filter");
    check(clfftSetHostFilter(handle_, filter));
  }

 private:
  Plan() = default;

  template <class In, class Out>
  void runOnHost(clfftDirection direction, const In* input, Out* output) {
    detail::requirePrecision<In>(handle_, "the input");
    detail::requirePrecision<Out>(handle_, "the output");
    const detail::Sides sides(handle_);
    const bool inverts = sides.halves() && inverse_->isMeant(handle_, sides, direction);
    const auto swapped = inverts ? inverse_->of(handle_, queue_) : nullptr;
    check(clfftTransformHost(swapped ? *swapped : handle_, direction, 1, &queue_, input, output));
  }

  void swap(Plan& other) noexcept {
    std::swap(queue_, other.queue_);
    std::swap(handle_, other.handle_);
    std::swap(inverse_, other.inverse_);
  }

  cl_command_queue queue_ = nullptr;
  clfftPlanHandle handle_ = 0;
  std::unique_ptr<detail::Inverse> inverse_;
};

/// A whole job on one queue, which it retains. See clfftCreateFormula.
class Formula {
 public:
  Formula(cl_command_queue queue, const std::string& text, clfftPrecision precision = CLFFT_SINGLE)
      : Formula() {
    cl_context context = detail::retainQueue(queue);
    queue_ = queue;
    check(clfftCreateFormula(&handle_, context, precision, text.c_str()));
  }

  Formula(const Formula&) = delete;
  Formula& operator=(const Formula&) = delete;
  Formula(Formula&& other) noexcept { swap(other); }
  Formula& operator=(Formula&& other) noexcept {
    Formula(std::move(other)).swap(*this);
    return *this;
  }
  ~Formula() {
    if (handle_ != 0) clfftDestroyFormula(&handle_);
    if (queue_ != nullptr) clReleaseCommandQueue(queue_);
  }

  /// For the C functions. It is 0 once the formula has been moved from.
  [[nodiscard]] clfftFormulaHandle handle() const noexcept { return handle_; }

  /// Each of these is the C function with "clfftSetFormula" for "set".
  template <class T, detail::IfNumber<T> = 0>
  void setLength(const std::string& name, const T& length) {
    check(clfftSetFormulaLength(handle_, name.c_str(), detail::toSize(length, "a length")));
  }
  void setScalar(const std::string& name, double value) {
    check(clfftSetFormulaScalar(handle_, name.c_str(), value));
  }
  void setBuffer(const std::string& name, const Data& data) {
    detail::requireOneBuffer(data, name.c_str());
    check(clfftSetFormulaBuffer(handle_, name.c_str(), data.planes[0], data.offset));
  }

  /// Without strides it is packed, last subscript fastest.
  void setArray(const std::string& name, const std::vector<std::size_t>& lengths,
                const std::vector<std::ptrdiff_t>& strides = {},
                clfftStorage storage = CLFFT_STORAGE_FULL) {
    if (!strides.empty() && strides.size() != lengths.size())
      throw Error(CLFFT_INVALID_ARG_VALUE, name + " needs as many strides as lengths");
    const std::vector<std::size_t> wrapped(strides.begin(), strides.end());
    check(clfftSetFormulaArray(handle_, name.c_str(), storage, lengths.size(), lengths.data(),
                               wrapped.empty() ? nullptr : wrapped.data()));
  }

  /// Those that follow from all that has been set.
  [[nodiscard]] std::vector<std::size_t> lengthsOf(const std::string& array) const {
    std::size_t count = 0;
    check(clfftGetFormulaArray(handle_, array.c_str(), nullptr, 0, nullptr, &count));
    std::vector<std::size_t> lengths(count);
    check(clfftGetFormulaArray(handle_, array.c_str(), nullptr, count, lengths.data(), nullptr));
    return lengths;
  }

  void bake() { check(clfftBakeFormula(handle_, queue_)); }

  /// Queues a run, and does not wait for it.
  void enqueue(const std::vector<cl_event>& wait = {}, cl_event* done = nullptr) {
    check(
        clfftEnqueueFormula(handle_, queue_, static_cast<cl_uint>(wait.size()), wait.data(), done));
  }

  /// These two are of a formula that is baked.
  [[nodiscard]] std::string description() const {
    return detail::textFrom(clfftGetFormulaDescription, handle_);
  }
  [[nodiscard]] cl_ulong memoryUsage() const {
    cl_ulong bytes = 0;
    check(clfftGetFormulaMemoryUsage(handle_, &bytes));
    return bytes;
  }

 private:
  Formula() = default;

  void swap(Formula& other) noexcept {
    std::swap(queue_, other.queue_);
    std::swap(handle_, other.handle_);
  }

  cl_command_queue queue_ = nullptr;
  clfftFormulaHandle handle_ = 0;
};

}  // namespace v1
}  // namespace clfft

#endif
