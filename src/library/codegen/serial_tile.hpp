// A serial schedule's tile in local memory: for each element, a vector of real parts and then a
// vector of imaginary parts.
#pragma once

#include "codegen/emitter.hpp"
#include "codegen/tile_layout.hpp"

namespace clfft {

class SerialTile {
 public:
  SerialTile(Emitter& emitter, std::string array, const Extents& extents);

  /// The tile's extents, and last the number of vectors of lines.
  [[nodiscard]] const Extents& box() const { return box_; }

  [[nodiscard]] Complex read(const Coordinates& at, const Condition& wanted = {}) const;
  void write(const Coordinates& at, const Complex& value, const Condition& wanted = {}) const;

  /// Part 0 is the real one and part 1 the imaginary.
  [[nodiscard]] Real readPart(const Coordinates& at, Count part,
                              const Condition& wanted = {}) const;
  void writePart(const Coordinates& at, Count part, const Real& value,
                 const Condition& wanted = {}) const;

  [[nodiscard]] Complex readLane(const Coordinates& at, const Index& lane) const;
  void writeLane(const Coordinates& at, const Index& lane, const Complex& value) const;

 private:
  [[nodiscard]] Index vectorIndex(const Coordinates& at, Count part) const;
  [[nodiscard]] std::string scalarSlot(const Coordinates& at, Count part, const Index& lane) const;

  Emitter& emitter_;
  std::string array_;
  Extents box_;
  TileLayout layout_;
};

/// The dimensions of a serial tile from the fastest in local memory: lines, then each axis.
std::vector<std::size_t> serialOrder(std::size_t dimensions);

/// Emits nested loops over a box, with the dimensions varying in `order`, fastest first.
void forEachIn(Source& source, const Extents& box, std::span<const std::size_t> order,
               const std::function<void(const Coordinates&)>& body);

}  // namespace clfft
