// How a GPU's work-items hand their tile from one phase to the next, through local memory.
#pragma once

#include "codegen/emitter.hpp"
#include "codegen/gpu/tile_layout.hpp"

namespace clfft {

/// Exchange i comes after phase i.
class Exchanges {
 public:
  /// Chooses the layouts and declares the array. There is one arrangement for each phase.
  Exchanges(Emitter& emitter, const GpuSchedule& schedule,
            std::span<const Arrangement> arrangements);

  /// Gives the elements of the next phase's tasks their values.
  void run(std::size_t i, const std::vector<Task>& from, std::vector<Task>& to);

  /// Only writes the tile, so that loadScalar() can read it. The exchange must not be split.
  void publish(std::size_t i, const std::vector<Task>& from);

  /// Where a part of an element lies in exchange i: 0 is the real part.
  [[nodiscard]] Index scalarAt(std::size_t i, const Coordinates& at, const Index& part) const;

  [[nodiscard]] Real loadScalar(const Index& index, const Condition& wanted = {}) const;

 private:
  struct Exchange {
    TileLayout layout;
    std::vector<Part> parts;  ///< that local memory holds, one after another
    const Permute* scatter = nullptr;
    const Permute* gather = nullptr;
  };

  /// The place of a real number that a Permute moves in pairs, and whether `held` has it.
  struct Half {
    Index index;
    Condition isHeld;
  };

  [[nodiscard]] Half halfAt(std::size_t i, const Coordinates& at, Part held) const;
  [[nodiscard]] Code arrayOf(Part held) const;
  void barrier();
  void write(std::size_t i, const std::vector<Task>& tasks, Part held);
  void read(std::size_t i, Element& element, Part held);

  Emitter& emitter_;
  Source& source_;
  bool split_;
  std::vector<Exchange> exchanges_;
  Code array_;
  bool inUse_ = false;
};

}  // namespace clfft
