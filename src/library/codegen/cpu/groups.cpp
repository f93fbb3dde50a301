#include "codegen/cpu/groups.hpp"

#include "codegen/cpu/body.hpp"
#include "codegen/memory/callbacks.hpp"
#include "codegen/memory/elements.hpp"

namespace clfft {
namespace {

using Body = std::function<void(const Index&)>;

/// A loop over this group's share of [0, count).
void forShare(Source& source, const std::string& counter, const Value& count, const Body& body) {
  const auto bound = [&](std::string_view group) {
    return splice(source.define(
        "clfft_index", splice("(clfft_index)(", count, " * ", group, " / get_num_groups(0))")));
  };
  const Code first = bound("get_group_id(0)");
  const Code end = bound("(get_group_id(0) + 1)");
  source.scope(splice("for (clfft_index ", counter, " = ", first, "; ", counter, " < ", end, "; ++",
                      counter, ")"),
               [&] { body(Index::variable(source, {counter})); });
}

/// The index after this one, unless this is the last of `count`.
Index nextAfter(Source& source, const Index& index, const Value& count) {
  return Index::computed(source,
                         splice("min(", (index + 1).code(), ", (clfft_index)", count, " - 1)"));
}

/// A loop over this group's blocks. The body also gets the one that will follow.
void forBlocks(Source& source, const Value& blocks, Count ring,
               const std::function<void(const Index& block, const Index& next)>& body) {
  if (ring == 0) {
    return forShare(source, "block", blocks,
                    [&](const Index& block) { body(block, nextAfter(source, block, blocks)); });
  }
  // Group g takes the blocks g, g + ring, g + 2 ring and so on, from the highest down. A ring in
  // the output borrows block g's memory for them all, so block g must come last.
  const Code own = splice("(clfft_index)get_group_id(0)");
  const Code last = splice("((clfft_index)", blocks, " + ", ring - 1, " - ", own, ") / ", ring,
                           " * ", ring, " - ", ring, " + ", own);
  source.scope(
      splice("for (clfft_index block = ", last, "; block >= ", own, "; block -= ", ring, ")"), [&] {
        body(Index::variable(source, {"block"}),
             Index::computed(source, splice("max(block - ", ring, ", ", own, ")")));
      });
}

/// The next tile's source is prefetched, and its sink if that is read before it is written.
void emitLonePass(Emitter& emitter, const CpuSchedule& schedule) {
  const Value tiles = emitter.use(CountRole::Tiles);
  forShare(emitter.source(), "tile", tiles, [&](const Index& tile) {
    if (emitter.pass().takesTurns)
      return emitter.forEachTurn(tile, [&] { emitCpuTile(emitter, schedule, {}); });
    std::vector<Prefetch> prefetches;
    emitter.setTile(nextAfter(emitter.source(), tile, tiles));
    for (const Side side : {Side::In, Side::Out}) {
      if (schedule.use(side) == CacheUse::Prefetched)
        prefetches.emplace_back(emitter, side, Prefetch::Extent::Tile);
    }
    emitter.setTile(tile);
    emitCpuTile(emitter, schedule, prefetches);
  });
}

/// All passes share the prefetching of the next block, so memory is never idle, and is read in
/// order.
void emitChain(std::span<Emitter> emitters, std::span<const CpuSchedule> schedules,
               std::span<const Count> tilesInBlock, Count ring) {
  Source& source = emitters.front().source();
  const Value blocks = emitters.front().use(CountRole::Blocks);
  forBlocks(source, blocks, ring, [&](const Index& block, const Index& next) {
    std::vector<Prefetch> nextBlock;
    for (std::size_t i = 0; i < emitters.size(); ++i) {
      emitters[i].setTile(0, next);
      for (const Side side : {Side::In, Side::Out}) {
        if (schedules[i].use(side) == CacheUse::Prefetched)
          nextBlock.emplace_back(emitters[i], side, Prefetch::Extent::Block);
      }
    }
    for (std::size_t i = 0; i < emitters.size(); ++i) {
      const Count tiles = tilesInBlock[i];
      source.comment(concat("pass ", i + 1));
      source.scope({}, [&] {
        forEach(source, tiles, [&](const Index& tile) {
          std::vector<Prefetch> prefetches;
          for (const Prefetch& whole : nextBlock) {
            prefetches.push_back(
                whole.share(static_cast<Count>(i), std::ssize(emitters)).share(tile, tiles));
          }
          emitters[i].setTile(tile, block);
          emitCpuTile(emitters[i], schedules[i], prefetches);
        });
      });
    }
  });
}

}  // namespace

void emitCpuPasses(KernelScope& scope, const LaunchPlan& launch) {
  const std::span passes(launch.passes);
  std::vector<Emitter> emitters;
  std::vector<CpuSchedule> schedules;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    declareCallbackMemory(emitters.emplace_back(scope, i));
    openViews(emitters.back());
    schedules.push_back(std::get<CpuSchedule>(passes[i].schedule));
  }
  if (passes.size() == 1) {
    emitLonePass(emitters.front(), schedules.front());
  } else {
    emitChain(emitters, schedules, tilesInBlockOf(passes), launch.ringBlocks());
  }
  if (schedules.back().sinkUse == CacheUse::Bypassed)
    scope.source().effect(splice("CLFFT_END_STREAMS();"));
}

}  // namespace clfft
