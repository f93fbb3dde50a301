#include "client/common/known_signals.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "tools/host_data.hpp"

namespace clfft::client {
namespace {

using tools::DataLayout;
using tools::Kind;
using tools::Transform;
using Values = std::vector<std::complex<double>>;

/// exp(2 pi i turns / period).
std::complex<double> rotation(long double turns, long double period) {
  return std::complex<double>(
      std::polar(1.0L, 2 * std::numbers::pi_v<long double> * std::fmod(turns, period) / period));
}

/// exp(sign 2 pi i p.k / N) over the stored bins, for the point p about a third along each axis.
Values planeWave(const Transform& t, const DataLayout& side, int sign) {
  Values wave{1};
  const std::vector<size_t> stored = t.storedLengths(side);
  for (size_t axis = 0; axis < stored.size(); ++axis) {
    const size_t length = t.lengths[axis];
    const size_t inner = wave.size();
    wave.resize(inner * stored[axis]);
    for (size_t k = 1, turns = 0; k < stored[axis]; ++k) {
      turns = (turns + (length / 3 | 1)) % length;
      const std::complex<double> root = rotation(sign * static_cast<long double>(turns), length);
      for (size_t i = 0; i < inner; ++i) wave[k * inner + i] = wave[i] * root;
    }
  }
  return wave;
}

/// A constant plus an impulse of the same energy. Its spectrum is an impulse plus a plane wave, so
/// every bin and every twiddle counts.
KnownSignal constantPlusImpulse(const Transform& t) {
  const auto points = static_cast<double>(t.points());
  const double height = std::round(std::sqrt(points));
  Values samples(t.points(), 1);
  size_t at = 0;
  for (size_t axis = t.lengths.size(); axis-- > 0;) {
    at = at * t.lengths[axis] + (t.lengths[axis] / 3 | 1) % t.lengths[axis];
  }
  samples[at] += height;

  const bool toReal = t.out.isReal();
  const double scale = toReal ? 1 : static_cast<double>(t.defaultScale());
  Values bins =
      planeWave(t, toReal ? t.in : t.out, toReal ? CLFFT_FORWARD : t.effectiveDirection());
  for (std::complex<double>& bin : bins) bin *= height * scale;
  bins[0] += points * scale;
  return toReal ? KnownSignal{std::move(bins), std::move(samples)}
                : KnownSignal{std::move(samples), std::move(bins)};
}

/// The only signal that survives input strides under which elements share an address.
KnownSignal constant(const Transform& t, KnownSignal shapes) {
  std::fill(shapes.input.begin(), shapes.input.end(), 1);
  std::fill(shapes.output.begin(), shapes.output.end(), 0);
  shapes.output[0] = static_cast<double>(t.points() * t.defaultScale());
  return shapes;
}

/// What element n adds to result k of a cosine or sine transform, as FFTW defines them.
double cosineWeight(clfftAxisKind kind, size_t length, size_t n, size_t k) {
  const bool sine = kindOf(kind).isSine;
  const int type = kindOf(kind).type;
  const long double whole = sine ? 1 : 0;
  const long double from = n + (type % 2 == 0 ? 0.5L : whole);
  const long double to = k + (type >= 3 ? 0.5L : whole);
  const long double half = length + (type == 1 ? 2 * whole - 1 : 0);
  const std::complex<double> turn = rotation(from * to, 2 * half);
  return (from == 0 || from == half ? 1 : 2) * (sine ? turn.imag() : turn.real());
}

/// What one element adds to one result: a weight, times a tap if there is a filter.
struct Contribution {
  std::complex<double> weight;
  size_t tap = 0;
};

/// For element n and result k of one axis.
Contribution contributionOf(const Transform& t, size_t index, size_t n, size_t k) {
  const clfftAxis axis = t.axis(index);
  if (axis.kind == CLFFT_AXIS_BATCH)
    return {k == n || axis.inLength == 1 ? 1.0 : 0.0, axis.filterLength > 1 ? k : 0};
  if (familyOf(axis.kind) == Family::Fourier) {
    const bool mirrored =
        index == 0 && t.kind() == Kind::ComplexToReal && n != 0 && 2 * n != axis.length;
    return {(mirrored ? 2.0 : 1.0) *
            rotation(int{t.effectiveDirection()} * static_cast<long double>(n) * k, axis.length)};
  }
  if (familyOf(axis.kind) == Family::Cosine) return {cosineWeight(axis.kind, axis.length, n, k)};
  const size_t tap = axis.filterOrigin + (t.correlates() ? n - k : k - n);
  const size_t wrapped = kindOf(axis.kind).isLinear ? tap : (tap + axis.length) % axis.length;
  return wrapped < t.filterLengths()[index] ? Contribution{1, wrapped} : Contribution{};
}

/// Adds an impulse this far along each axis, in thirds, and what becomes of it.
void addImpulse(const Transform& t, size_t thirds, KnownSignal& signal) {
  const std::vector<size_t> stored = t.storedLengths(t.in);
  const std::vector<size_t> tapStrides = givenFilterStrides(t);
  std::vector<Contribution> response{{static_cast<double>(t.defaultScale())}};
  size_t at = 0;
  for (size_t axis = 0, stride = 1; axis < stored.size(); stride *= stored[axis++]) {
    const size_t n = (stored[axis] * thirds / 3 | 1) % stored[axis];
    at += n * stride;
    const double inWeight = t.weightsFor(t.in, axis)[n];
    const std::vector<double> outWeights = t.weightsFor(t.out, axis);
    std::vector<Contribution> outer;
    for (size_t k = 0; k < outWeights.size(); ++k) {
      const Contribution own =
          contributionOf(t, axis, t.indexOf(t.in, axis, n), t.indexOf(t.out, axis, k));
      for (const Contribution& inner : response) {
        outer.push_back({inner.weight * own.weight * inWeight * outWeights[k],
                         inner.tap + own.tap * tapStrides[axis]});
      }
    }
    response = std::move(outer);
  }

  signal.input[at] += 1;
  const bool filters = t.kind() == Kind::Filter;
  const tools::Signal taps = filters ? tapsOf(t, filterFor(t)) : tools::Signal{1};
  const bool conjugates = filters && t.correlates();
  for (size_t i = 0; i < response.size(); ++i) {
    const std::complex<double> tap(taps.at(response[i].tap));
    const std::complex<double> value = response[i].weight * (conjugates ? std::conj(tap) : tap);
    signal.output[i] += t.out.isReal() ? value.real() : value;
  }
}

/// Two impulses, whose results follow from the definition of any kind of transform.
KnownSignal impulses(const Transform& t) {
  KnownSignal signal{Values(tools::product(t.storedLengths(t.in))),
                     Values(tools::product(t.storedLengths(t.out)))};
  for (const size_t thirds : {1, 2}) addImpulse(t, thirds, signal);
  signal.usualSquare = t.kind() == Kind::Filter
                           ? 1.0L / t.points()
                           : std::pow(t.defaultScale(), 2) * t.transformedPoints() / t.points();
  return signal;
}

}  // namespace

KnownSignal knownSignal(const Transform& transform, bool overlaps) {
  if (!transform.isClassic()) {
    if (overlaps)
      throw std::invalid_argument(
          "there is no built-in check for this kind of transform on input that overlaps itself");
    return impulses(transform);
  }
  KnownSignal signal = constantPlusImpulse(transform);
  return overlaps ? constant(transform, std::move(signal)) : signal;
}

}  // namespace clfft::client
