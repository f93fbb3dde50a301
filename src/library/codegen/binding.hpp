// What the host passes to a kernel. The type of a role is the type of its argument.
#pragma once

#include <cstddef>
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

/// A cl_ulong.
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

/// A cl_ulong for one of the pass's Evaluate steps.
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

/// A PassNumber is a cl_ulong: see argumentFor().
using Role = std::variant<BufferRole, TablesRole, StepTableRole, CountRole, PassNumber, RealRole,
                          ScalarsRole, EvaluateRole, FormulaScalarRole>;

/// One argument of a kernel.
struct Binding {
  Role role;
  std::size_t pass = 0;  ///< among the kernel's passes

  bool operator<(const Binding& other) const {
    return std::tie(role, pass) < std::tie(other.role, other.pass);
  }
};

}  // namespace clfft
