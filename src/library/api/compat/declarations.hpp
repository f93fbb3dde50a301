// The names that a callback's OpenCL C declares and uses, found without a compiler.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace clfft {

/// It does not expand macros or follow #include, so it can miss what those declare.
struct Declarations {
  explicit Declarations(std::string_view source);

  std::set<std::string> declared;  ///< at file scope: functions, types, constants and macros
  std::set<std::string> fixed;     ///< those that are no macros, and are not under an #if
  std::set<std::string> mentioned;
  std::set<std::string> functions;   ///< those with a body
  std::set<std::string> prototypes;  ///< those that are declared without one
  bool mayHideNames = false;         ///< it has a directive other than #line and #pragma
};

}  // namespace clfft
