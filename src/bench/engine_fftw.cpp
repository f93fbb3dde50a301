// FFTW, as the system has it and as built for this processor. Its planning runs to the end, which
// takes minutes for a large case, so its wisdom is kept.
#include <filesystem>

#include "bench/fftw_interface.hpp"
#include "bench/host_engine.hpp"

namespace clfft::bench {
namespace {

/// One precision of one build.
template <class Real>
struct FftwLibrary {
  FftwInterface<Real> calls;
  const char* version = nullptr;  ///< names the instruction sets that it was built for
  int (*initThreads)() = nullptr;
  void (*setThreads)(int) = nullptr;
  int (*importWisdom)(const char*) = nullptr;
  int (*exportWisdom)(const char*) = nullptr;
  std::string wisdomFile;  ///< empty if none is kept

  static FftwLibrary of(const SharedLibrary& file, const std::string& prefix) {
    FftwLibrary library{FftwInterface<Real>::of(file, prefix)};
    file.load(library.version, prefix + "_version");
    file.load(library.initThreads, prefix + "_init_threads");
    file.load(library.setThreads, prefix + "_plan_with_nthreads");
    file.load(library.importWisdom, prefix + "_import_wisdom_from_filename");
    file.load(library.exportWisdom, prefix + "_export_wisdom_to_filename");
    return library;
  }

  void start(const std::string& wisdomFolder, const std::string& fileName) {
    if (initThreads() == 0) throw std::runtime_error("FFTW cannot start");
    if (wisdomFolder.empty()) return;
    std::filesystem::create_directories(wisdomFolder);
    wisdomFile = wisdomFolder + "/" + fileName;
    // A file that is missing or unusable only means planning again.
    importWisdom(wisdomFile.c_str());
  }

  Runner plan(const Transform& transform, int threads, void* input, void* output) const {
    setThreads(threads);
    Runner run = calls.plan(transform, input, output);
    if (!wisdomFile.empty() && exportWisdom(wisdomFile.c_str()) == 0)
      throw std::invalid_argument("cannot write " + wisdomFile);
    return run;
  }
};

struct FftwBuild {
  std::string name;
  FftwLibrary<float> singles;
  FftwLibrary<double> doubles;
};

class Fftw : public HostEngine {
 public:
  Fftw(const tools::Session& session, size_t bytes, FftwBuild build,
       const std::string& wisdomFolder)
      : HostEngine(session, bytes), build_(std::move(build)) {
    build_.singles.start(wisdomFolder, "single.txt");
    build_.doubles.start(wisdomFolder, "double.txt");
  }

  [[nodiscard]] std::string name() const override { return build_.name; }
  [[nodiscard]] std::string identity() const override {
    return std::string(build_.doubles.version) + ", up to " + std::to_string(threads()) +
           " threads, FFTW_MEASURE";
  }
  [[nodiscard]] bool plansInPlace() const override { return true; }

  Runner plan(const Transform& transform) override {
    return planForBestThreads(transform, [&](int threads) {
      return transform.precision == CLFFT_DOUBLE
                 ? build_.doubles.plan(transform, threads, input(), output())
                 : build_.singles.plan(transform, threads, input(), output());
    });
  }

 private:
  FftwBuild build_;
};

}  // namespace

std::unique_ptr<Engine> makeFftw(const tools::Session& session, size_t bytes,
                                 const std::string& wisdomFolder) {
  FftwBuild linked{.name = "FFTW",
                   .singles = {.version = static_cast<const char*>(fftwf_version),
                               .initThreads = fftwf_init_threads,
                               .setThreads = fftwf_plan_with_nthreads,
                               .importWisdom = fftwf_import_wisdom_from_filename,
                               .exportWisdom = fftwf_export_wisdom_to_filename},
                   .doubles = {.version = static_cast<const char*>(fftw_version),
                               .initThreads = fftw_init_threads,
                               .setThreads = fftw_plan_with_nthreads,
                               .importWisdom = fftw_import_wisdom_from_filename,
                               .exportWisdom = fftw_export_wisdom_to_filename}};
  return std::make_unique<Fftw>(session, bytes, std::move(linked), wisdomFolder);
}

std::unique_ptr<Engine> makeNativeFftw(const tools::Session& session, size_t bytes,
                                       const std::string& folder, const std::string& wisdomFolder) {
  if (folder.empty()) throw std::runtime_error("--native-fftw names no folder");
  FftwBuild native{.name = "native FFTW",
                   .singles = FftwLibrary<float>::of({folder + "/libfftw3f.so"}, "fftwf"),
                   .doubles = FftwLibrary<double>::of({folder + "/libfftw3.so"}, "fftw")};
  return std::make_unique<Fftw>(session, bytes, std::move(native),
                                wisdomFolder.empty() ? "" : wisdomFolder + "/native");
}

}  // namespace clfft::bench
