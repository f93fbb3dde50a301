// A transform. Programs get it through clFFT.hpp.
#ifndef CLFFT_PLAN_HPP
#define CLFFT_PLAN_HPP

#include "plan_detail.hpp"

namespace clfft {
inline namespace v1 {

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

}  // namespace v1
}  // namespace clfft

#endif
