#pragma once

#include <string>
#include <vector>

namespace clfft::client {

/// The lengths of each transform in a list such as "100,64x64,16..32,100..200:10,2^4..2^20".
std::vector<std::vector<size_t>> parseSweep(const std::string& text);

}  // namespace clfft::client
