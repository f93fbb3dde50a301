// Strict reading of what users type.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clfft::tools {

/// Decimal digits only, with blanks around them allowed. Throws std::invalid_argument, naming
/// `what`.
size_t parseCount(std::string_view text, std::string_view what, size_t least = 0);

/// Empty pieces are kept.
std::vector<std::string> split(std::string_view text, std::string_view separator);

}  // namespace clfft::tools
