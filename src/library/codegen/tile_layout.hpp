// Where the elements of a tile lie in local memory between two phases.
#pragma once

#include <span>

#include "codegen/geometry.hpp"

namespace clfft {

class TileLayout {
 public:
  /// Unused space that shifts elements to other banks.
  struct Padding {
    std::size_t axis = 0;
    Count block = kUnbounded;  ///< along `axis`; each such block is followed by `afterBlock`
    Count afterBlock = 0;
    Count afterRow = 0;  ///< follows each run of the fastest dimension
  };

  /// `order` lists the box's dimensions from the fastest.
  TileLayout(const Extents& box, std::span<const std::size_t> order, const Padding& padding);

  /// T is Index or Count.
  template <class T>
  [[nodiscard]] T address(const std::vector<T>& at) const {
    T sum =
        padding_.afterBlock == 0 ? T(0) : at[padding_.axis] / padding_.block * padding_.afterBlock;
    for (std::size_t i = 0; i < strides_.size(); ++i) sum = sum + at[i] * strides_[i];
    return sum;
  }

  [[nodiscard]] Count size() const { return size_; }

 private:
  Padding padding_;
  std::vector<Count> strides_;
  Count size_ = 1;
};

/// A phase as a threaded schedule deals its units to work-items: in `order`, fastest first.
struct Arrangement {
  const Phase* phase = nullptr;
  std::vector<std::size_t> order;
};

/// The layout within the schedule's budget that gives both phases the fewest bank conflicts.
TileLayout chooseLayout(const Arrangement& writer, const Arrangement& reader,
                        const Schedule& schedule, Count elementBytes);

}  // namespace clfft
