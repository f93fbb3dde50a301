// A CPU schedule's tile in local memory: for each element, a vector of real parts and then a
// vector of imaginary parts.
#pragma once

#include "codegen/emitter.hpp"
#include "model/tile_room.hpp"

namespace clfft {

/// A loop over one digit of one dimension of a tile. Equal loops step through the same memory.
struct DigitLoop {
  std::size_t dimension = 0;
  Count length = 1;
  Count stride = 0;  ///< in the tile
  Count weight = 1;  ///< in the coordinate of a phase's task

  [[nodiscard]] bool stepsLike(const DigitLoop& other) const {
    return dimension == other.dimension && length == other.length && stride == other.stride;
  }
};

/// Phases work in place, which keeps the tile in a smaller cache. A butterfly leaves its results
/// where its inputs were, so the tile remembers where each digit of each index has gone.
class LocalTile {
 public:
  /// Elements in their natural order.
  LocalTile(Emitter& emitter, Code array, const TileRoom::Layout& layout);

  /// The same memory after a phase that works in place.
  [[nodiscard]] LocalTile after(const Phase& phase) const;

  /// The same memory, for code that takes `run` neighbours along an axis at a time. Unless those
  /// share all digits but the lowest, their places come from a table: divisions would cost more.
  [[nodiscard]] LocalTile inRunsOf(std::size_t axis, Count run) const;

  /// The same memory, for code that takes elements along an axis in any order.
  [[nodiscard]] LocalTile inAnyOrder(std::size_t axis) const;

  /// Loops over the tasks of a phase that reads this tile, in the order of memory.
  [[nodiscard]] std::vector<DigitLoop> loopsOf(const Phase& phase) const;

  [[nodiscard]] Complex read(const Coordinates& at, const Condition& wanted = {}) const;
  void write(const Coordinates& at, const Complex& value, const Condition& wanted = {}) const;

  /// Part 0 is the real one and part 1 the imaginary.
  [[nodiscard]] Real readPart(const Coordinates& at, const Index& part,
                              const Condition& wanted = {}) const;
  void writePart(const Coordinates& at, const Index& part, const Real& value,
                 const Condition& wanted = {}) const;

  [[nodiscard]] Complex readLane(const Coordinates& at, const Index& lane) const;
  void writeLane(const Coordinates& at, const Index& lane, const Complex& value) const;

 private:
  struct Dimension {
    Digits natural;  ///< before any stage
    Digits digits;
    bool usesTable = false;
    bool hasImages = false;  ///< of a half spectrum's bins; they lie in their natural places
  };

  [[nodiscard]] Index placeAlong(const Dimension& dimension, const Index& coordinate,
                                 const Condition& wanted) const;
  [[nodiscard]] Index vectorIndex(const Coordinates& at, const Index& part,
                                  const Condition& wanted = {}) const;
  [[nodiscard]] Code scalarSlot(const Coordinates& at, Count part, const Index& lane) const;

  Emitter* emitter_;
  Code array_;
  Count start_;
  std::vector<Dimension> dimensions_;
};

/// The extents, and last the number of vectors of lines.
Extents localBox(const Extents& extents, const Emitter& emitter);

/// Emits nested loops over a box, with the dimensions varying in `order`, fastest first.
void forEachIn(Source& source, const Extents& box, std::span<const std::size_t> order,
               const std::function<void(const Coordinates&)>& body);

}  // namespace clfft
