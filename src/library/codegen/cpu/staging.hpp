// Copies between a view and a CPU tile, with whole vectors wherever the view's strides allow.
#pragma once

#include "codegen/cpu/local_tile.hpp"
#include "codegen/cpu/prefetch.hpp"
#include "codegen/memory/elements.hpp"
#include "model/strips.hpp"

namespace clfft {

/// Emits the copy from the source into a tile (Side::In) or from a tile into the sink (Side::Out).
/// The prefetches are spread over it, and must be none unless mayPrefetchInStaging().
void emitStaging(Emitter& emitter, const CpuSchedule& schedule, Side side, const LocalTile& tile,
                 std::span<const Prefetch> prefetches);

/// Whether the loops of the copy have known lengths, and no calls of the user's.
inline bool mayPrefetchInStaging(const Access& access) {
  return !access.throughAccessor && access.pattern != Pattern::Bounded;
}

/// What the ways of staging share.
class Staging {
 public:
  Staging(Emitter& emitter, const CpuSchedule& schedule, Side side, const LocalTile& tile,
          std::span<const Prefetch> prefetches);

  /// For any lines, and fast if they are neighbours in memory, or make up runs.
  void copyColumns(const Strip& run);

 protected:
  /// The box without the strip's axes.
  [[nodiscard]] Extents beside(const Strip& strip) const;

  /// Element `number` of the strip that starts at `at`, and which sample of a pair it is.
  [[nodiscard]] std::pair<Coordinates, Index> within(const Strip& strip, Coordinates at,
                                                     const Index& number) const;

  /// Loops whose turns share the prefetches equally. The innermost calls prefetch().
  void loop(Count count, const std::function<void(const Index&)>& body);
  void loopOver(const Extents& box, const std::function<void(const Coordinates&)>& body);
  void prefetch() const;

  /// Makes prefetch() do nothing until the enclosing loop's next turn. It is for code that follows
  /// an inner loop, which has already fetched all of this turn's share.
  void dropPrefetches() { prefetches_.clear(); }

  /// addressesAt(), for vectors.
  std::vector<Address> vectorsAt(const Index& offset, Part part, bool streamed);

  /// Works for any view. Lanes without a line are filled with zeros.
  void copyByLane(const Coordinates& at);

  /// The same for all of the strip that starts there.
  void copyByLane(const Coordinates& at, const Strip& strip);

  /// For a callback, where every lane has a line. The compiler then sees all calls together, shares
  /// what they have in common, and keeps their values in vector registers. A load takes all lanes.
  void callForLanes(const Coordinates& at, Count first, Count end);
  void copyThroughAccessor();

  Emitter& emitter_;
  Source& source_;
  Side side_;
  const View& view_;
  const Access& access_;
  LocalTile tile_;
  Extents box_;
  Count lanes_;
  bool mayStream_;

 private:
  void withShare(const Index& number, Count count, const std::function<void()>& body);

  std::vector<Prefetch> prefetches_;
};

void copyRows(const Staging& staging, const Strip& row);

}  // namespace clfft
