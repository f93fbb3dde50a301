// Access across lines: one vector holds the same element of neighbouring lines.
#pragma once

#include "codegen/memory/elements.hpp"

namespace clfft {

/// The element at `at` of each lane's line, in one of the pass's views.
class ColumnAccess {
 public:
  ColumnAccess(Emitter& emitter, Side side, const Coordinates& at);

  /// Whether all lanes have a line, and their elements are neighbours in memory. Only then may
  /// load() or store() run.
  [[nodiscard]] const Condition& isWhole() const { return isWhole_; }

  [[nodiscard]] Complex load() const;
  void store(const Complex& value) const;

 private:
  /// One part of the element, where all lanes fall in one segment of the map.
  struct Vector {
    Part part = Part::Whole;
    Location location;      ///< with the lowest of the lanes' offsets
    bool reversed = false;  ///< the last lane comes first in memory
  };

  /// Turns values between the order and the signs of memory and those of the tile.
  [[nodiscard]] Complex turned(const Vector& vector, Complex value) const;

  /// A Prefetch cannot follow an irregular map, so there each vector fetches its counterpart in the
  /// next tile.
  void prefetchNext(const Vector& vector, std::span<const Address> addresses) const;

  [[nodiscard]] CacheUse use() const;

  Emitter* emitter_;
  Side side_;
  Condition isWhole_;
  std::vector<Vector> vectors_;
};

/// addressesAt(), for whole vectors.
std::vector<Address> vectorsAt(Emitter& emitter, Side side, const Index& offset, Part part,
                               CacheUse use = CacheUse::Plain);

}  // namespace clfft
