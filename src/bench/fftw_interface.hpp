// Plans through FFTW's guru interface, which MKL has too.
#pragma once

#include "bench/engine.hpp"
#include "bench/shared_library.hpp"
#include "tools/fftw.hpp"

namespace clfft::bench {

/// FFTW's own functions, unless they are replaced.
template <class Real>
struct FftwInterface {
  using Api = tools::Fftw<Real>;

  std::remove_const_t<decltype(Api::kComplex)> complex = Api::kComplex;
  std::remove_const_t<decltype(Api::kRealToComplex)> realToComplex = Api::kRealToComplex;
  std::remove_const_t<decltype(Api::kComplexToReal)> complexToReal = Api::kComplexToReal;
  std::remove_const_t<decltype(Api::kCosine)> cosine = Api::kCosine;
  std::remove_const_t<decltype(Api::kExecute)> execute = Api::kExecute;
  std::remove_const_t<decltype(Api::kDestroy)> destroy = Api::kDestroy;

  /// The functions of another library, whose names start with `prefix`.
  static FftwInterface of(const SharedLibrary& library, const std::string& prefix) {
    FftwInterface calls;
    library.load(calls.complex, prefix + "_plan_guru64_dft");
    library.load(calls.realToComplex, prefix + "_plan_guru64_dft_r2c");
    library.load(calls.complexToReal, prefix + "_plan_guru64_dft_c2r");
    library.load(calls.cosine, prefix + "_plan_guru64_r2r");
    library.load(calls.execute, prefix + "_execute");
    library.load(calls.destroy, prefix + "_destroy_plan");
    return calls;
  }

  /// With FFTW_MEASURE, and no limit on its time.
  Runner plan(const Transform& t, void* input, void* output) const {
    requirePlain(t, SIZE_MAX);
    if (t.kind() == tools::Kind::Filter) throw std::runtime_error("FFTW has no convolution");
    std::vector<fftw_iodim64> axes;
    for (size_t i = t.lengths.size(); i-- > 0;)
      axes.push_back(axisOf(t.lengths[i], t.in.strides[i], t.out.strides[i]));
    const fftw_iodim64 batch = axisOf(t.batch, t.in.distance, t.out.distance);
    const auto make = [&](auto function, auto* in, auto* out, auto... sign) {
      return function(static_cast<int>(axes.size()), axes.data(), t.batch > 1 ? 1 : 0, &batch, in,
                      out, sign..., FFTW_MEASURE);
    };
    auto* const complexIn = static_cast<typename Api::Complex*>(input);
    auto* const complexOut = static_cast<typename Api::Complex*>(output);
    auto* const made =
        t.kind() == tools::Kind::Cosine
            ? make(cosine, static_cast<Real*>(input), static_cast<Real*>(output),
                   std::vector(axes.size(), tools::fftwKindOf(t.axis(0).kind)).data())
        : t.in.isReal()  ? make(realToComplex, static_cast<Real*>(input), complexOut)
        : t.out.isReal() ? make(complexToReal, complexIn, static_cast<Real*>(output))
                         : make(complex, complexIn, complexOut, int{t.direction});
    if (made == nullptr) throw std::runtime_error("the library has no plan");
    const std::shared_ptr<std::remove_pointer_t<decltype(made)>> owned(made, destroy);
    return [owned, run = execute] { run(owned.get()); };
  }

 private:
  static fftw_iodim64 axisOf(size_t length, size_t in, size_t out) {
    return {static_cast<ptrdiff_t>(length), static_cast<ptrdiff_t>(in),
            static_cast<ptrdiff_t>(out)};
  }
};

}  // namespace clfft::bench
