#pragma once

#include "support/formula_check.hpp"

namespace clfft::test {

struct RandomFormula {
  FormulaCase formula;
  Circumstances circumstances;
};

/// No value has many more than `mostPoints` elements.
RandomFormula randomFormula(unsigned seed, size_t mostPoints, bool hasDouble);

/// Its text, lengths and circumstances.
std::string describe(const RandomFormula& drawn);

}  // namespace clfft::test
