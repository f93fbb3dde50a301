// Access across lines: one vector holds the same element of neighbouring lines.
#pragma once

#include "codegen/memory/elements.hpp"

namespace clfft {

/// The element at `at` of each lane's line, in one of the pass's views. In a run, each line has
/// `count` elements that lie end to end from there.
class ColumnAccess {
 public:
  ColumnAccess(Emitter& emitter, Side side, const Coordinates& at, Count count = 1);

  /// Whether all lanes have a line, and their elements leave no gap in memory. Only then may load()
  /// or store() run.
  [[nodiscard]] const Condition& isWhole() const { return isWhole_; }

  [[nodiscard]] std::vector<Complex> load() const;
  void store(std::span<const Complex> values) const;

 private:
  /// One part of the element, where all lanes fall in one segment of the map.
  struct Vector {
    Part part = Part::Whole;
    Location location;      ///< with the lowest of the lanes' offsets
    bool reversed = false;  ///< the last lane comes first in memory
    Count lines = 0;        ///< that are moved, from the first in memory on
  };

  /// A fold does not store the mirror images of residue 0, which has the first lane of a vector.
  [[nodiscard]] bool mayLackFirstImage() const;

  /// These two move the values as memory has them. `addresses` has one for each part.
  [[nodiscard]] std::vector<Complex> loadAt(const Vector& vector,
                                            std::span<const Address> addresses) const;
  void storeAt(const Vector& vector, std::span<const Address> addresses,
               std::vector<Complex> values) const;

  /// How many of an element's parts lie side by side.
  [[nodiscard]] Count partsTogether() const;

  /// Turns values between the order and the signs of memory and those of the tile.
  [[nodiscard]] Complex turned(const Vector& vector, Complex value) const;

  /// A Prefetch cannot find a tile through an irregular map, so there each vector fetches its
  /// counterpart in the next tile.
  void prefetchNext(const Vector& vector, std::span<const Address> addresses) const;

  [[nodiscard]] CacheUse use() const;

  Emitter* emitter_;
  Side side_;
  Count count_;
  Condition isWhole_;
  std::vector<Vector> vectors_;
};

/// addressesAt(), for whole vectors.
std::vector<Address> vectorsAt(Emitter& emitter, Side side, const Index& offset, Part part,
                               CacheUse use = CacheUse::Plain);

}  // namespace clfft
