// VkFFT's OpenCL back end, if the build was given its headers.
#include "bench/engine.hpp"

#ifdef VKFFT_BACKEND
#include <vkFFT.h>

namespace clfft::bench {
namespace {

/// VkFFT keeps the addresses of what it is configured with, so they live here with it.
class Application {
 public:
  Application(const tools::Session& session, const Transform& transform, cl_mem input,
              cl_mem output)
      : device_(session.device()),
        context_(session.context()),
        queue_(session.queue()),
        backward_(transform.kind() == tools::Kind::ComplexToReal),
        // VkFFT calls the real side its input whichever way it runs.
        samples_(backward_ ? output : input),
        bins_(backward_ ? input : output) {
    const tools::DataLayout& samples = backward_ ? transform.out : transform.in;
    const tools::DataLayout& bins = backward_ ? transform.in : transform.out;
    sampleBytes_ = transform.bufferBytes(samples);
    binBytes_ = transform.bufferBytes(bins);

    VkFFTConfiguration configuration{};
    configuration.FFTdim = transform.lengths.size();
    // NOLINTBEGIN(*-constant-array-index): plan() has checked the rank
    for (size_t i = 0; i < transform.lengths.size(); ++i) {
      const bool last = i + 1 == transform.lengths.size();
      configuration.size[i] = transform.lengths[i];
      configuration.inputBufferStride[i] = last ? samples.distance : samples.strides[i + 1];
      configuration.bufferStride[i] = last ? bins.distance : bins.strides[i + 1];
    }
    // NOLINTEND(*-constant-array-index)
    configuration.numberBatches = transform.batch;
    configuration.doublePrecision = transform.precision == CLFFT_DOUBLE ? 1 : 0;
    configuration.performR2C = bins.isHermitian() ? 1 : 0;
    if (transform.kind() == tools::Kind::Cosine)
      configuration.performDCT = kindOf(transform.axis(0).kind).type;
    configuration.isInputFormatted = 1;
    configuration.inverseReturnToInputBuffer = backward_ ? 1 : 0;
    (backward_ ? configuration.makeInversePlanOnly : configuration.makeForwardPlanOnly) = 1;
    configuration.device = &device_;
    configuration.context = &context_;
    configuration.inputBuffer = &samples_;
    configuration.inputBufferSize = &sampleBytes_;
    configuration.buffer = &bins_;
    configuration.bufferSize = &binBytes_;
    require(initializeVkFFT(&application_, configuration));
  }
  Application(const Application&) = delete;
  Application(Application&&) = delete;
  Application& operator=(const Application&) = delete;
  Application& operator=(Application&&) = delete;
  ~Application() { deleteVkFFT(&application_); }

  void run() {
    VkFFTLaunchParams parameters{};
    parameters.commandQueue = &queue_;
    require(VkFFTAppend(&application_, backward_ ? 1 : -1, &parameters));
  }

 private:
  static void require(VkFFTResult result) {
    if (result != VKFFT_SUCCESS)
      throw std::runtime_error("VkFFT returned " + std::to_string(result));
  }

  cl_device_id device_;
  cl_context context_;
  cl_command_queue queue_;
  bool backward_;
  cl_mem samples_;
  cl_mem bins_;
  std::uint64_t sampleBytes_ = 0;
  std::uint64_t binBytes_ = 0;
  VkFFTApplication application_{};
};

class Vkfft : public OpenClEngine {
 public:
  using OpenClEngine::OpenClEngine;

  [[nodiscard]] std::string name() const override { return "VkFFT"; }
  [[nodiscard]] std::string identity() const override {
    const int version = VkFFTGetVersion();
    return std::to_string(version / 10000) + "." + std::to_string(version / 100 % 100) + "." +
           std::to_string(version % 100) + ", OpenCL back end";
  }

  Runner plan(const Transform& transform) override {
    requirePlain(transform, std::extent_v<decltype(VkFFTConfiguration::size)>);  // 3 before 1.3
    if (transform.kind() == tools::Kind::Filter || kindOf(transform.axis(0).kind).isSine)
      throw std::runtime_error("the case is not measured on VkFFT");
    return [application = std::make_shared<Application>(session(), transform, input(), output())] {
      application->run();
    };
  }
};

}  // namespace

std::unique_ptr<Engine> makeVkfft(const tools::Session& session, size_t bytes) {
  return std::make_unique<Vkfft>(session, bytes);
}

}  // namespace clfft::bench

#else

std::unique_ptr<clfft::bench::Engine> clfft::bench::makeVkfft(const tools::Session& /*session*/,
                                                              size_t /*bytes*/) {
  throw std::runtime_error("the benchmark was built without vkFFT.h");
}

#endif
