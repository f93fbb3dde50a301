// Which elements of the tile a task takes and leaves. Given constants, these functions
// give constants, which is how memory layouts are tried out without emitting anything.
#pragma once

#include <span>
#include <vector>

#include "codegen/values/index.hpp"
#include "codegen/values/numbers.hpp"
#include "model/phase.hpp"

namespace clfft {

/// An index along each axis of the tile, and last the line within the group. In a CPU schedule
/// the last counts whole vectors of lines.
using Coordinates = std::vector<Index>;

/// An element of the tile, in a work-item's registers.
struct Element {
  Coordinates at;
  Condition used;  ///< an unused input is zero, and an unused output is dropped
  Complex value;
};

/// The same coordinates, but with this index along one axis.
Coordinates along(Coordinates at, std::size_t axis, const Index& index);

/// Counts through a box with the dimensions varying in `order`, fastest first.
Coordinates unflatten(const Index& number, const Extents& box, std::span<const std::size_t> order);

/// unflatten(number + step), given the coordinates of `number`. It carries instead of dividing, so
/// that where a box lies packed in memory, the carries cancel and an address is a base plus `step`.
/// The price is that the coordinates' ranges are no longer known.
Coordinates advanced(Coordinates at, Count step, const Extents& box,
                     std::span<const std::size_t> order, Source& source);

/// The tile's extents with the number of lines appended.
Extents withLines(Extents extents, Count lines);

/// Whether element j of a butterfly lies beyond the half of the long spectrum that is kept. Then
/// the conjugate of its mirror image stands for it.
bool isMirrored(const Stage& stage, Count j);

/// The coordinates of a task's butterflies. Usually there is one.
std::vector<Coordinates> butterfliesOf(const Stage& stage, const Coordinates& task);

enum class Wanted { All, FirstAndLast };

/// The elements that the task with these coordinates takes from the previous phase, without values.
std::vector<Element> inputsOf(const Phase& phase, const Coordinates& task,
                              Wanted wanted = Wanted::All);

/// Where an operation that rearranges leaves that task's results. Null leaves an element in place.
std::vector<Element> outputsOf(const Operation* operation, const Coordinates& task,
                               Wanted wanted = Wanted::All);

}  // namespace clfft
