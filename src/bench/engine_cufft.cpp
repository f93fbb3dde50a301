#include "bench/cuda.hpp"
#include "tools/host_data.hpp"

namespace clfft::bench {
namespace {

/// Two products to a thread, so that its loads are 16 bytes wide.
constexpr const char* kProduct = R"(
  const float4 a = x[i], b = h[i % period];
  const float2 low = times({a.x, a.y}, {b.x, b.y}), high = times({a.z, a.w}, {b.z, b.w});
  x[i] = {low.x, low.y, high.x, high.y};)";

class Cufft : public Engine {
 public:
  Cufft(const tools::Session& session, size_t bytes)
      : cuda_(session), input_(cuda_.allocate(bytes)), output_(cuda_.allocate(bytes)) {}

  [[nodiscard]] std::string name() const override { return "cuFFT"; }
  [[nodiscard]] std::string identity() const override { return cuda_.cufftVersion(); }

  Runner plan(const Transform& transform) override {
    requirePlain(transform, 3);
    if (transform.kinds.empty()) return std::bind_front(cuda_.plan(transform), *input_, *output_);
    if (transform.kinds.front() != CLFFT_AXIS_CIRCULAR_CONVOLUTION || transform.in.isReal() ||
        transform.precision != CLFFT_SINGLE || !transform.taps.empty() ||
        !transform.origins.empty() || transform.points() % 2 != 0) {
      throw std::runtime_error("the case is not measured on cuFFT");
    }
    return planConvolution(transform);
  }

  void finish() override { cuda_.finish(); }
  void writeInput(std::span<const std::byte> bytes, size_t offset) override {
    cuda_.write(*input_ + offset, bytes);
  }
  void writeOutput(std::span<const std::byte> bytes, size_t offset) override {
    cuda_.write(*output_ + offset, bytes);
  }
  void readOutput(std::span<std::byte> bytes, size_t offset) override {
    cuda_.read(*output_ + offset, bytes);
  }

 private:
  /// Forward, a product with the filter's spectrum, and backward, as cuFFT's users write it.
  Runner planConvolution(Transform transform) {
    tools::HostData taps = filterFor(transform);
    for (size_t i = 0; i < taps.scalars(); ++i) {
      taps.setScalar(0, i, taps.scalar(0, i) / static_cast<double>(transform.points()));
    }
    const CudaBuffer spectrum = cuda_.allocate(taps.bytes(0).size());
    cuda_.write(*spectrum, taps.bytes(0));
    Transform one = transform;
    one.batch = 1;
    const CufftPlan prepare = cuda_.plan(one);
    prepare(*spectrum, *spectrum);
    finish();

    const size_t period = transform.points() / 2;
    const Runner forward = std::bind_front(cuda_.plan(transform), *input_, *output_);
    const Runner multiply =
        cuda_.forEach(period * transform.batch, "float4* x, const float4* __restrict__ h",
                      "const unsigned period = " + std::to_string(period) + ";" + kProduct,
                      {*output_, *spectrum});
    transform.direction = CLFFT_BACKWARD;
    return [spectrum, forward, multiply,
            backward = std::bind_front(cuda_.plan(transform), *output_, *output_)] {
      forward();
      multiply();
      backward();
    };
  }

  Cuda cuda_;
  CudaBuffer input_;
  CudaBuffer output_;
};

}  // namespace

std::unique_ptr<Engine> makeCufft(const tools::Session& session, size_t bytes) {
  return std::make_unique<Cufft>(session, bytes);
}

}  // namespace clfft::bench
