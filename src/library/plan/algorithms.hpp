// The algorithms that transform one axis of a tile, each as a list of general steps.
#pragma once

#include <variant>
#include <vector>

#include "model/device_traits.hpp"
#include "model/step.hpp"

namespace clfft {

/// Stockham's form of the Cooley-Tukey algorithm, for a length whose primes all have butterflies.
struct Stockham {};

/// Any length, as a cyclic convolution of at least twice that length.
struct Bluestein {
  Count convolutionLength = 1;
};

/// A prime p, as a cyclic convolution of p - 1 points.
struct Rader {};

/// A prime p with a real side, as a real convolution. That takes complex transforms of (p - 1) / 2
/// points, or with zero padding of any length from p - 1 on.
struct RealRader {
  Count transformLength = 1;
};

/// A prime whose butterfly is too large for the registers, as two real butterflies: one for the
/// real parts and one for the imaginary parts.
struct RealParts {};

/// Stockham's algorithm for one factor of the length, and the `core` for the rest. With a real
/// side, that factor takes real stages, and the core is needed for only half of its residues.
struct Algorithm {
  Count outerFactor = 1;
  std::variant<Stockham, Bluestein, Rader, RealRader, RealParts> core;
};

/// False if a prime factor is too large for a butterfly on this device.
bool hasButterflies(Count length, Precision precision, const DeviceTraits& device);

/// Lengths with small factors that are long enough for Bluestein's algorithm.
std::vector<Count> convolutionLengthsFor(Count length);

/// Those that are worth rating for a whole axis. Rader's needs the axis to be alone in its tile.
std::vector<Algorithm> algorithmsFor(const Dft& whole, bool aloneInTile, Precision precision,
                                     const DeviceTraits& device);

std::vector<Step> stepsOf(const Algorithm& algorithm, const Dft& whole);

/// Whether a CPU's compiler would take seconds over the butterflies, which are then a last resort.
bool compilesSlowly(const Algorithm& algorithm, const Dft& whole, const DeviceTraits& device);

}  // namespace clfft
