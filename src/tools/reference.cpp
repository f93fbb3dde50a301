#include "tools/reference.hpp"

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "tools/fftw.hpp"

namespace clfft::tools {
namespace {

using Lengths = std::vector<size_t>;

/// Only executing a plan is thread-safe in FFTW.
std::mutex& plannerMutex() {
  static std::mutex mutex;
  return mutex;
}

Lengths packedStrides(const Lengths& lengths) {
  Lengths strides{1};
  for (const size_t length : lengths) strides.push_back(strides.back() * length);
  return strides;
}

bool isCosine(clfftAxisKind kind) {
  return familyOf(kind) == Family::Cosine;
}

/// Along the cosine and sine axes of `t`, or along its other transformed axes, but at these
/// lengths.
template <class Real>
Signal runFftw(const Transform& t, const Lengths& lengths, bool cosine, int sign,
               const Signal& input) {
  using Api = Fftw<Real>;
  const Lengths strides = packedStrides(lengths);
  std::vector<fftw_iodim64> axes;
  std::vector<fftw_iodim64> loops;
  std::vector<fftw_r2r_kind> kinds;
  for (size_t i = lengths.size(); i-- > 0;) {
    const clfftAxisKind kind = t.axis(i).kind;
    const auto stride = static_cast<std::ptrdiff_t>(strides[i] * (cosine ? 2 : 1));
    const bool transforms = kind != CLFFT_AXIS_BATCH && isCosine(kind) == cosine;
    (transforms ? axes : loops)
        .push_back({static_cast<std::ptrdiff_t>(lengths[i]), stride, stride});
    if (cosine && transforms) kinds.push_back(fftwKindOf(kind));
  }
  if (axes.empty()) return input;
  if (cosine) loops.push_back({2, 1, 1});  // the real and the imaginary parts

  std::vector<std::complex<Real>> data(input.begin(), input.end());
  // NOLINTNEXTLINE(*-reinterpret-cast): FFTW documents this cast
  auto* values = reinterpret_cast<typename Api::Complex*>(data.data());
  const auto rank = static_cast<int>(axes.size());
  const auto loopRank = static_cast<int>(loops.size());
  std::unique_lock lock(plannerMutex());
  auto* const plan = cosine ? Api::kCosine(rank, axes.data(), loopRank, loops.data(), *values,
                                           *values, kinds.data(), FFTW_ESTIMATE)
                            : Api::kComplex(rank, axes.data(), loopRank, loops.data(), values,
                                            values, sign, FFTW_ESTIMATE);
  if (plan == nullptr) throw std::runtime_error("FFTW cannot plan the transform");
  lock.unlock();
  Api::kExecute(plan);
  lock.lock();
  Api::kDestroy(plan);
  return {data.begin(), data.end()};
}

Signal run(const Transform& t, const Lengths& lengths, int sign, const Signal& input) {
  const auto along = t.precision == CLFFT_DOUBLE ? runFftw<long double> : runFftw<double>;
  return along(t, lengths, false, sign, along(t, lengths, true, sign, input));
}

/// Visits each element of a box with its number and its indices, the first axis varying fastest.
void forEachIndex(const Lengths& box, const std::function<void(size_t, const Lengths&)>& visit) {
  Lengths index(box.size());
  for (size_t number = 0, count = product(box); number < count; ++number) {
    visit(number, index);
    for (size_t i = 0; i < box.size() && ++index[i] == box[i]; ++i) index[i] = 0;
  }
}

/// Visits each element that one side has, with its number among the stored ones and among all, and
/// its weight. Items that share their input have the same stored elements.
void forEachStored(const Transform& t, const DataLayout& side,
                   const std::function<void(size_t, size_t, long double)>& visit) {
  const Lengths stored = t.storedLengths(side);
  const Lengths storedStrides = packedStrides(stored);
  const Lengths strides = packedStrides(t.lengths);
  Lengths box = stored;
  std::vector<std::vector<double>> weights;
  for (size_t i = 0; i < box.size(); ++i) {
    if (t.axis(i).kind == CLFFT_AXIS_BATCH) box[i] = t.lengths[i];
    weights.push_back(t.weightsFor(side, i));
  }
  forEachIndex(box, [&](size_t, const Lengths& index) {
    size_t from = 0;
    size_t to = 0;
    long double weight = 1;
    for (size_t i = 0; i < box.size(); ++i) {
      from += index[i] % stored[i] * storedStrides[i];
      to += t.indexOf(side, i, index[i]) * strides[i];
      weight *= weights[i][index[i] % stored[i]];
    }
    visit(from, to, weight);
  });
}

/// Each axis cut, or extended with zeros.
Signal resized(Signal values, const Lengths& from, const Lengths& to) {
  if (from == to) return values;
  Lengths common(from.size());
  for (size_t i = 0; i < from.size(); ++i) common[i] = std::min(from[i], to[i]);
  Signal kept;
  forEachInBox(common, packedStrides(from), [&](size_t at) { kept.push_back(values[at]); });
  Signal result(product(to));
  auto next = kept.begin();
  forEachInBox(common, packedStrides(to), [&](size_t at) { result[at] = *next++; });
  return result;
}

long double sumOfSquares(const Signal& values) {
  long double sum = 0;
  for (const auto& value : values) sum += std::norm(value);
  return sum;
}

/// A bin and its missing mirror image together give twice the bin's real contribution. This ignores
/// the imaginary parts of the first and the middle bin, as FFTW and numpy do.
void countMirrorImages(Signal& spectrum, size_t length) {
  for (size_t i = 0; i < spectrum.size(); ++i) {
    if (i % length != 0 && 2 * (i % length) != length) spectrum[i] *= 2;
  }
}

/// Each tap at its delay, around cycles of these lengths. Each item of a batch axis gets its
/// filter. If the filter is given as a spectrum, these are its bins instead.
Signal delayedTaps(const Transform& t, const Lengths& cycles, const Signal& taps) {
  const Lengths counts = givenFilterLengths(t);
  const Lengths strides = givenFilterStrides(t);
  Signal placed(product(cycles));
  forEachIndex(cycles, [&](size_t slot, const Lengths& delays) {
    size_t tap = 0;
    for (size_t i = 0; i < cycles.size(); ++i) {
      const size_t period = t.axis(i).kind == CLFFT_AXIS_BATCH ? counts[i] : cycles[i];
      const size_t index = (delays[i] + t.axis(i).filterOrigin) % period;
      if (index >= counts[i]) return;
      tap += index * strides[i];
    }
    placed[slot] = taps[tap];
  });
  return placed;
}

Signal gainsOf(const Transform& t, const Lengths& cycles) {
  Signal given = delayedTaps(t, cycles, tapsOf(t, filterFor(t)));
  if (!t.filterIsSpectrum) return run(t, cycles, FFTW_FORWARD, given);
  // Of a real result, only the real part is kept.
  if (t.in.isReal()) countMirrorImages(given, cycles.front());
  return given;
}

Signal filtered(const Transform& t, const Signal& input) {
  Lengths cycles = t.lengths;
  long double scale = 1;
  for (size_t i = 0; i < cycles.size(); ++i) {
    const clfftAxisKind kind = t.axis(i).kind;
    if (kindOf(kind).isLinear) cycles[i] += t.filterLengths()[i];
    if (kind != CLFFT_AXIS_BATCH) scale /= cycles[i];
  }
  Signal spectrum = run(t, cycles, FFTW_FORWARD, resized(input, t.lengths, cycles));
  const Signal gains = gainsOf(t, cycles);
  const bool correlates = t.correlates();
  for (size_t i = 0; i < spectrum.size(); ++i)
    spectrum[i] *= (correlates ? std::conj(gains[i]) : gains[i]) * scale;
  return resized(run(t, cycles, FFTW_BACKWARD, spectrum), cycles, t.lengths);
}

}  // namespace

Reference::Reference(const Transform& t, const Signal& input) : out_(t.out) {
  Signal whole(t.points());
  forEachStored(t, t.in, [&](size_t stored, size_t at, long double weight) {
    whole[at] = input[stored] * weight;
  });
  const auto points = static_cast<long double>(whole.size());
  if (t.kind() == Kind::Filter) {
    const Signal taps = tapsOf(t, filterFor(t));
    // The sum of the squares of one filter's taps, which is the mean square of its bins.
    long double sharers = t.filterIsSpectrum ? taps.size() : 1;
    for (size_t i = 0; i < t.lengths.size() && !t.filterIsSpectrum; ++i)
      sharers *= t.axis(i).kind == CLFFT_AXIS_BATCH ? t.filterLengths()[i] : 1;
    usualSquare_ = sumOfSquares(whole) * sumOfSquares(taps) / sharers / points;
    whole = filtered(t, whole);
  } else {
    if (t.kind() == Kind::ComplexToReal) countMirrorImages(whole, t.lengths.front());
    whole = run(t, t.lengths, -t.exponentSign * t.effectiveDirection(), whole);
  }
  if (t.out.isReal()) {
    for (auto& sample : whole) sample.imag(0);
  }
  if (!t.out.window.empty() || !t.out.weighted.empty())
    usualSquare_ = std::max(usualSquare_, sumOfSquares(whole) / points);

  values_.resize(product(t.storedLengths(t.out)));
  long double squaredWeights = 0;
  forEachStored(t, t.out, [&](size_t stored, size_t at, long double weight) {
    values_[stored] = weight * (t.out.form == CLFFT_RESULT_PLAIN ? whole[at] : std::abs(whole[at]));
    squaredWeights += weight * weight;
  });
  usualSquare_ *= squaredWeights / values_.size();
}

void Reference::compare(Signal actual, long double scale, ErrorMeter& meter) const {
  for (auto& value : actual) value = withoutSquare(out_, value);
  meter.add(actual, values_, scale);
  meter.expectAtLeast(usualSquare_ * scale * scale * values_.size());
}

}  // namespace clfft::tools
