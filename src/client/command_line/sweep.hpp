#pragma once

#include <string>
#include <vector>

namespace clfft::client {

/// The lengths of each transform in a list such as "100,64x64,16..32,100..200:10,2^4..2^20". A
/// range of several axes runs from corner to corner, as "8x8..32x32:8" does, or through every
/// combination of its axes' own ranges, as "8..32:8x2^3..2^5" does.
std::vector<std::vector<size_t>> parseSweep(const std::string& text);

}  // namespace clfft::client
