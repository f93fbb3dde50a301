// Whole jobs as formulas, at the sizes that matter on a large GPU.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/demands.hpp"

namespace clfft::test {

struct FormulaJob {
  std::string name;
  std::string text;
  std::map<std::string, Count> lengths;
};

std::vector<FormulaJob> formulaJobs();

/// In single precision, with packed arrays that lie apart.
Request requestFor(const FormulaJob& job);

}  // namespace clfft::test
