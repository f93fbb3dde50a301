// Loads and stores through a pass's views: the only code that knows how user memory is laid out.
#pragma once

#include "codegen/emitter.hpp"

namespace clfft {

/// Where one part, real or imaginary, of an element is: a `clfft_real` pointer and an offset.
struct PartAddress {
  std::string pointer;
  Index offset;
};

/// Moves the data pointers by their offset arguments. Must precede any load or store.
void openViews(Emitter& emitter);

/// The real part's address, then the imaginary part's if the view stores one. Ignores folds.
std::vector<PartAddress> partAddresses(Emitter& emitter, Side side, const Coordinates& at,
                                       const Line& line);

/// Whether each imaginary part directly follows its real part.
bool hasAdjacentParts(const View& view);

/// False for an element beyond the view's limit.
Condition withinLimit(Emitter& emitter, Side side, const Coordinates& at, const Line& line);

/// Zero unless `wanted` holds.
Complex loadElement(Emitter& emitter, const Coordinates& at, const Line& line,
                    const Condition& wanted);

void storeElement(Emitter& emitter, const Coordinates& at, const Line& line,
                  const Condition& wanted, const Complex& value);

/// Loads or stores every element of a unit that has one lane.
void loadUnit(Emitter& emitter, Unit& unit, const Condition& wanted);
void storeUnit(Emitter& emitter, const Unit& unit);

}  // namespace clfft
