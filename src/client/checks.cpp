#include "client/checks.hpp"

#include <cmath>
#include <numbers>

#ifdef CLFFT_HAVE_FFTW
#include "tools/reference.hpp"
#endif

namespace clfft::client {
namespace {

using tools::DataLayout;
using tools::HostData;
using tools::Transform;
using Values = std::vector<std::complex<double>>;

/// One batch item before and after the transform.
struct Pair {
  Values input;
  Values output;
};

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
      const std::complex<double> root(std::polar(
          1.0L,
          sign * 2 * std::numbers::pi_v<long double> * turns / static_cast<long double>(length)));
      for (size_t i = 0; i < inner; ++i) wave[k * inner + i] = wave[i] * root;
    }
  }
  return wave;
}

/// A constant plus an impulse of the same energy. Its spectrum is an impulse plus a plane wave, so
/// every bin and every twiddle counts.
Pair constantPlusImpulse(const Transform& t) {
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
  return toReal ? Pair{std::move(bins), std::move(samples)}
                : Pair{std::move(samples), std::move(bins)};
}

/// The only signal that survives input strides under which elements share an address.
Pair constant(const Transform& t, Pair shapes) {
  std::fill(shapes.input.begin(), shapes.input.end(), 1);
  std::fill(shapes.output.begin(), shapes.output.end(), 0);
  shapes.output[0] = static_cast<double>(t.points() * t.defaultScale());
  return shapes;
}

/// Visits each element of the batch with its offset and its number within the item.
template <class Visitor>
void forEachElement(const Transform& t, const DataLayout& side, const Visitor& visit) {
  std::vector<size_t> offsets;
  t.forEachOffset(side, 0, [&](size_t offset) { offsets.push_back(offset); });
  for (size_t item = 0; item < t.batch; ++item) {
    for (size_t i = 0; i < offsets.size(); ++i) visit(item * side.distance + offsets[i], i);
  }
}

}  // namespace

double builtInCheck(Workbench& bench) {
  const Transform& t = bench.transform();
  HostData input = bench.blankInput();
  std::vector<bool> taken(input.scalars());
  bool overlaps = false;
  forEachElement(t, t.in, [&](size_t offset, size_t) {
    overlaps = overlaps || taken[offset];
    taken[offset] = true;
  });
  Pair pair = constantPlusImpulse(t);
  if (overlaps) pair = constant(t, std::move(pair));

  forEachElement(t, t.in,
                 [&](size_t offset, size_t i) { input.setElement(t.in, offset, pair.input[i]); });
  const HostData output = bench.transformOnce(input);
  tools::ErrorMeter meter;
  forEachElement(t, t.out, [&](size_t offset, size_t i) {
    meter.add(output.element(t.out, offset), pair.output[i]);
  });
  return meter.relativeError();
}

double verifyAgainstFftw([[maybe_unused]] Workbench& bench) {
#ifdef CLFFT_HAVE_FFTW
  const Transform& t = bench.transform();
  HostData input = bench.blankInput();
  input.randomise(1);
  const HostData output = bench.transformOnce(input);
  tools::ErrorMeter meter;
  for (size_t item = 0; item < t.batch; ++item) {
    meter.add(output.signal(t, t.out, item), referenceTransform(t, input.signal(t, t.in, item)),
              t.defaultScale());
  }
  return meter.relativeError();
#else
  throw std::runtime_error("--verify needs FFTW, and this client was built without it");
#endif
}

bool isAcceptable(double error, clfftPrecision precision) {
  return error <= (precision == CLFFT_DOUBLE ? 4e-15 : 2e-6);
}

}  // namespace clfft::client
