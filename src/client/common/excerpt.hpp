#pragma once

#include <algorithm>
#include <string>

namespace clfft::client {

/// Text that is fit to be quoted: short, on one line, and without control characters.
inline std::string excerpt(const std::string& text) {
  constexpr size_t kMostBytes = 80;
  size_t end = std::min(text.size(), kMostBytes);
  // A UTF-8 character is not cut in two: its later bytes are 10xxxxxx.
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;
  std::string start = text.substr(0, end);
  std::replace_if(
      start.begin(), start.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
  return end < text.size() ? start + "..." : start;
}

}  // namespace clfft::client
