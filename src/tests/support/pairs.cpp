#include "support/pairs.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "support/dice.hpp"
#include "support/random_case.hpp"

namespace clfft::test {
namespace {

using tools::DataLayout;
using tools::Kind;

bool hasAny(const std::vector<size_t>& list) {
  return std::ranges::any_of(list, [](size_t entry) { return entry != 0; });
}

template <std::vector<size_t> DataLayout::*List>
bool sideHas(const Case& test) {
  return hasAny(test.transform.in.*List) || hasAny(test.transform.out.*List);
}

template <Kind Wanted>
bool isOfKind(const Case& test) {
  return test.transform.kind() == Wanted && !test.transform.hasWholeSpectrum();
}

template <class Test>
bool anyAxis(const Case& test, const Test& isWanted) {
  for (size_t i = 0; i < test.transform.lengths.size(); ++i) {
    if (test.transform.lengths[i] > 1 && isWanted(test.transform.axis(i))) return true;
  }
  return false;
}

bool isLinear(const clfftAxis& axis) {
  return kindOf(axis.kind).isLinear;
}

/// Whether a batch axis has a filter for each item, and those items share their input or do not.
template <bool SharesInput>
bool variesFilter(const Case& test) {
  return anyAxis(test, [](const clfftAxis& axis) {
    return axis.kind == CLFFT_AXIS_BATCH && axis.filterLength > 1 &&
           (axis.inLength == 1) == SharesInput;
  });
}

bool hasBankForEach(const Case& test) {
  return variesFilter<true>(test) && variesFilter<false>(test);
}

bool hasPrimeColumns(const Case& test) {
  return anyAxis(test, [](const clfftAxis& axis) {
    // Each is too long for a small device's tile, and follows a product of small primes.
    constexpr std::array<size_t, 12> kPrimes{131, 151, 163, 181, 193, 199,
                                             211, 241, 257, 271, 331, 401};
    return axis.kind == CLFFT_AXIS_FOURIER && axis.inStride > 1 &&
           std::ranges::binary_search(kPrimes, axis.length);
  });
}

size_t longAxes(const Case& test) {
  const Transform& t = test.transform;
  return std::ranges::count_if(t.axisOrder(), [&](size_t i) {
    return t.lengths[i] > 2 && t.axis(i).kind != CLFFT_AXIS_BATCH;
  });
}

// clang-format off
constexpr std::array<Feature, 33> kFeatures{{
    {"complex", isOfKind<Kind::Complex>},
    {"real to complex", isOfKind<Kind::RealToComplex>},
    {"complex to real", isOfKind<Kind::ComplexToReal>},
    {"whole spectrum", [](const Case& c) { return c.transform.hasWholeSpectrum() && longAxes(c) == 1; }},
    {"whole spectrum of several axes", [](const Case& c) { return c.transform.hasWholeSpectrum() && longAxes(c) > 1; }},
    {"opposite sign", [](const Case& c) { return c.transform.exponentSign > 0; }},
    {"cosines", isOfKind<Kind::Cosine>},
    {"cosines beside Fourier axes", [](const Case& c) {
       return c.transform.kind() < Kind::Cosine &&
              anyAxis(c, [](const clfftAxis& axis) { return familyOf(axis.kind) == Family::Cosine; }); }},
    {"circular filter", [](const Case& c) { return isOfKind<Kind::Filter>(c) && !anyAxis(c, isLinear); }},
    {"linear filter", [](const Case& c) { return anyAxis(c, isLinear); }},
    {"short filter", [](const Case& c) {
       return anyAxis(c, [](const clfftAxis& axis) {
         return isLinear(axis) && axis.filterLength > 1 && axis.filterLength < axis.length / 8; }); }},
    {"filter for each item", variesFilter<false>},
    {"bank", variesFilter<true>, "steps: product"},
    {"bank for each signal", [](const Case& c) { return hasBankForEach(c) && longAxes(c) == 1; }, "steps: product"},
    {"bank for each picture", [](const Case& c) { return hasBankForEach(c) && longAxes(c) > 1; }, "steps: product"},
    {"adjoint", [](const Case& c) { return c.transform.isAdjoint(); }},
    {"filter as a spectrum", [](const Case& c) { return c.transform.filterIsSpectrum; }},
    {"several axes", [](const Case& c) { return longAxes(c) > 1; }},
    {"transposed result", [](const Case& c) { return c.transform.transposed; }},
    {"padding and cropping", sideHas<&DataLayout::window>},
    {"starts", sideHas<&DataLayout::axisStarts>},
    {"weights", sideHas<&DataLayout::weighted>},
    {"negative strides", sideHas<&DataLayout::reversed>},
    {"magnitudes", [](const Case& c) { return c.transform.out.form != CLFFT_RESULT_PLAIN; }},
    {"halves", [](const Case& c) { return c.transform.in.holdsHalves() || c.transform.out.holdsHalves(); }},
    {"integers", [](const Case& c) { return c.transform.in.holdsIntegers(); }},
    {"doubles", [](const Case& c) { return c.transform.precision == CLFFT_DOUBLE; }},
    {"planes", [](const Case& c) { return c.transform.in.planes() + c.transform.out.planes() > 2; }},
    {"in place", [](const Case& c) { return c.transform.inPlace; }},
    {"offsets", [](const Case& c) { return c.transform.in.start + c.transform.out.start > 0; }},
    {"pre-callback", [](const Case& c) { return c.preCallback; }},
    {"post-callback", [](const Case& c) { return c.postCallback; }},
    {"indexed callback", [](const Case& c) { return c.indexedPre || c.indexedPost; }},
}};
// clang-format on

/// Several passes, and several lines to divide among slices.
bool isLarge(const Case& test) {
  const Transform& t = test.transform;
  return t.transformedPoints() > 200 &&
         (t.batch * t.points() > t.transformedPoints() || longAxes(test) > 1);
}

/// A plain batch is sliced first, which would spare the batch axes that have features.
bool prepareForSlices(Case& test) {
  if (anyAxis(test, [](const clfftAxis& axis) { return axis.kind == CLFFT_AXIS_BATCH; }))
    test.transform.batch = 1;
  return isLarge(test);
}

bool says(const Outcome& outcome, std::string_view words) {
  return outcome.plan.find(words) != std::string::npos;
}

bool takesDetour(const Case& test) {
  return test.oneBuffer || test.outputAccess == CL_MEM_READ_ONLY ||
         test.inputAccess == CL_MEM_WRITE_ONLY ||
         (test.transform.inPlace && test.inputAccess == CL_MEM_READ_ONLY);
}

bool mayFuse(Case& test) {
  test.transform.effort.reset();
  return isLarge(test) && !takesDetour(test);
}

/// Its cache holds a few items, and its tiles hold few points.
shim::Disguise chainingCpu() {
  shim::Disguise device = cpu(4, 1024);
  device.cacheBytes = 1 << 20;
  return device;
}

std::vector<Circumstance> makeCircumstances() {
  using shim::Disguise;
  const std::vector small{gpu(24, 1024), cpu(4, 1024)};
  return {
      {"slices",
       {small[0], small[1], fusingGpu(32, 1024), chainingCpu()},
       4000,
       [](Case& test) {
         test.inSlices = true;
         return prepareForSlices(test);
       },
       [](const Case&, const Disguise&, const Outcome& outcome) {
         return says(outcome, "a later slice");
       }},
      {"short of memory", small, 4000,
       [](Case& test) {
         test.runsShort = true;
         test.scratch = Scratch::None;
         return prepareForSlices(test);
       },
       [](const Case&, const Disguise&, const Outcome& outcome) { return outcome.ranShort; }},
      {"fusion",
       {fusingGpu(32, 1024)},
       4000,
       mayFuse,
       [](const Case& test, const Disguise& device, const Outcome& outcome) {
         return device.type == CL_DEVICE_TYPE_GPU && says(outcome, "fused") && !takesDetour(test);
       }},
      {"chains",
       {chainingCpu()},
       8000,
       mayFuse,
       [](const Case& test, const Disguise& device, const Outcome& outcome) {
         return device.type == CL_DEVICE_TYPE_CPU && says(outcome, "fused") && !takesDetour(test);
       }},
      {"detours",
       {small[0], small[1], gpu(256, 32768)},
       2000,
       [](Case& test) { return takesDetour(test); },
       [](const Case& test, const Disguise&, const Outcome&) { return takesDetour(test); }},
      {"quick effort",
       {gpu(256, 32768), cpu(4, 32768), small[0], small[1]},
       2000,
       [](Case& test) {
         test.transform.effort = CLFFT_EFFORT_QUICK;
         return true;
       },
       [](const Case&, const Disguise&, const Outcome& outcome) {
         return says(outcome, "a shared kernel");
       }},
      {"small device",
       {small[0], small[1], gpu(1, 2048)},
       2000,
       [](Case& test) { return isLarge(test); },
       [](const Case&, const Disguise& device, const Outcome& outcome) {
         return device.localBytes <= 2048U && outcome.passes() > 1;
       }}};
}

}  // namespace

std::span<const Feature> features() {
  return kFeatures;
}

const Feature& primeColumns() {
  static const Feature feature{"prime columns", hasPrimeColumns, "(permuted)"};
  return feature;
}

std::span<const Circumstance> circumstances() {
  static const std::vector<Circumstance> all = makeCircumstances();
  return all;
}

Case randomCaseWith(const Feature& feature, const Circumstance& circumstance, unsigned seed,
                    std::size_t mostPoints) {
  Dice dice(seed);
  for (int draws = 0; draws < 1000000; ++draws) {
    const auto draw = dice.oneIn(8)   ? randomCase
                      : dice.oneIn(8) ? randomAwkwardCase
                                      : randomPipelineCase;
    Case test = draw(static_cast<unsigned>(dice.below(1U << 30)), mostPoints);
    test.smallBuffers = false;
    if (feature.isIn(test) && circumstance.invite(test)) return test;
  }
  throw std::logic_error("no random case has " + std::string(feature.name) + " with " +
                         std::string(circumstance.name));
}

}  // namespace clfft::test
