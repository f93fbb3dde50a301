#include "report/case_name.hpp"

#include <utility>

namespace clfft {

std::string lengthsName(const std::vector<size_t>& lengths) {
  std::string name;
  for (const size_t length : lengths)
    name.append(name.empty() ? "" : "x").append(std::to_string(length));
  return name;
}

std::string CaseName::kind() const {
  std::string name;
  for (const clfftAxisKind axis : kinds.empty() ? std::vector{CLFFT_AXIS_FOURIER} : kinds) {
    if (name.empty() && axis == CLFFT_AXIS_FOURIER) {
      name.append(realInput ? "r2" : "c2").append(realOutput ? "r" : "c");
      continue;
    }
    name.append(name.empty() ? "" : "x")
        .append(hasFilter(familyOf(axis)) && realInput ? "r" : "")
        .append(kindOf(axis).name);
  }
  return name;
}

std::string CaseName::text() const {
  std::string name = kind();
  name.append(":").append(lengthsName(lengths)).append({':', precision, ':'});
  name.append(std::to_string(batch));
  for (const auto& [field, list] :
       {std::pair(":in=", &inLengths), std::pair(":out=", &outLengths),
        std::pair(":filter=", &filterLengths), std::pair(":origin=", &filterOrigins),
        std::pair(":instart=", &inStarts), std::pair(":outstart=", &outStarts),
        std::pair(":inweights=", &inWeighted), std::pair(":outweights=", &outWeighted)}) {
    if (!list->empty()) name.append(field).append(lengthsName(*list));
  }
  if (form != CLFFT_RESULT_PLAIN) name.append(":form=").append(kFormNames.at(form));
  if (wholeSpectrum) name.append(":spectrum=whole");
  if (rowOf(input).isInteger) name.append(":integers=").append(rowOf(input).name);
  if (isQuick) name.append(":effort=quick");
  return name;
}

}  // namespace clfft
