// Arithmetic on the elements of several arrays, as a list of terms.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "model/text.hpp"
#include "model/view.hpp"

namespace clfft {

enum class Operator {
  Constant,
  Scalar,     ///< the run's scalar `id`
  Index,      ///< along axis `id`
  Frequency,  ///< of the bin whose index is the argument, among `number` bins
  Load,       ///< the element of array `id`. In a step, `number` elements further on.

  // Only in a step.
  Held,   ///< value `id` of those that the tile holds for the element
  Store,  ///< puts its argument into the element of operand `id`. Only a GPU schedule can run it.

  // Only in a Formula.
  Length,     ///< of axis `id`
  Transform,  ///< see FormulaNode
  Sum,        ///< along axis `id`
  Output,     ///< the argument, which array `id` stores

  Add,
  Subtract,
  Multiply,
  Divide,
  Negate,
  Compare,  ///< by `function`, such as "<"; it gives 1 or 0
  Where,
  RealPart,
  ImaginaryPart,
  Conjugate,
  Abs,
  Abs2,
  Angle,
  Cis,
  Builtin,  ///< OpenCL's `function` of real numbers
};

/// A place in a list of terms.
using TermId = std::size_t;

struct Term {
  Operator op = Operator::Constant;
  bool isComplex = false;
  std::vector<TermId> arguments;  ///< earlier terms
  std::size_t id = 0;
  Count number = 0;
  double re = 0;  ///< of a constant
  double im = 0;
  std::string function;

  [[nodiscard]] bool hasOperand() const { return op == Operator::Load || op == Operator::Store; }
  [[nodiscard]] bool isElementary() const {
    return op == Operator::Builtin || op == Operator::Cis || op == Operator::Angle;
  }

  /// About how many instructions it takes.
  [[nodiscard]] Count operations() const {
    constexpr Count kElementary = 20;
    return isElementary() ? kElementary : std::ssize(arguments);
  }
  bool operator==(const Term&) const = default;
};

/// An array that a step reads or writes beside its tile.
struct Operand {
  Buffer buffer = Buffer::Scratch;
  Count offset = 0;  ///< in scalars; a kernel argument
  Layout layout = Layout::Interleaved;
  Encoding encoding = Encoding::Native;
  std::vector<Count> strides;  ///< along each axis of the formula
  Count extent = 1;            ///< more than any offset that the step forms, in elements
  bool mayStartOdd = false;    ///< see View

  bool operator==(const Operand&) const = default;
};

/// A step: y = the results of some terms, for each element. An axis that is not transformed counts
/// along the formula's axis `Axis::counted`, in steps of its `ordinal`.
///
/// With several inputs or results it *mixes*: these lie along the tile's second axis.
struct Evaluate {
  static constexpr std::size_t kMixedAxis = 1;

  std::size_t number = 0;  ///< differs from those of the other such steps in its pass
  std::vector<Term> terms;
  std::vector<TermId> results;
  Count inputs = 1;
  std::vector<Operand> operands;
  std::vector<Count> firsts;  ///< added to each axis's index, except in addresses; kernel arguments
  std::optional<std::size_t> lineAxis;  ///< the formula's axis that is being transformed

  /// If set, the step sees what that side's view stores. Otherwise it stands between two
  /// transforms, and the next two members take the view's place.
  std::optional<Side> side;
  Segments kept;         ///< all other elements become zero
  bool inPairs = false;  ///< each element is two real samples

  /// It mixes between two plain Dfts. Where the radices allow, it shares a phase with the last
  /// stage of one and the first of the other, which saves two exchanges. See Stage::members.
  bool joinsDfts = false;

  [[nodiscard]] bool mixes() const { return inputs > 1 || results.size() > 1; }
  [[nodiscard]] bool stores() const {
    return std::any_of(terms.begin(), terms.end(),
                       [](const Term& term) { return term.op == Operator::Store; });
  }
  [[nodiscard]] std::string label() const {
    if (stores()) return "evaluate several outputs";
    return mixes() ? concat(joinsDfts ? "joined " : "", "evaluate ", inputs, " to ", results.size())
                   : "evaluate";
  }
  bool operator==(const Evaluate&) const = default;
};

}  // namespace clfft
