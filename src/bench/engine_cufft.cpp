// cuFFT, loaded at run time so that building the benchmark needs no CUDA toolkit.
#include <array>
#include <cstdint>

#include "bench/engine.hpp"
#include "bench/shared_library.hpp"

namespace clfft::bench {
namespace {

using DevicePointer = std::uint64_t;

/// A value of cufftType, and the function that runs plans of that type.
struct PlanType {
  int code;
  const char* function;
};

PlanType planTypeOf(const Transform& transform) {
  const bool single = transform.precision == CLFFT_SINGLE;
  if (transform.in.isReal())
    return single ? PlanType{0x2a, "cufftExecR2C"} : PlanType{0x6a, "cufftExecD2Z"};
  if (transform.out.isReal())
    return single ? PlanType{0x2c, "cufftExecC2R"} : PlanType{0x6c, "cufftExecZ2D"};
  return single ? PlanType{0x29, "cufftExecC2C"} : PlanType{0x69, "cufftExecZ2Z"};
}

class Cufft : public Engine {
 public:
  Cufft(const tools::Session& session, size_t bytes)
      : driver_({"libcuda.so.1"}), cufft_({"libcufft.so", "libcufft.so.12", "libcufft.so.11"}) {
    driver_.call("cuInit", 0U);
    std::array<char, 256> name{};
    driver_.call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), 0);
    if (tools::deviceName(session.device()) != name.data()) {
      throw std::runtime_error("CUDA's first device is not the OpenCL device");
    }
    void* context = nullptr;
    driver_.call("cuDevicePrimaryCtxRetain", &context, 0);
    driver_.call("cuCtxSetCurrent", context);
    // The buffers go with the context, when the process ends.
    driver_.call("cuMemAlloc_v2", &input_, bytes);
    driver_.call("cuMemAlloc_v2", &output_, bytes);
  }

  [[nodiscard]] std::string name() const override { return "cuFFT"; }
  [[nodiscard]] std::string identity() const override {
    int version = 0;
    cufft_.call("cufftGetVersion", &version);
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 100) + "." +
           std::to_string(version % 100);
  }

  Runner plan(const Transform& transform) override {
    std::vector<int> lengths(transform.lengths.rbegin(), transform.lengths.rend());
    const PlanType type = planTypeOf(transform);
    int plan = 0;
    cufft_.call("cufftPlanMany", &plan, static_cast<int>(lengths.size()), lengths.data(), nullptr,
                1, 0, nullptr, 1, 0, type.code, static_cast<int>(transform.batch));
    const std::shared_ptr<void> owner(nullptr,
                                      [this, plan](void*) { cufft_.call("cufftDestroy", plan); });
    if (transform.kind() == tools::Kind::Complex) {
      return [this, owner, plan, sign = static_cast<int>(transform.direction),
              run = cufft_.bound<int, DevicePointer, DevicePointer, int>(type.function)] {
        run(plan, input_, output_, sign);
      };
    }
    return
        [this, owner, plan, run = cufft_.bound<int, DevicePointer, DevicePointer>(type.function)] {
          run(plan, input_, output_);
        };
  }

  void finish() override { driver_.call("cuCtxSynchronize"); }
  void writeInput(std::span<const std::byte> bytes, size_t offset) override {
    driver_.call("cuMemcpyHtoD_v2", input_ + offset, bytes.data(), bytes.size());
  }
  void writeOutput(std::span<const std::byte> bytes, size_t offset) override {
    driver_.call("cuMemcpyHtoD_v2", output_ + offset, bytes.data(), bytes.size());
  }
  void readOutput(std::span<std::byte> bytes, size_t offset) override {
    driver_.call("cuMemcpyDtoH_v2", bytes.data(), output_ + offset, bytes.size());
  }

 private:
  SharedLibrary driver_;
  SharedLibrary cufft_;
  DevicePointer input_ = 0;
  DevicePointer output_ = 0;
};

}  // namespace

std::unique_ptr<Engine> makeCufft(const tools::Session& session, size_t bytes) {
  return std::make_unique<Cufft>(session, bytes);
}

}  // namespace clfft::bench
