#include "plan/formula/homes.hpp"

#include <algorithm>
#include <map>

#include "plan/job.hpp"

namespace clfft {
namespace {

std::vector<HomeId> homesReadBy(const Sweep& sweep) {
  std::vector<HomeId> read = sweep.operands();
  if (sweep.source) read.push_back(sweep.source->home);
  return read;
}

/// The home whose memory this one has in the end.
HomeId ownerOf(HomeId id, std::span<const Home> homes) {
  while (const std::optional<HomeId> host = homes[id].host) id = *host;
  return id;
}

void moveInto(Home& guest, HomeId host, std::pair<AxisId, AxisId> renamed) {
  guest.host = host;
  guest.renamed = renamed;
  guest.strides.clear();
}

/// From the last sweep to the first, so that a run of them can all work in the last one's sink.
void workInPlace(Sweeps& plan, Reuse reuse) {
  std::vector<Count> reads(plan.homes.size());
  for (const Sweep& sweep : plan.sweeps) {
    for (const HomeId id : homesReadBy(sweep)) ++reads[id];
  }
  for (const Home& home : plan.homes) {
    if (home.host && !home.strides.empty()) ++reads[*home.host];
  }
  const auto isFree = [](const Home& home) { return home.scalars > 0 && !home.host; };
  for (auto sweep = plan.sweeps.rbegin(); sweep != plan.sweeps.rend(); ++sweep) {
    if (!sweep->source || sweep->isPiece || !sweep->source->shifts.empty()) continue;
    const HomeId sourceId = sweep->source.value().home;
    Home& source = plan.homes[sourceId];
    Home& sink = plan.homes[sweep->sink];
    const AxisId from = sweep->transforms.empty() ? 0 : sweep->transforms.front().from;
    const AxisId to = sweep->transforms.empty() ? 0 : sweep->transforms.back().to;
    std::vector<Count> lengths = source.lengths;
    std::swap(lengths[from], lengths[to]);
    lengths.back() = sink.lengths.back();
    const bool isInOutput = plan.homes[ownerOf(sweep->sink, plan.homes)].buffer != Buffer::Scratch;
    if (!isFree(source) || reads[sourceId] > 1 || source.layout != sink.layout ||
        lengths != sink.lengths)
      continue;
    if (sweep->inputs > 1) {
      if (sweep->outputs <= sweep->inputs && isFree(sink)) moveInto(sink, sourceId, {to, from});
    } else if (sweep->outputs == 1 && (!isInOutput || reuse == Reuse::ScratchAndOutputs)) {
      moveInto(source, sweep->sink, {from, to});
    }
  }
}

/// Gives a home the buffer, the offset and the strides that follow from its host's.
void resolve(HomeId id, std::span<Home> homes) {
  Home& home = homes[id];
  const std::optional<HomeId> hostId = std::exchange(home.host, std::nullopt);
  if (!hostId) return;
  resolve(*hostId, homes);
  const Home& host = homes[*hostId];
  home.buffer = host.buffer;
  home.offset = host.offset + home.member * host.strides.back() * scalarsPerStride(host.layout);
  if (!home.strides.empty()) return;
  home.strides = host.strides;
  std::swap(home.strides[home.renamed.first], home.strides[home.renamed.second]);
}

/// The parts of scratch that are in use.
class ScratchMap {
 public:
  /// The lowest offset that has room.
  Count take(Count scalars) {
    Count offset = 0;
    for (const auto& [start, end] : taken_) {
      if (saturatingSum(offset, scalars) <= start) break;
      offset = roundUp(end, kScratchAlignment);
    }
    taken_[offset] = saturatingSum(offset, scalars);
    return offset;
  }

  void release(Count offset) { taken_.erase(offset); }
  [[nodiscard]] Count end() const { return taken_.empty() ? 0 : taken_.rbegin()->second; }

