#include "codegen/gpu/fused.hpp"

#include "codegen/gpu/body.hpp"
#include "codegen/gpu/discard.hpp"
#include "codegen/memory/callbacks.hpp"
#include "codegen/memory/elements.hpp"
#include "model/discards.hpp"

namespace clfft {

namespace {

/// What a group does if it belongs to one pass.
struct Turn {
  Condition taken;
  Index block;
  Index tile;
};

Index blockCount(KernelScope& scope) {
  return Index::computed(scope.source(),
                         splice("(clfft_index)", scope.use(Number{CountRole::Blocks})));
}

Turn turnOf(KernelScope& scope, const TileOrder& order, std::size_t pass) {
  Source& source = scope.source();
  const auto [round, slot] = groupNumber(source).divide(order.groupsInRound());
  const Index blocks = blockCount(scope);
  const Count first = order.firstSlot(pass);
  const Index progress = order.progress(pass, round);
  const Index block = order.block(progress);
  const Index tile = order.tile(pass, progress, slot - first);
  return {.taken = within(slot, first, order.firstSlot(pass + 1)) && !less(progress, 0) &&
                   less(block, blocks) && less(tile, order.tilesInBlock(pass)),
          .block = block,
          .tile = tile};
}

bool mayDiscard(const KernelScope& scope, std::size_t pass) {
  return pass > 0 && mayDiscardAfter(scope.pass(pass - 1).pass);
}

/// An accessor's stores cannot be streamed, and would push the waiting data out of the cache. So
/// that asks to be kept instead, but only if it will not stay on after the launch.
bool wantsSourceKept(const KernelScope& scope, std::size_t pass) {
  const auto& [own, schedule] = scope.pass(pass);
  return own.sink.format.accessor && mayDiscard(scope, pass) &&
         discardsAll(own, std::get<GpuSchedule>(schedule));
}

void emitTurn(KernelScope& scope, const TileOrder& order, std::size_t pass, const Turn& turn,
              const LaunchPlan& launch) {
  Source& source = scope.source();
  // Now that the turn is taken, their ranges are known.
  const Index block = Index::computed(source, turn.block.code());
  const Index tile = Index::computed(source, turn.tile.code(), order.tilesInBlock(pass) - 1);
  const auto meet = [&](const char* macro, std::size_t earlier, const Index& ofBlock,
                        const Condition& due = {}) {
    const Code counters = splice(scope.use(BufferRole{Buffer::Counters}));
    source.effect(splice(macro, "(", due.always() ? splice("1") : due.code(), ", ",
                         order.counter(earlier, ofBlock).pointerInto(counters), ", ",
                         order.tilesInBlock(earlier), ", ",
                         order.tilesInBlock((earlier + 1) % order.passCount()), ");"));
  };
  const std::size_t last = order.passCount() - 1;
  const bool streams = launch.streams();
  const Count ring = launch.ringBlocks();
  Emitter emitter(scope, pass);
  emitter.setTile(tile, block);
  emitter.setStreams(Side::In, streams && pass == 0);
  emitter.setStreams(Side::Out, streams && pass == last);
  if (streams && pass < last && wantsSourceKept(scope, pass + 1)) emitter.keepSink();
  if (pass > 0) {
    meet("CLFFT_WAIT", pass - 1, block);
    source.effect(splice("barrier(CLK_GLOBAL_MEM_FENCE);"));
  }
  const auto& schedule = std::get<GpuSchedule>(scope.pass(pass).schedule);
  const auto discard = [&] {
    if (streams && mayDiscard(scope, pass)) discardSource(emitter, schedule);
  };
  std::function<void()> awaitPlace;
  if (pass == 0 && ring > 0)
    awaitPlace = [&] { meet("CLFFT_WAIT", last, block - ring, !less(block, ring)); };
  // A signal waits until the stores before it have arrived. After the last pass's stores, that cost
  // up to 8% on an H100.
  std::function<void()> yieldPlace;
  if (pass == last && ring > 0) {
    yieldPlace = [&] {
      discard();
      meet("CLFFT_SIGNAL", last, block, less(block + ring, blockCount(scope)));
    };
  }
  declareCallbackMemory(emitter);
  openViews(emitter);
  emitGpuTile(emitter, schedule, awaitPlace, yieldPlace);
  if (!yieldPlace) discard();
  if (pass < last) meet("CLFFT_SIGNAL", pass, block);
}

}  // namespace

void emitFusedPasses(KernelScope& scope, const LaunchPlan& launch) {
  const TileOrder order(launch);
  std::vector<Turn> turns;
  for (std::size_t pass = 0; pass < order.passCount(); ++pass)
    turns.push_back(turnOf(scope, order, pass));
  for (std::size_t pass = 0; pass < order.passCount(); ++pass) {
    scope.source().scope(splice(pass == 0 ? "if (" : "else if (", turns[pass].taken.code(), ")"),
                         [&] {
                           scope.source().comment(concat("pass ", pass + 1));
                           emitTurn(scope, order, pass, turns[pass], launch);
                         });
  }
}

}  // namespace clfft
