#include "tools/reference.hpp"

#include <fftw3.h>

#include <mutex>
#include <stdexcept>

namespace clfft::tools {
namespace {

struct DoubleFftw {
  using Real = double;
  static constexpr auto kComplex = fftw_plan_dft;
  static constexpr auto kExecute = fftw_execute;
  static constexpr auto kDestroy = fftw_destroy_plan;
};

struct LongDoubleFftw {
  using Real = long double;
  static constexpr auto kComplex = fftwl_plan_dft;
  static constexpr auto kExecute = fftwl_execute;
  static constexpr auto kDestroy = fftwl_destroy_plan;
};

/// Only executing a plan is thread-safe in FFTW.
std::mutex& plannerMutex() {
  static std::mutex mutex;
  return mutex;
}

template <class Fftw>
Signal complexTransform(const std::vector<size_t>& lengths, int sign, const Signal& input) {
  using Real = typename Fftw::Real;
  std::vector<std::complex<Real>> data(input.begin(), input.end());
  const std::vector<int> slowestFirst(lengths.rbegin(), lengths.rend());
  // NOLINTNEXTLINE(*-avoid-c-arrays, *-reinterpret-cast): FFTW documents this cast
  auto* values = reinterpret_cast<Real(*)[2]>(data.data());
  std::unique_lock lock(plannerMutex());
  auto* const plan = Fftw::kComplex(static_cast<int>(lengths.size()), slowestFirst.data(), values,
                                    values, sign, FFTW_ESTIMATE);
  if (plan == nullptr) throw std::runtime_error("FFTW cannot plan the transform");
  lock.unlock();
  Fftw::kExecute(plan);
  lock.lock();
  Fftw::kDestroy(plan);
  return {data.begin(), data.end()};
}

/// Rows of `from` elements, cut or extended with zeros to `to`.
Signal resizeRows(const Signal& rows, size_t from, size_t to) {
  Signal resized(rows.size() / from * to);
  for (size_t i = 0; i < resized.size(); ++i) {
    if (i % to < from) resized[i] = rows[i / to * from + i % to];
  }
  return resized;
}

}  // namespace

Signal referenceTransform(const Transform& transform, const Signal& input) {
  const auto run = [&](const Signal& values) {
    return (transform.precision == CLFFT_DOUBLE
                ? complexTransform<LongDoubleFftw>
                : complexTransform<DoubleFftw>)(transform.lengths, transform.effectiveDirection(),
                                                values);
  };
  const size_t length = transform.lengths.front();
  const size_t bins = length / 2 + 1;
  if (transform.kind() == Kind::Complex) return run(input);
  if (transform.kind() == Kind::RealToComplex) return resizeRows(run(input), length, bins);

  // A bin and its missing mirror image together give twice the bin's real contribution. This
  // ignores the imaginary parts of the first and the middle bin, as FFTW and numpy do.
  Signal spectrum = resizeRows(input, bins, length);
  for (size_t i = 0; i < spectrum.size(); ++i) {
    if (i % length != 0 && 2 * (i % length) != length) spectrum[i] *= 2;
  }
  Signal samples = run(spectrum);
  for (auto& sample : samples) sample.imag(0);
  return samples;
}

}  // namespace clfft::tools
