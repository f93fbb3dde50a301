// The spectrum of a problem's filter: how it lies in memory, and how it gets there.
#pragma once

#include "model/pass.hpp"
#include "plan/rules/cyclic_convolution.hpp"

namespace clfft {

/// From the user's taps to their spectrum, with one cycle for each of the problem's axes. Even one
/// of length 1 has to pick its tap.
Preparation preparationFor(const Problem& problem, std::span<const CyclicFilter> cycles,
                           bool takesRealAsComplex);

/// What gives the same result as that preparation, from a spectrum that the user has in natural
/// order. Each takes the result of the one before. The axes are circular, and all have full
/// filters.
std::vector<Preparation> spectrumImport(const Problem& problem, const Preparation& preparation);

/// An axis as a transform to or from the spectrum sees it: at its padded length, with the data's
/// maps and weights, and with its stride in the spectrum.
Dimension paddedAxis(const Problem& problem, const Preparation& preparation, std::size_t axis);

/// The same with its map and its weights on one side only.
Dimension oneSided(Dimension axis, Side side);

}  // namespace clfft
