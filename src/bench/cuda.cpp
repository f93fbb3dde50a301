#include "bench/cuda.hpp"

namespace clfft::bench {
namespace {

constexpr const char* kTimes = R"(
__device__ float2 times(float2 a, float2 b) {
  return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
)";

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

}  // namespace

Cuda::Cuda(const tools::Session& session)
    : driver_({"libcuda.so.1"}), cufft_({"libcufft.so", "libcufft.so.12", "libcufft.so.11"}) {
  driver_.call("cuInit", 0U);
  std::array<char, 256> name{};
  driver_.call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), 0);
  if (tools::deviceName(session.device()) != name.data())
    throw std::runtime_error("CUDA's first device is not the OpenCL device");
  void* context = nullptr;
  driver_.call("cuDevicePrimaryCtxRetain", &context, 0);
  driver_.call("cuCtxSetCurrent", context);
}

std::string Cuda::cufftVersion() const {
  int version = 0;
  cufft_.call("cufftGetVersion", &version);
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 100) + "." +
         std::to_string(version % 100);
}

size_t Cuda::bytesInUse() const {
  size_t unused = 0;
  size_t total = 0;
  driver_.call("cuMemGetInfo_v2", &unused, &total);
  return total - unused;
}

CudaBuffer Cuda::allocate(size_t bytes) const {
  const auto release = driver_.find<int (*)(DevicePointer)>("cuMemFree_v2");
  const auto pointer = std::make_shared<DevicePointer>();
  driver_.call("cuMemAlloc_v2", pointer.get(), bytes);
  return {pointer.get(), [pointer, release](const DevicePointer*) { release(*pointer); }};
}

void Cuda::write(DevicePointer to, std::span<const std::byte> bytes) const {
  driver_.call("cuMemcpyHtoD_v2", to, bytes.data(), bytes.size());
}

void Cuda::read(DevicePointer from, std::span<std::byte> bytes) const {
  driver_.call("cuMemcpyDtoH_v2", bytes.data(), from, bytes.size());
}

void Cuda::finish() const {
  driver_.call("cuCtxSynchronize");
}

CufftPlan Cuda::plan(const Transform& transform, size_t inDistance) const {
  std::vector<int> lengths(transform.lengths.rbegin(), transform.lengths.rend());
  // cuFFT ignores the distances unless it is also given the lengths of the arrays.
  int* const stored = inDistance == 0 ? nullptr : lengths.data();
  const PlanType type = planTypeOf(transform);
  const auto destroy = cufft_.find<int (*)(int)>("cufftDestroy");
  int plan = 0;
  cufft_.call("cufftPlanMany", &plan, static_cast<int>(lengths.size()), lengths.data(), stored, 1,
              static_cast<int>(inDistance), stored, 1, static_cast<int>(transform.out.distance),
              type.code, static_cast<int>(transform.batch));
  const std::shared_ptr<void> owner(nullptr, [destroy, plan](void*) { destroy(plan); });
  if (transform.in.isReal() || transform.out.isReal()) {
    return [owner, plan, run = cufft_.bound<int, DevicePointer, DevicePointer>(type.function)](
               DevicePointer from, DevicePointer to) { run(plan, from, to); };
  }
  return [owner, plan, sign = static_cast<int>(transform.direction),
          run = cufft_.bound<int, DevicePointer, DevicePointer, int>(type.function)](
             DevicePointer from, DevicePointer to) { run(plan, from, to, sign); };
}

std::string Cuda::machineCodeOf(const std::string& source) const {
  constexpr int kMajorVersion = 75;  // values of CUdevice_attribute
  constexpr int kMinorVersion = 76;
  std::string architecture = "-arch=sm_";
  for (const int attribute : {kMajorVersion, kMinorVersion}) {
    int number = 0;
    driver_.call("cuDeviceGetAttribute", &number, attribute, 0);
    architecture += std::to_string(number);
  }
  const char* const option = architecture.c_str();
  const SharedLibrary nvrtc({"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"});
  void* program = nullptr;
  nvrtc.call("nvrtcCreateProgram", &program, source.c_str(), nullptr, 0, nullptr, nullptr);
  nvrtc.call("nvrtcCompileProgram", program, 1, &option);
  size_t size = 0;
  nvrtc.call("nvrtcGetCUBINSize", program, &size);
  std::string code(size, '\0');
  nvrtc.call("nvrtcGetCUBIN", program, code.data());
  nvrtc.call("nvrtcDestroyProgram", &program);
  return code;
}

Runner Cuda::forEach(size_t count, const std::string& parameters, const std::string& statement,
                     std::vector<DevicePointer> pointers) const {
  const std::string code = machineCodeOf(
      std::string(kTimes) + "extern \"C\" __global__ void each(" + parameters +
      ") {\n  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i >= " +
      std::to_string(count) + ") return;\n  " + statement + "\n}\n");
  void* module = nullptr;  // It goes with the context, when the process ends.
  void* kernel = nullptr;
  driver_.call("cuModuleLoadData", &module, code.data());
  driver_.call("cuModuleGetFunction", &kernel, module, "each");
  constexpr unsigned kThreads = 256;
  return [this, kernel, pointers = std::move(pointers),
          blocks = static_cast<unsigned>((count + kThreads - 1) / kThreads)]() mutable {
    std::vector<void*> arguments;
    for (DevicePointer& pointer : pointers) arguments.push_back(&pointer);
    driver_.call("cuLaunchKernel", kernel, blocks, 1U, 1U, kThreads, 1U, 1U, 0U, nullptr,
                 arguments.data(), nullptr);
  };
}

}  // namespace clfft::bench
