// ducc0, which SciPy's FFT descends from, if the build was given its source.
#include "bench/host_engine.hpp"

#ifdef CLFFT_BENCH_HAS_DUCC
#include <ducc0/fft/fft.h>
#include <ducc0/fft/fftnd_impl.h>

#include <numeric>

namespace clfft::bench {
namespace {

using Shape = ducc0::fmav_info::shape_t;

/// The batch, and then the axes from the slowest.
Shape shapeOf(const Transform& t, const tools::DataLayout& side) {
  const std::vector<size_t> lengths = t.storedLengths(side);
  Shape shape{t.batch};
  shape.insert(shape.end(), lengths.rbegin(), lengths.rend());
  return shape;
}

template <class Real>
Runner runnerFor(const Transform& t, void* input, void* output, size_t threads) {
  using Complex = std::complex<Real>;
  Shape axes(t.lengths.size());
  std::iota(axes.begin(), axes.end(), 1);
  return [=, in = shapeOf(t, t.in), out = shapeOf(t, t.out)] {
    const auto from = [&]<class T>(T) { return ducc0::vfmav<T>(static_cast<T*>(input), in); };
    const auto to = [&]<class T>(T) { return ducc0::vfmav<T>(static_cast<T*>(output), out); };
    if (t.in.isReal()) {
      ducc0::r2c<Real>(from(Real()), to(Complex()), axes, true, 1, threads);
    } else if (t.out.isReal()) {  // it may overwrite the spectrum, as FFTW does
      ducc0::c2r_mut<Real>(from(Complex()), to(Real()), axes, false, 1, threads);
    } else {
      ducc0::c2c<Real>(from(Complex()), to(Complex()), axes, t.direction == CLFFT_FORWARD, 1,
                       threads);
    }
  };
}

class Ducc : public HostEngine {
 public:
  using HostEngine::HostEngine;

  [[nodiscard]] std::string name() const override { return "ducc0"; }
  [[nodiscard]] std::string identity() const override {
    return "up to " + std::to_string(threads()) + " threads, built for vectors of " +
           std::to_string(sizeof(ducc0::native_simd<float>) * 8) + " bits";
  }
  [[nodiscard]] bool plansInPlace() const override { return true; }

  Runner plan(const Transform& transform) override {
    requirePlain(transform, SIZE_MAX);
    if (transform.kind() == tools::Kind::Filter || transform.kind() == tools::Kind::Cosine)
      throw std::runtime_error("the case is not measured on ducc0");
    return planForBestThreads(transform, [&](int threads) {
      return (transform.precision == CLFFT_DOUBLE
                  ? runnerFor<double>
                  : runnerFor<float>)(transform, input(), output(), threads);
    });
  }
};

}  // namespace

std::unique_ptr<Engine> makeDucc(const tools::Session& session, size_t bytes) {
  return std::make_unique<Ducc>(session, bytes);
}

}  // namespace clfft::bench

#else

std::unique_ptr<clfft::bench::Engine> clfft::bench::makeDucc(const tools::Session& /*session*/,
                                                             size_t /*bytes*/) {
  throw std::runtime_error("the benchmark was built without ducc0's source");
}

#endif
