// What the planner is asked to run: nodes, one after another, over numbered arrays.
//
// All arrays of a program have the same indices. A node works along some of them, and is repeated
// over the others. A node that stores nothing hands its values to the next one in registers:
//
//   input -> Transform -> spectra -> Pointwise(times the filter) -> Transform -> output
//
// has three arrays and the filter, and the product is part of the second transform's first pass.
#pragma once

#include <variant>

#include "model/array.hpp"
#include "model/fixed_kernel.hpp"
#include "model/formula.hpp"
#include "model/step.hpp"

namespace clfft {

/// A place in Program::arrays.
using ArrayId = std::size_t;

/// What a node does along one index. The strides are not these, but those of its arrays.
struct Along : Dimension {
  std::size_t index = 0;

  bool operator==(const Along&) const = default;
};

/// Forward Fourier transforms, and cosine and sine transforms.
struct Transform {
  Kind kind = Kind::Complex;

  /// With a work array they are transformed in this order, and a complex-to-real transform has its
  /// real axis last. Without one the planner chooses both, and the real axis is the first.
  std::vector<Along> axes;
  std::optional<ArrayId> work;  ///< where the data waits between passes

  bool keepsReals = false;      ///< it takes real numbers to real numbers
  bool conjugatesBins = false;  ///< see Problem
  bool addsImages = false;      ///< to the half spectrum, so that it gives all bins

  bool operator==(const Transform&) const = default;
};

/// With the run's filter. The planner chooses a FilterSpectrum, and the nodes that use it.
struct Convolution {
  std::vector<Along> axes;
  bool correlates = false;
  std::vector<std::size_t> filterIndices;  ///< the others along which the filter varies

  bool operator==(const Convolution&) const = default;
};

/// Steps that give each element a new value.
struct Pointwise {
  std::vector<Step> steps;
  std::optional<ArrayId> factor;  ///< of a Product among the steps; no node may write it

  bool operator==(const Pointwise&) const = default;
};

/// Moves each element, through the maps and weights of its axes.
struct Copy {
  std::vector<Along> axes;
  bool unfolds = false;  ///< the source is a half spectrum over these axes, halved along the first

  bool operator==(const Copy&) const = default;
};

/// Gives whole lines to a fixed kernel. The maps of its axes say only how much is stored.
struct Fixed {
  std::vector<Along> axes;
  FixedKernel kernel;

  bool operator==(const Fixed&) const = default;
};

/// A Formula brings its own arrays and axes, and is alone in its program.
using Action = std::variant<Transform, Convolution, Pointwise, Copy, Fixed, Formula>;

struct Node {
  Action action;
  std::optional<ArrayId> from;  ///< or else it takes the values of the node before
  std::optional<ArrayId> to;    ///< or else the next node takes its values

  bool operator==(const Node&) const = default;
};

struct Program {
  static constexpr ArrayId kInput = 0;
  static constexpr ArrayId kOutput = 1;

  Precision precision = Precision::Single;
  std::vector<Array> arrays;
  std::vector<Node> nodes;
  std::vector<Count> ordinals;  ///< the weight of each index, if a node has a Call

  [[nodiscard]] const Array& array(Side side) const {
    return arrays.at(side == Side::In ? kInput : kOutput);
  }
  [[nodiscard]] std::size_t indexCount() const { return array(Side::In).shape.size(); }

  ArrayId add(Array array);

  /// Adds a node that takes the results of the last one. The first takes the input.
  void append(Action action, std::optional<ArrayId> to = std::nullopt);

  bool operator==(const Program&) const = default;
};

Program programOf(Formula formula, Precision precision);

/// What an action works along. A pointwise one has none.
std::span<const Along> axesOf(const Action& action);

/// The indices that no node works along.
std::vector<std::size_t> batchIndices(const Program& program);

/// How many values those indices take together.
Count itemCount(const Program& program);

/// Of the accessors and the value functions.
std::vector<const UserCode*> userCodeOf(const Program& program);

}  // namespace clfft
