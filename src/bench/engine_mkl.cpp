// Intel's MKL, loaded by path and called through its FFTW interface.
#include "bench/fftw_interface.hpp"
#include "bench/host_engine.hpp"
#include "bench/shared_library.hpp"

namespace clfft::bench {
namespace {

/// MKLVersion, as MKL's manual gives it.
struct Version {
  int major = 0;
  int minor = 0;
  int update = 0;
  int patch = 0;
  const char* status = "";
  const char* build = "";
  const char* processor = "";  ///< for which its kernels were chosen
  const char* platform = "";
};

class Mkl : public HostEngine {
 public:
  Mkl(const tools::Session& session, size_t bytes, const std::string& path)
      : HostEngine(session, bytes),
        library_({path}),
        single_(FftwInterface<float>::of(library_, "fftwf")),
        double_(FftwInterface<double>::of(library_, "fftw")),
        setThreads_(library_.find<void (*)(int)>("MKL_Set_Num_Threads")) {
    // Its threads would spin for 200 ms after a call, and take the cores from the next library.
    if (tools::variable("KMP_BLOCKTIME") != "1") throw std::runtime_error("KMP_BLOCKTIME is not 1");
  }

  [[nodiscard]] std::string name() const override { return "MKL"; }
  [[nodiscard]] std::string identity() const override {
    Version version;
    library_.find<void (*)(Version*)>("MKL_Get_Version")(&version);
    return std::to_string(version.major) + "." + std::to_string(version.update) + ", up to " +
           std::to_string(threads()) + " threads, kernels for " + version.processor;
  }
  [[nodiscard]] bool plansInPlace() const override { return true; }

  Runner plan(const Transform& transform) override {
    return planForBestThreads(transform, [&](int threads) -> Runner {
      setThreads_(threads);
      const Runner run = transform.precision == CLFFT_DOUBLE
                             ? double_.plan(transform, input(), output())
                             : single_.plan(transform, input(), output());
      return [this, threads, run] {
        setThreads_(threads);
        run();
      };
    });
  }

 private:
  SharedLibrary library_;
  FftwInterface<float> single_;
  FftwInterface<double> double_;
  void (*setThreads_)(int);
};

}  // namespace

std::unique_ptr<Engine> makeMkl(const tools::Session& session, size_t bytes,
                                const std::string& path) {
  return std::make_unique<Mkl>(session, bytes, path);
}

}  // namespace clfft::bench
