// Builds text without streams, so that no locale can reach generated source.
#pragma once

#include <array>
#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace clfft {

inline void append(std::string& text, std::string_view piece) {
  text += piece;
}

void append(std::string& text, std::integral auto number) {
  text += std::to_string(number);
}

/// Strings and integers, run together.
template <class... Pieces>
std::string concat(const Pieces&... pieces) {
  std::string text;
  (append(text, pieces), ...);
  return text;
}

/// "1st" for index 0, so that nobody has to guess where the counting starts.
inline std::string nth(std::size_t index) {
  constexpr std::array kEndings{"th", "st", "nd", "rd"};
  const std::size_t number = index + 1;
  const bool isRegular = number % 10 > 3 || number / 10 % 10 == 1;
  return concat(number, kEndings.at(isRegular ? 0 : number % 10));
}

template <class Range>
std::string join(const Range& pieces, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& piece : pieces) {
    text += before;
    append(text, piece);
    before = separator;
  }
  return text;
}

/// The pieces between separators that are not empty.
inline std::vector<std::string_view> pieces(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> found;
  for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const auto end = text.find_first_of(separators, start);
    found.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return found;
}

}  // namespace clfft
