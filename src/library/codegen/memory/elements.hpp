// Loads and stores through a pass's views: the only code that knows how user memory is laid out.
#pragma once

#include "codegen/memory/locations.hpp"
#include "codegen/memory/scalars.hpp"

namespace clfft {

/// Declares the data pointers. Must precede any load or store.
void openViews(Emitter& emitter);

/// The address of each part that lies at an offset: two, or one for a lone real number.
std::vector<Address> addressesAt(Emitter& emitter, Side side, const Index& offset, Part part);

/// Holds if the run's offset and the open numbers let the view move both parts at once. It is known
/// if that does not depend on the run, or if the view never does so.
Condition startsEven(Emitter& emitter, Side side);

/// False for the line that holds a view's packed edges.
Condition isBesideEdges(const Emitter& emitter, Side side, const Line& line);

/// Zero unless `wanted` holds.
Complex loadElement(Emitter& emitter, const Coordinates& at, const Line& line,
                    const Condition& wanted);

void storeElement(Emitter& emitter, const Coordinates& at, const Line& line,
                  const Condition& wanted, const Complex& value);

/// Stores one number of a real view.
void storeSample(Emitter& emitter, const Index& offset, const Condition& wanted, const Real& value);

/// Loads or stores every element of a task that has one lane.
void loadTask(Emitter& emitter, Task& task, const Condition& wanted);
void storeTask(Emitter& emitter, const Task& task);

}  // namespace clfft
