// Errors, axes, options and data. Programs get it through clFFT.hpp.
#ifndef CLFFT_ARGUMENTS_HPP
#define CLFFT_ARGUMENTS_HPP

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "../clFFT.ext.h"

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

inline void requireOneBuffer(const Data& data, const char* name) {
  if (data.planes[1] == nullptr) return;
  throw Error(CLFFT_INVALID_MEM_OBJECT, std::string(name) + " has two planes, but is not planar");
}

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

/// Owns a handle, and a reference to the queue that it runs on.
struct OnQueue {
  using Destroy = clfftStatus (*)(std::size_t*);

  OnQueue(cl_command_queue given, Destroy end)
      : context(retainQueue(given)), queue(given), destroy(end) {}
  OnQueue(const OnQueue&) = delete;
  OnQueue& operator=(const OnQueue&) = delete;
  OnQueue(OnQueue&& other) noexcept { swap(other); }
  OnQueue& operator=(OnQueue&& other) noexcept {
    OnQueue(std::move(other)).swap(*this);
    return *this;
  }
  ~OnQueue() {
    if (handle != 0) destroy(&handle);
    if (queue != nullptr) clReleaseCommandQueue(queue);
  }

  void swap(OnQueue& other) noexcept {
    std::swap(context, other.context);
    std::swap(queue, other.queue);
    std::swap(handle, other.handle);
    std::swap(destroy, other.destroy);
  }

  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  std::size_t handle = 0;
  Destroy destroy = nullptr;
};

}  // namespace detail

}  // namespace v1
}  // namespace clfft

#endif
