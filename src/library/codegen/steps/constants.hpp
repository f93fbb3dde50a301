// Constants that are fetched from the kernel's tables or from the filter.
#pragma once

#include "codegen/emitter.hpp"

namespace clfft {

/// An entry that is the same for every lane.
Complex lookUp(Emitter& emitter, const Table& table, const Index& entry);

/// An entry that may depend on the line, and so on the lane.
Complex lookUp(Emitter& emitter, const Table& table, const Task& task,
               const std::function<Index(const Line&)>& entry);

/// The same from a table that the kernel is given.
Complex lookUp(Emitter& emitter, StepTableRole table, const Task& task,
               const std::function<Index(const Line&)>& entry);

/// The coordinates with the permutation's table[n] in place of n.
Coordinates permuted(Emitter& emitter, const Permute& permute, Coordinates at);

/// What one of the task's elements is multiplied by.
Complex factorOf(Emitter& emitter, const Product& product, const Task& task,
                 const Element& element);

/// The twiddle of input r of a stage's butterfly, whose results start at bin k.
Complex stageTwiddle(Emitter& emitter, const Stage& stage, const Index& k, Count r);

/// The twiddle of each of the task's elements between the parts of a split.
std::vector<Complex> splitTwiddles(Emitter& emitter, const Twiddle& twiddle, const Task& task);

/// An entry of the table, which is read only if it is wanted.
Index lookUpPlace(Emitter& emitter, const Places& places, const Index& index,
                  const Condition& wanted);

/// An entry of the table. It has no meaning for a line that does not exist.
Index lookUpPower(Emitter& emitter, const Powers& powers, const Index& index);

}  // namespace clfft
