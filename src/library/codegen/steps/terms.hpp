// The arithmetic of an expression's terms.
#pragma once

#include <span>

#include "codegen/values/numbers.hpp"
#include "model/expression.hpp"

namespace clfft {

/// For a constant, or a term with arguments. `earlier` has the values of the terms before it.
Complex valueOfTerm(const Term& term, std::span<const Complex> earlier, Source& source);

/// a where the flag is not 0, and b elsewhere. Each lane may have its own flag.
Real choose(const Real& flag, const Real& a, const Real& b, Source& source);

}  // namespace clfft
