// Numbers as text, whatever the locale.
#pragma once

#include <array>
#include <charconv>
#include <string>

namespace clfft::tools {

inline std::string formatted(double value, std::chars_format format, int digits) {
  std::array<char, 400> text{};
  return {text.begin(), std::to_chars(text.begin(), text.end(), value, format, digits).ptr};
}

inline std::string fixed(double value, int decimals) {
  return formatted(value, std::chars_format::fixed, decimals);
}

inline std::string scientific(double value, int decimals) {
  return formatted(value, std::chars_format::scientific, decimals);
}

inline std::string significant(double value, int digits) {
  return formatted(value, std::chars_format::general, digits);
}

}  // namespace clfft::tools
