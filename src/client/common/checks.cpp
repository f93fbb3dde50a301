#include "client/common/checks.hpp"

#include <bit>

#include "client/common/known_signals.hpp"

#ifdef CLFFT_HAVE_FFTW
#include "tools/reference.hpp"
#endif

namespace clfft::client {
namespace {

using tools::DataLayout;
using tools::HostData;
using tools::Transform;

/// Visits each element of the batch with its offset, its number within the item, and the item's.
template <class Visitor>
void forEachElement(const Transform& t, const DataLayout& side, const Visitor& visit) {
  std::vector<size_t> offsets;
  t.forEachOffset(side, 0, [&](size_t offset) { offsets.push_back(offset); });
  const size_t distance = side.signedStride(t.lengths.size());
  for (size_t item = 0; item < t.batch; ++item) {
    for (size_t i = 0; i < offsets.size(); ++i) visit(item * distance + offsets[i], i, item);
  }
}

}  // namespace

double builtInCheck(Workbench& bench) {
  const Transform& t = bench.transform();
  HostData input = bench.blankInput();
  std::vector<bool> taken(input.scalars());
  bool overlaps = false;
  forEachElement(t, t.in, [&](size_t offset, size_t, size_t) {
    overlaps = overlaps || taken[offset];
    taken[offset] = true;
  });
  const KnownSignal pair = knownSignal(t, overlaps);

  // Factors without a period tell the items apart, and do not change the rounding.
  const double other = rowOf(t.in.encoding).isUnsigned ? 2 : -1;
  const auto factor = [&](size_t item) {
    return overlaps || std::popcount(item) % 2 == 0 ? 1.0 : other;
  };
  forEachElement(t, t.in, [&](size_t offset, size_t i, size_t item) {
    input.setElement(t.in, offset, factor(item) * pair.input[i]);
  });
  const HostData output = bench.transformOnce(input);
  tools::ErrorMeter meter;
  meter.expectAtLeast(pair.usualSquare * pair.output.size() * t.batch);
  forEachElement(t, t.out, [&](size_t offset, size_t i, size_t item) {
    const std::complex<double> expected = factor(item) * pair.output[i];
    meter.add(withoutSquare(t.out, output.element(t.out, offset)),
              t.out.form == CLFFT_RESULT_PLAIN ? expected : std::abs(expected));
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
    tools::Reference(t, input.signal(t, t.in, item))
        .compare(output.signal(t, t.out, item), t.defaultScale(), meter);
  }
  return meter.relativeError();
#else
  throw std::runtime_error("--verify needs FFTW, and this client was built without it");
#endif
}

bool isAcceptable(double error, const Transform& transform) {
  if (transform.out.holdsHalves()) return error <= 1e-3;
  return error <= (transform.precision == CLFFT_DOUBLE ? 4e-15 : 2e-6);
}

}  // namespace clfft::client
