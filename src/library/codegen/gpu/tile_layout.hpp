// Where the elements of a tile lie in local memory between two phases.
#pragma once

#include <span>

#include "codegen/steps/geometry.hpp"

namespace clfft {

class TileLayout {
 public:
  /// Unused space that shifts elements to other banks.
  struct Padding {
    std::size_t axis = 0;
    Count span = kUnbounded;  ///< along `axis`; each such span is followed by `afterSpan`
    Count afterSpan = 0;
    Count afterRow = 0;  ///< follows each run of the fastest dimension
  };

  /// Shifts elements to other banks without any space. The tile is taken as rows of `banks`
  /// elements, and each row is permuted by a key:
  ///   address = row * banks + (column ^ key), where key = row / rowsPerKey % banks
  struct Swizzle {
    Count banks = 1;  ///< a power of two; 1 for no swizzle
    Count rowsPerKey = 1;
  };

  /// `order` lists the box's dimensions from the fastest.
  TileLayout(const Extents& box, std::span<const std::size_t> order, const Padding& padding);
  TileLayout(const Extents& box, std::span<const std::size_t> order, const Swizzle& swizzle);

  [[nodiscard]] Count address(const std::vector<Count>& at) const;
  [[nodiscard]] Index address(const Coordinates& at, Source& source) const;

  [[nodiscard]] Count size() const { return size_; }

 private:
  /// T is Index or Count.
  template <class T>
  [[nodiscard]] T unswizzled(const std::vector<T>& at) const;

  Padding padding_;
  Swizzle swizzle_;
  std::vector<Count> strides_;
  Count size_ = 1;
};

/// A phase as a GPU schedule deals its tasks to work-items: in `order`, fastest first.
struct Arrangement {
  const Phase* phase = nullptr;
  std::vector<std::size_t> order;
};

/// The layout within the schedule's budget that gives both phases the fewest bank conflicts.
TileLayout chooseLayout(const Arrangement& writer, const Arrangement& reader,
                        const GpuSchedule& schedule, Count elementBytes);

}  // namespace clfft