 private:
  std::map<Count, Count> taken_;
};

/// Whether the sweep itself loads an element of its source more than once.
bool readsSourceAgain(const Sweep& sweep, std::span<const Home> homes) {
  const Reading& source = sweep.source.value();
  const auto isSource = [&](HomeId id) {
    return ownerOf(id, homes) == ownerOf(source.home, homes);
  };
  const auto repeats = [&](const SweepLoop& loop) {
    return loop.length > homes[source.home].lengths[loop.axis];
  };
  const std::vector<HomeId> operands = sweep.operands();
  return !source.fixed.empty() || std::any_of(operands.begin(), operands.end(), isSource) ||
         std::any_of(sweep.loops.begin(), sweep.loops.end(), repeats);
}

/// Whether it would store each element where it is already.
bool isIdle(const Sweep& sweep, std::span<const Home> homes) {
  const std::vector<Term>& terms = sweep.functions.front().terms;
  return sweep.source && sweep.transforms.empty() && terms.size() == 1 &&
         homes[sweep.source->home].host == sweep.sink;
}

}  // namespace

Home temporaryHome(std::span<const AxisId> order, std::span<const Count> lengths, Layout layout,
                   Pitch pitch, Count members) {
  std::vector<Axis> axes(lengths.size() + 1);
  axes.back() = {.length = members, .in = std::ssize(order) + 1};
  for (Count rank = std::ssize(order); const AxisId axis : order)
    axes[axis] = {.length = lengths[axis], .in = rank--};
  const Array array = temporary(axes, Side::In, pitch, layout);
  Home home{.layout = layout, .scalars = scratchEndOf(array)};
  for (const auto& [length, stride] : array.shape) {
    home.lengths.push_back(length);
    home.strides.push_back(length > 1 ? stride : 0);
  }
  return home;
}

Count settle(Sweeps& plan, Reuse reuse) {
  std::vector<Home>& homes = plan.homes;
  std::vector<Sweep>& sweeps = plan.sweeps;
  if (reuse != Reuse::None) workInPlace(plan, reuse);
  std::erase_if(sweeps, [&](const Sweep& sweep) { return isIdle(sweep, plan.homes); });

  std::map<HomeId, std::size_t> lastUse;
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    lastUse[ownerOf(sweeps[i].sink, homes)] = i;
    for (const HomeId id : homesReadBy(sweeps[i])) lastUse[ownerOf(id, homes)] = i;
  }
  ScratchMap scratch;
  std::vector<bool> isPlaced(homes.size());
  Count end = 0;
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    Sweep& sweep = sweeps[i];
    if (const HomeId id = ownerOf(sweep.sink, homes); homes[id].scalars > 0 && !isPlaced[id]) {
      homes[id].offset = scratch.take(homes[id].scalars);
      isPlaced[id] = true;
    }
    sweep.scratchStart = scratch.end();
    end = std::max(end, scratch.end());
    if (sweep.source) {
      const HomeId owner = ownerOf(sweep.source->home, homes);
      const bool isNeededLater = lastUse[owner] > i && owner != ownerOf(sweep.sink, homes);
      sweep.isSourceReadAgain = isNeededLater || readsSourceAgain(sweep, homes);
    }
    for (const auto& [id, last] : lastUse) {
      if (last == i && isPlaced[id]) scratch.release(homes[id].offset);
    }
  }
  for (HomeId id = 0; id < homes.size(); ++id) resolve(id, homes);
  return end;
}

bool losesInput(const Sweeps& plan) {
  std::vector<Buffer> written;
  const auto isLost = [&](HomeId id) {
    const Home& home = plan.homes[id];
    const bool isInput = id < plan.arrays && home.buffer != arrayBuffer(id);
    return isInput && std::find(written.begin(), written.end(), home.buffer) != written.end();
  };
  for (const Sweep& sweep : plan.sweeps) {
    // A pass may overwrite its own source, since it is checked for races.
    if (sweep.source && isLost(sweep.source->home)) return true;
    written.push_back(plan.homes[sweep.sink].buffer);
    for (const HomeId id : sweep.operands(Operator::Store))
      written.push_back(plan.homes[id].buffer);
    const std::vector<HomeId> operands = sweep.operands();
    if (std::any_of(operands.begin(), operands.end(), isLost)) return true;
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the check loses track in this loop
    if (sweep.source && !sweep.source->shifts.empty() && isLost(sweep.source->home)) return true;
  }
  return false;
}

}  // namespace clfft
