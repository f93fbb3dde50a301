// What the host passes to a kernel. Each argument adds to the time of a launch, so the passes share
// their buffers, and all numbers travel together in a few vectors.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <variant>

#include "model/pass_number.hpp"
#include "model/view.hpp"

namespace clfft {

/// One of the run's cl_mems.
struct BufferRole {
  Buffer buffer = Buffer::Input;
  Count plane = 0;  ///< 1 for the imaginary parts of planar data

  auto operator<=>(const BufferRole&) const = default;
};

/// The kernel's own cl_mem.
enum class TablesRole { Tables };

/// An integer.
enum class CountRole {
  SourceOffset,  ///< in scalars
  SinkOffset,    ///< in scalars
  FactorOffset,  ///< of a Product
  Lines,
  Tiles,          ///< with 0, a CPU kernel does nothing
  Blocks,         ///< of a fused launch, or turns
  SourceOrdinal,  ///< of the source's first element
  SinkOrdinal,
  PreDataOffset,  ///< in bytes
  PostDataOffset,
};

/// A number in the kernel's precision.
enum class RealRole {
  Orientation,  ///< 1 forward, -1 backward
  Scale,
};

/// The scalars of one side's ValueFunction, as one vector in the kernel's precision.
struct ScalarsRole {
  Side side = Side::In;

  auto operator<=>(const ScalarsRole&) const = default;
};

/// A cl_mem with the table of one of the pass's steps. See Multiply::tableOfStep.
struct StepTableRole {
  std::size_t step = 0;
  auto operator<=>(const StepTableRole&) const = default;
};

/// An integer for one of the pass's Evaluate steps.
struct EvaluateRole {
  enum class What { OperandOffset, FirstIndex };

  std::size_t step = 0;  ///< see Evaluate::number
  What what = What::OperandOffset;
  std::size_t index = 0;

  auto operator<=>(const EvaluateRole&) const = default;
};

/// One of a formula's scalars, in the kernel's precision.
struct FormulaScalarRole {
  std::size_t scalar = 0;

  auto operator<=>(const FormulaScalarRole&) const = default;
};

/// What has an argument of its own.
using Role = std::variant<BufferRole, TablesRole, StepTableRole, ScalarsRole>;

/// What takes 64 bits of a vector. A PassNumber is an integer: see argumentFor().
using NumberRole = std::variant<CountRole, PassNumber, EvaluateRole, RealRole, FormulaScalarRole>;

struct Number {
  NumberRole role;
  std::size_t pass = 0;  ///< among the kernel's passes

  bool operator<(const Number& other) const {
    return std::tie(role, pass) < std::tie(other.role, other.pass);
  }
};

/// The vectors follow the other arguments. The last is filled up with zeros.
using NumberVector = std::array<std::uint64_t, 8>;

inline std::size_t vectorsFor(std::size_t numbers) {
  return (numbers + NumberVector().size() - 1) / NumberVector().size();
}

template <class BitsOf>
NumberVector vectorOf(std::span<const Number> numbers, std::size_t vector, const BitsOf& bitsOf) {
  NumberVector all{};
  numbers = numbers.subspan(vector * all.size());
  for (std::size_t i = 0; i < all.size() && i < numbers.size(); ++i) all.at(i) = bitsOf(numbers[i]);
  return all;
}

}  // namespace clfft
