// FFTW. Its planning runs to the end, which takes minutes for a large case, so its wisdom is kept.
#include <filesystem>

#include "bench/fftw_interface.hpp"
#include "bench/host_engine.hpp"

namespace clfft::bench {
namespace {

class Fftw : public HostEngine {
 public:
  Fftw(const tools::Session& session, size_t bytes, const std::string& wisdomFolder)
      : HostEngine(session, bytes) {
    if (fftw_init_threads() == 0 || fftwf_init_threads() == 0)
      throw std::runtime_error("FFTW cannot start");
    if (wisdomFolder.empty()) return;
    std::filesystem::create_directories(wisdomFolder);
    singleWisdom_ = wisdomFolder + "/single.txt";
    doubleWisdom_ = wisdomFolder + "/double.txt";
    // A file that is missing or unusable only means planning again.
    fftwf_import_wisdom_from_filename(singleWisdom_.c_str());
    fftw_import_wisdom_from_filename(doubleWisdom_.c_str());
  }

  [[nodiscard]] std::string name() const override { return "FFTW"; }

  /// FFTW's version names the instruction sets that it was built for.
  [[nodiscard]] std::string identity() const override {
    return std::string(static_cast<const char*>(fftw_version)) + ", up to " +
           std::to_string(threads()) + " threads, FFTW_MEASURE";
  }
  [[nodiscard]] bool plansInPlace() const override { return true; }

  Runner plan(const Transform& transform) override {
    Runner run = planForBestThreads(transform, [&](int threads) {
      fftw_plan_with_nthreads(threads);
      fftwf_plan_with_nthreads(threads);
      return transform.precision == CLFFT_DOUBLE
                 ? FftwInterface<double>().plan(transform, input(), output())
                 : FftwInterface<float>().plan(transform, input(), output());
    });
    if (!singleWisdom_.empty() && (fftwf_export_wisdom_to_filename(singleWisdom_.c_str()) == 0 ||
                                   fftw_export_wisdom_to_filename(doubleWisdom_.c_str()) == 0)) {
      throw std::invalid_argument("cannot write " + singleWisdom_ + " or " + doubleWisdom_);
    }
    return run;
  }

 private:
  std::string singleWisdom_;
  std::string doubleWisdom_;
};

}  // namespace

std::unique_ptr<Engine> makeFftw(const tools::Session& session, size_t bytes,
                                 const std::string& wisdomFolder) {
  return std::make_unique<Fftw>(session, bytes, wisdomFolder);
}

}  // namespace clfft::bench
