#include "model/launch_plan.hpp"

#include <algorithm>
#include <cstdint>

namespace clfft {

Count LaunchPlan::ringBlocks() const {
  Count blocks = 0;
  for (const ScheduledPass& each : passes) blocks = std::max(blocks, each.pass.sink.ringBlocks);
  return blocks;
}

std::vector<Count> tilesInBlockOf(std::span<const ScheduledPass> passes) {
  std::vector<Count> tiles;
  for (const auto& [pass, schedule] : passes) {
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no loop has length 0
    tiles.push_back(tileCount(pass, tilingOf(schedule)) / pass.blockCount());
  }
  return tiles;
}

TileOrder::TileOrder(const LaunchPlan& launch)
    : TileOrder(tilesInBlockOf(launch.passes), launch.passes.front().pass.blockCount(),
                launch.pace) {
  if (launch.ringBlocks() > 0) ++countersInBlock_;
}

TileOrder::TileOrder(std::vector<Count> tilesInBlock, Count blocks, Pace pace)
    : tiles_(std::move(tilesInBlock)),
      blocks_(blocks),
      pace_(pace),
      countersInBlock_(std::ssize(tiles_) - 1) {
  for (const Count tiles : tiles_)
    firstSlots_.push_back(firstSlots_.back() + ceilDiv(tiles, pace.rounds));
}

Count TileOrder::groupCount() const {
  return (blocks_ * pace_.rounds + (std::ssize(tiles_) - 1) * pace_.lag) * groupsInRound();
}

Count TileOrder::counterBytes() const {
  return counter(0, blocks_) * Count{sizeof(std::uint32_t)};
}

Count groupCount(const LaunchPlan& launch) {
  const auto& [pass, schedule] = launch.passes.front();
  if (launch.groupsWait()) return TileOrder(launch).groupCount();
  if (!launch.isFused()) return groupCount(pass, schedule);
  const Count ring = launch.ringBlocks();
  return std::min(pass.blockCount(), ring > 0 ? ring : kMostCpuGroups);
}

std::vector<std::size_t> originalsOf(std::vector<LaunchPlan> launches) {
  std::vector<std::size_t> originals;
  for (LaunchPlan& launch : launches) {
    for (auto& [pass, schedule] : launch.passes) {
      pass.source.offset = pass.sink.offset = 0;
      pass.source.firstOrdinal = pass.sink.firstOrdinal = 0;
      pass.isLaterSlice = false;
      clearEvaluateOffsets(pass);
      for (Step& step : pass.steps) {
        auto* product = std::get_if<Product>(&step);
        if (product != nullptr && product->offset) product->offset = 0;
      }
    }
    originals.push_back(std::find(launches.begin(), launches.end(), launch) - launches.begin());
  }
  return originals;
}

}  // namespace clfft
