#include "model/demands.hpp"

namespace clfft {

// It leaves out the flags, of which there are few combinations, and anything that would allocate.
std::size_t RequestHash::operator()(const Request& request) const noexcept {
  std::size_t hash = 0;
  const auto mix = [&](auto... numbers) {
    ((hash = hash * 1000003 + static_cast<std::size_t>(numbers)), ...);
  };
  for (const Array& array : request.program.arrays) {
    for (const auto& [length, stride] : array.shape) mix(length, stride);
  }
  return hash;
}

}  // namespace clfft
