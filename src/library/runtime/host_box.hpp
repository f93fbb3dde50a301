// Elements in the host's memory, as the bytes that they are once packed.
#pragma once

#include <cstddef>

#include "model/array.hpp"

namespace clfft {

/// The packed order is that of packed() in plan/trips.hpp.
class HostBox {
 public:
  /// `origin` is where the element with all indices 0 lies.
  HostBox(std::byte* origin, const Array& array, Precision precision);

  [[nodiscard]] Count bytes() const { return bytes_; }

  /// These copy the packed bytes from `first` on. It and their number are whole elements.
  void gather(Count first, std::span<std::byte> packed) const;
  void scatter(Count first, std::span<const std::byte> packed) const;

 private:
  /// Calls copy(place, offset among the `count`, bytes) for each run of neighbouring bytes.
  template <class Copy>
  void forEachRun(Count first, Count count, const Copy& copy) const;

  std::byte* origin_;
  Count runBytes_;
  Shape runs_;  ///< the fastest first, with strides in bytes
  Count bytes_;
};

}  // namespace clfft
