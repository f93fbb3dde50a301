// Transforms as short text, such as "r2c:64x32:d:10" or "rlconv:640x480:s:filter=9x9:origin=4x4".
#pragma once

#include "report/case_name.hpp"
#include "tools/transform.hpp"

namespace clfft::tools {

/// A packed, out-of-place transform from "kind:lengths:precision[:batch][:name=list]...". The batch
/// is 0 if the text gives none. Throws std::invalid_argument.
Transform parseCase(const std::string& text);

/// The same notation, with the batch.
std::string caseName(const Transform& transform);

/// Sets the axes' kinds and the layouts from the first field of a case.
void parseKind(const std::string& text, Transform& transform);
std::string kindName(const Transform& transform);

/// Numbers from text such as "64x32", and back.
std::vector<size_t> parseLengths(const std::string& text, const std::string& what = "a length",
                                 size_t least = 1);
using clfft::lengthsName;

/// Such as "int16".
Encoding parseIntegers(const std::string& text);

}  // namespace clfft::tools
