// A formula's text -> its graph. doc/formulas.md has the language.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/formula.hpp"

namespace clfft {

struct ParsedFormula {
  Formula formula;  ///< without its lengths and extents
  std::vector<std::string> axisNames;
  std::vector<std::string> arrayNames;
  std::vector<std::string> scalarNames;
  std::vector<std::string> origins;  ///< for each node, how a message about it starts
};

/// Throws an Error that names the line and what it defines.
ParsedFormula parseFormula(std::string_view text, Precision precision);

}  // namespace clfft
