// What a rule is asked to solve: a transform along some axes, from one array to another.
#pragma once

#include <utility>
#include <vector>

#include "model/pass.hpp"

namespace clfft {

/// Where a subproblem reads or writes. Its steps are the first of the pass that loads from here, or
/// the last of the pass that stores here, whichever pass that turns out to be.
struct Endpoint : View {
  std::vector<Step> steps;

  [[nodiscard]] const View& view() const { return *this; }

  /// The same memory as a place for intermediate results, to which the steps do not apply.
  [[nodiscard]] Endpoint withoutSteps() const { return {view()}; }

  [[nodiscard]] bool hasUserCode() const { return format.accessor || hasStep<Call>(steps); }

  /// Whether a map or a step treats elements by their places along the first `axes` axes.
  [[nodiscard]] bool goesByPlace(std::size_t axes) const;
};

/// A real-to-complex subproblem has its real axis first, and a complex-to-real one has it last.
struct Subproblem {
  Kind kind = Kind::Complex;
  std::vector<Axis> axes;  ///< transformed in this order; a real axis has its real length
  std::vector<Axis> loops;
  Endpoint source;
  Endpoint sink;
  Count scratchStart = 0;  ///< in scalars; scratch from here on is free for its own use

  /// Unless there are none, the result is transform(steps(transform(x))), as in a convolution. A
  /// real one has real endpoints on both sides, and the kind of its first half.
  std::vector<Step> between;

  bool isPacked = false;  ///< a complex-to-real one has N / 2 bins; see PackedEdges

  [[nodiscard]] bool returns() const { return !between.empty(); }
  [[nodiscard]] Count length() const { return axes.front().length; }
};

/// An array for intermediate results, in scratch or in the caller's buffers.
struct WorkArray {
  Endpoint endpoint;
  std::vector<Count> strides;  ///< one for each axis that it was laid out for
  Count scratchEnd = 0;        ///< in scalars
};

/// An array in scratch starts at a multiple of this many scalars.
inline constexpr Count kScratchAlignment = 32;

enum class Pitch {
  Packed,
  Aligned,  ///< long rows are padded to whole cache lines, which suits a length like N / 2 + 1
};

/// Lays out an array from `start`, with the axes in the order of their strides on one side.
WorkArray layOutScratch(std::span<const Axis> axes, Side side, Count start,
                        Pitch pitch = Pitch::Packed, Layout layout = Layout::Interleaved);

/// The endpoint's own memory as an array for intermediate results, with the axes' strides on its
/// side.
WorkArray reuse(const Endpoint& endpoint, std::span<const Axis> axes, Side side);

/// The memory of real samples as an array for their packed bins. Rows have a stride of 1, and the
/// other strides are even.
WorkArray samplesAsBins(const Endpoint& samples, std::span<const Axis> axes);

/// The axes followed by the loops.
std::vector<Axis> allAxes(const Subproblem& sub);

/// The same, with a real axis at the length of its spectrum.
std::vector<Axis> complexAxes(const Subproblem& sub);

/// The subproblem as far as an array that was laid out for allAxes(), and from there on.
std::pair<Subproblem, Subproblem> cutAt(const Subproblem& sub, const WorkArray& array);

/// Makes one of its axes count the positions that maps and steps go by.
void number(Subproblem& sub, std::size_t along);

/// Gives one of its axes its maps, and its weights, which go inside of the endpoints' own steps.
void adopt(Subproblem& sub, std::size_t along, const Dimension& axis);

}  // namespace clfft
