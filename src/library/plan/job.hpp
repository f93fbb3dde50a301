// A node of a program as rules see it: between two arrays, with the pointwise nodes around it.
#pragma once

#include "model/program.hpp"
#include "plan/subproblem.hpp"

namespace clfft {

struct Job {
  Precision precision = Precision::Single;
  Array from;  ///< with the lengths that it holds at this point of the program
  Array to;
  std::vector<Step> before;
  std::vector<Step> after;
  Shape factor;  ///< of a Product among the steps; empty if there is none
  std::vector<Count> ordinals;
  Count scratchStart = 0;  ///< in scalars; scratch from here on is free for its own use

  [[nodiscard]] Endpoint endpoint(Side side) const {
    return side == Side::In ? Endpoint{from.view, before} : Endpoint{to.view, after};
  }

  /// An index as a loop, with its stride in each array.
  [[nodiscard]] Axis loop(std::size_t index) const;

  /// The same for an index that the node works along.
  [[nodiscard]] Dimension dimension(const Along& axis) const;

  /// Each index but those, unless it has one value.
  [[nodiscard]] std::vector<Axis> loopsBeside(std::span<const Along> axes) const;

  /// Along those axes, with their strides but without their maps and weights.
  [[nodiscard]] Subproblem along(std::span<const Along> axes, Kind kind = Kind::Complex) const;

  /// A program with the job's two arrays and its first steps, for a rule to add its nodes to.
  [[nodiscard]] Program opening() const;
};

/// An array in scratch with the indices' lengths, in the order of their strides on one side.
Array temporary(std::vector<Axis> indices, Side side, Pitch pitch = Pitch::Packed,
                Layout layout = Layout::Interleaved);

/// In scalars. It is 0 unless the array is in scratch.
Count scratchEndOf(const Array& array);

}  // namespace clfft
