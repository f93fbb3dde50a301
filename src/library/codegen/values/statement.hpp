#pragma once

#include <optional>
#include <span>

#include "codegen/values/code.hpp"

namespace clfft {

struct Statement {
  Code code;
  Code guard;
  std::size_t depth = 0;
  std::optional<ValueId> defines;
  bool isLoad = false;
  bool isBarrier = false;  ///< it opens or closes a scope, or declares an array
  bool inButterfly = false;
};

/// Reorders one task's statements so that fewer values are alive at once. Those of its butterflies
/// keep their order. Each earlier definition waits until they need it, and each later statement
/// runs as soon as it can:
///
///   load a, load b, load c, [s = a + b, t = s + c, u = s - c], store t, store u
///   load a, load b, [s = a + b], load c, [t = s + c], store t, [u = s - c], store u
///
/// Nothing crosses a scope. The later effects must not depend on each other.
void interleave(std::span<Statement> statements);

}  // namespace clfft
