// What one kernel does: a pass, or several neighbouring passes that are fused.
//
// Fused passes cut their data into the same blocks. A tile depends only on the tiles of its block
// in the pass before, so it can start long before that pass ends, while the block is in the cache.
//
// On a CPU, a group takes whole blocks through all of the passes. On a GPU, each group takes one
// tile. Groups come in rounds, and a round has a few tiles of each pass. With two rounds to a block
// and a lag of 3, passes A and B take blocks 0 to 2 in this order:
//
//   round   0   1   2   3   4   5   6   7   8
//   A       0   0   1   1   2   2
//   B                   0   0   1   1   2   2
#pragma once

#include "model/schedule.hpp"

namespace clfft {

/// With this much slack, groups hardly ever wait.
inline constexpr Count kAmpleSlack = 160;

struct Pace {
  Count rounds = 1;  ///< that a pass takes for one block

  /// The rounds by which a pass follows the one before. With at least rounds - 1, a group waits
  /// only for groups with lower numbers.
  Count lag = 0;

  /// The groups in the rounds beyond that, in percent of those that the device holds at once. With
  /// too few, groups wait; with too many, data leaves the cache.
  Count slack = 0;

  bool operator==(const Pace&) const = default;
};

/// Fused passes have the same number of threads, or of lanes. Only a GPU has a pace.
struct LaunchPlan {
  std::vector<ScheduledPass> passes;
  Pace pace;
  std::optional<Count> registerLimit;  ///< for each work-item, to be asked of the compiler
  bool embedsTables = false;           ///< in its source, unless they are long
  bool tuned = false;                  ///< the schedules are from a tuning file

  [[nodiscard]] bool isFused() const { return passes.size() > 1; }

  /// The places in its ring, or 0 if it has none. On a GPU, a block's first pass waits for the last
  /// pass of the block whose place it takes. On a CPU, one group takes all the blocks of a place.
  [[nodiscard]] Count ringBlocks() const;
  [[nodiscard]] bool groupsWait() const {
    return isFused() && std::holds_alternative<GpuSchedule>(passes.front().schedule);
  }

  /// Whether the first pass's loads and the last one's stores yield the cache to the blocks that
  /// follow. A lone block's result is better left there, for the next kernel.
  [[nodiscard]] bool streams() const { return groupsWait() && passes.front().pass.blockLoops > 0; }
  bool operator==(const LaunchPlan&) const = default;
};

std::vector<Count> tilesInBlockOf(std::span<const ScheduledPass> passes);

/// Which tile each group of a fused launch takes, and the counters by which groups wait. A Number
/// is a Count, or the generator's Index.
class TileOrder {
 public:
  /// Each counter has a sector of memory to itself.
  static constexpr Count kCounterWords = 8;

  explicit TileOrder(const LaunchPlan& launch);
  TileOrder(std::vector<Count> tilesInBlock, Count blocks, Pace pace);

  [[nodiscard]] std::size_t passCount() const { return tiles_.size(); }
  [[nodiscard]] Count tilesInBlock(std::size_t pass) const { return tiles_[pass]; }
  [[nodiscard]] Count groupsInRound() const { return firstSlots_.back(); }

  /// The slots of a round that belong to a pass are those from its first to the next pass's.
  [[nodiscard]] Count firstSlot(std::size_t pass) const { return firstSlots_[pass]; }

  /// With the idle groups of the first and the last rounds.
  [[nodiscard]] Count groupCount() const;

  [[nodiscard]] Count counterBytes() const;

  /// How many rounds the pass has done before this one. Negative if it has not begun.
  template <class Number>
  [[nodiscard]] Number progress(std::size_t pass, const Number& round) const {
    return round - static_cast<Count>(pass) * pace_.lag;
  }

  /// The group is idle if that is past the last block.
  template <class Number>
  [[nodiscard]] Number block(const Number& progress) const {
    return progress / pace_.rounds;
  }

  /// Within the block. The group is idle if that is past the last tile. `slot` counts from the
  /// pass's first.
  template <class Number>
  [[nodiscard]] Number tile(std::size_t pass, const Number& progress, const Number& slot) const {
    return progress % pace_.rounds * (firstSlot(pass + 1) - firstSlot(pass)) + slot;
  }

  /// The word that counts the block's finished tiles of `pass`, and then the tiles of the next pass
  /// that have seen them finish. The last of those leaves it at 0 for the next launch. In a ring,
  /// the next after the last pass is the first pass of a later block.
  template <class Number>
  [[nodiscard]] Number counter(std::size_t pass, const Number& block) const {
    return (block * countersInBlock_ + static_cast<Count>(pass)) * kCounterWords;
  }

 private:
  std::vector<Count> tiles_;
  std::vector<Count> firstSlots_{0};
  Count blocks_;
  Pace pace_;
  Count countersInBlock_;
};

/// The groups that the kernel is launched with.
Count groupCount(const LaunchPlan& launch);

/// For each launch, the first one that has the same kernel. Slices differ only in their offsets.
std::vector<std::size_t> originalsOf(std::vector<LaunchPlan> launches);

}  // namespace clfft
