// A user's formula: a graph of arithmetic, transforms and sums, over arrays with numbered axes.
#pragma once

#include <optional>
#include <vector>

#include "model/array.hpp"
#include "model/expression.hpp"

namespace clfft {

/// A place in Formula::lengths. A size is an axis that nothing varies along.
using AxisId = std::size_t;

/// Replaces one axis by another.
struct AxisTransform {
  AxisId from = 0;
  AxisId to = 0;
  Kind kind = Kind::Complex;
  bool isInverse = false;
  std::optional<AxisId> size;  ///< if set, the transform has sizeFactor * size points
  Count sizeFactor = 1;

  /// A cosine or sine transform has real values on both sides, and the kind Complex.
  Basis basis = Basis::Fourier;
  int type = 0;  ///< from 1 to 4. That of an inverse is the type that it undoes.

  [[nodiscard]] bool isCosine() const { return basis != Basis::Fourier; }
  [[nodiscard]] bool isReal(Side side) const {
    return isCosine() || kind == (side == Side::In ? Kind::RealToComplex : Kind::ComplexToReal);
  }
  [[nodiscard]] AxisId axis(Side side) const { return side == Side::In ? from : to; }
  [[nodiscard]] Side sideOfSamples() const { return isInverse ? Side::Out : Side::In; }
  [[nodiscard]] AxisId samples() const { return isInverse ? to : from; }
  [[nodiscard]] AxisId bins() const { return isInverse ? from : to; }

  bool operator==(const AxisTransform&) const = default;
};

struct FormulaNode {
  Term term;
  std::vector<AxisId> axes;  ///< that it varies along, in rising order
  AxisTransform transform;   ///< if its operator is Transform

  bool operator==(const FormulaNode&) const = default;
};

/// One axis's part of a subscript: its index, times a factor, times a size.
struct Share {
  AxisId axis = 0;
  Count factor = 1;
  std::optional<AxisId> size;

  bool operator==(const Share&) const = default;
};

/// One dimension of an array in memory.
struct Subscript {
  std::vector<Share> shares;
  Extent extent;

  [[nodiscard]] bool isPlain() const {
    return shares.size() == 1 && shares.front().factor == 1 && !shares.front().size;
  }
  bool operator==(const Subscript&) const = default;
};

struct FormulaArray {
  bool isOutput = false;
  Layout layout = Layout::Interleaved;
  Encoding encoding = Encoding::Native;
  std::vector<Subscript> subscripts;
  /// Its own, unless it is an input that lies exactly where an output does.
  Buffer buffer = Buffer::Arrays;

  [[nodiscard]] bool isPlain() const;
  [[nodiscard]] Array inMemory() const;

  bool operator==(const FormulaArray&) const = default;
};

/// The two axes of an output's subscript, if they put several elements in one place.
struct Frames {
  AxisId frame = 0;
  AxisId within = 0;
  Count depth = 2;  ///< frames that are this far apart have no place in common
  Count hop = 0;    ///< from frame to frame, in steps along `within`; 0 if that is no whole number
};

struct Formula {
  std::vector<Count> lengths;
  std::vector<FormulaNode> nodes;  ///< each after its arguments
  std::vector<FormulaArray> arrays;

  /// How far a step along the share's axis moves in its subscript.
  [[nodiscard]] Count stepOf(const Share& share) const;

  /// The highest value of the subscript, plus one.
  [[nodiscard]] Count reachOf(const Subscript& subscript) const;

  /// The stride along each axis.
  [[nodiscard]] std::vector<Count> stridesOf(const FormulaArray& array) const;

  [[nodiscard]] std::vector<Frames> framesOf(const FormulaArray& output) const;

  /// While some lengths are still 0, it is 0 unless the others decide it.
  [[nodiscard]] Count lengthOf(const AxisTransform& transform) const;

  /// Which elements of the transform one of its two axes holds. Empty if it holds all.
  [[nodiscard]] Segments storedPart(const AxisTransform& transform, Side side) const;

  /// The most elements that any node has. Saturates at kUnbounded.
  [[nodiscard]] Count points() const;

  bool operator==(const Formula&) const = default;
};

}  // namespace clfft
