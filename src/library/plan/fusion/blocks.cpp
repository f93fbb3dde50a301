// A block is a range of an index that is a loop in every pass: an item of the batch, a plane of a
// volume, or a few columns of a split line. Such an index is found by its stride, which is the same
// where one pass stores and the next one loads.
#include "plan/fusion/blocks.hpp"

#include <algorithm>
#include <numeric>

#include "model/access.hpp"
#include "model/footprint.hpp"
#include "plan/aliasing.hpp"
#include "plan/draft.hpp"

namespace clfft {
namespace {

constexpr std::array kSides{Side::In, Side::Out};

/// For each pass, the position of the same index among its loops.
using SharedLoop = std::vector<std::size_t>;

Count scalarStride(const Pass& pass, const Axis& axis, Side side) {
  return axis.stride(side) * scalarsPerStride(pass.view(side).format.layout);
}

/// Makes two loops of one. The faster has `inner` indices, and keeps the position.
void splitLoop(Pass& pass, std::size_t position, Count inner) {
  Axis& loop = pass.loops[position];
  const Axis outer = loop.timesWeights(inner, loop.length / inner);
  loop.length = inner;
  pass.loops.insert(pass.loops.begin() + static_cast<std::ptrdiff_t>(position) + 1, outer);
}

/// Splits a loop of `pass` where an axis of its neighbour starts or ends, in the memory between
/// them. False if there is no such loop.
bool splitLike(Pass& pass, Side side, const Pass& neighbour) {
  const Side facing = side == Side::In ? Side::Out : Side::In;
  std::vector<Axis> axes = tileAxes(neighbour, facing);
  axes.insert(axes.end(), neighbour.loops.begin(), neighbour.loops.end());
  for (const Axis& axis : axes) {
    const Count start = std::abs(scalarStride(neighbour, axis, facing));
    for (const Count edge : {start, saturatingProduct(start, axis.length)}) {
      for (std::size_t i = 0; i < pass.loops.size(); ++i) {
        const Count stride = std::abs(scalarStride(pass, pass.loops[i], side));
        const Count inner = stride > 0 && edge % stride == 0 ? edge / stride : 1;
        if (inner <= 1 || inner >= pass.loops[i].length || pass.loops[i].length % inner != 0)
          continue;
        splitLoop(pass, i, inner);
        return true;
      }
    }
  }
  return false;
}

/// Undoes the merging of loops, as far as the passes merged different ones.
void splitAlike(std::vector<Pass>& passes) {
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t i = 1; i < passes.size(); ++i) {
      changed = splitLike(passes[i - 1], Side::Out, passes[i]) ||
                splitLike(passes[i], Side::In, passes[i - 1]) || changed;
    }
  }
}

/// Follows a loop of the first pass through the others. Nothing if one of them has it in its tile,
/// or mirrors it.
std::optional<SharedLoop> follow(std::span<const Pass> passes, std::size_t position) {
  SharedLoop shared{position};
  for (std::size_t i = 1; i < passes.size(); ++i) {
    const Axis& stored = passes[i - 1].loops[shared.back()];
    const std::span<const Axis> loops = passes[i].innerLoops();
    const auto loaded = std::find_if(loops.begin(), loops.end(), [&](const Axis& loop) {
      return loop.length == stored.length && scalarStride(passes[i], loop, Side::In) ==
                                                 scalarStride(passes[i - 1], stored, Side::Out);
    });
    if (loaded == loops.end() || passes[i].source.mirrorsAlong(loaded->in)) return std::nullopt;
    shared.push_back(loaded - loops.begin());
  }
  return shared;
}

/// What one side of a pass reaches, for each index of one of its loops.
Footprint footprintAlong(const Pass& pass, Side side, std::size_t position) {
  std::vector<Axis> others = tileAxes(pass, side);
  for (std::size_t i = 0; i < pass.loops.size(); ++i) {
    if (i != position) others.push_back(pass.loops[i]);
  }
  return footprintOf(pass.view(side), side, others, {&pass.loops[position], 1});
}

/// Whether no pass writes, at one index of the loop, what another pass reaches at another.
bool separates(std::span<const Pass> passes, const SharedLoop& shared, Overlap overlap) {
  for (std::size_t writer = 0; writer < passes.size(); ++writer) {
    const View& sink = passes[writer].sink;
    const Footprint written = footprintAlong(passes[writer], Side::Out, shared[writer]);
    for (std::size_t other = 0; other < passes.size(); ++other) {
      for (const Side side : kSides) {
        const View& view = passes[other].view(side);
        if (other == writer ||
            (view.buffer != sink.buffer && overlapOf(view, sink, overlap) == Overlap::None))
          continue;
        // Across passes, a program may count on all loads coming before any store, wherever in its
        // buffer an accessor makes them.
        if (view.format.accessor || sink.format.accessor || !areComparable(view, sink, overlap) ||
            !meetOnlyAtEqualIndices(written, footprintAlong(passes[other], side, shared[other])))
          return false;
      }
    }
  }
  return true;
}

/// How many neighbouring indices of the loop a block takes: enough for its bytes, and for runs of
/// whole cache lines.
Count indicesInBlock(std::span<const Pass> passes, const SharedLoop& shared, Count leastBytes) {
  constexpr Count kLineBytes = 128;
  constexpr Count kLongRunBytes = 8 * kLineBytes;
  const Count length = passes.front().loops[shared.front()].length;
  const Count least = ceilDiv(leastBytes, std::max<Count>(blockBytes(passes) / length, 1));
  std::vector<Count> strides;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    for (const Side side : kSides) {
      strides.push_back(passes[i].loops[shared[i]].spacing(side) *
                        accessOf(passes[i], side).strideBytes);
    }
  }
  // Blocks that share a cache line each fetch it from memory, and each write a part of it.
  for (const Count indices : divisorsUpTo(length, length)) {
    const auto keepsLinesWhole = [&](Count stride) {
      return indices * stride % kLineBytes == 0 || indices * stride >= kLongRunBytes;
    };
    if (indices >= least && std::all_of(strides.begin(), strides.end(), keepsLinesWhole))
      return indices;
  }
  return length;
}

/// Makes one more loop a block loop, faster than those that are so already. False if none can be.
bool cutFurther(std::vector<Pass>& passes, Overlap overlap, Count leastBytes) {
  for (std::size_t position = passes.front().innerLoops().size(); position-- > 0;) {
    std::optional<SharedLoop> shared = follow(passes, position);
    if (!shared) continue;
    const Count indices = indicesInBlock(passes, *shared, leastBytes);
    if (indices == passes.front().loops[position].length) continue;

    std::vector<Pass> cut = passes;
    for (std::size_t i = 0; i < cut.size(); ++i) {
      std::size_t& own = (*shared)[i];
      if (indices > 1) splitLoop(cut[i], own++, indices);
      const std::size_t last = cut[i].innerLoops().size() - 1;
      for (; own < last; ++own) std::swap(cut[i].loops[own], cut[i].loops[own + 1]);
      ++cut[i].blockLoops;
    }
    if (!separates(cut, *shared, overlap)) continue;
    passes = std::move(cut);
    return true;
  }
  return false;
}

bool needsOwnLaunch(const Pass& pass) {
  return pass.kernel || pass.takesTurns || pass.sink.adding != Adding::Never ||
         storesOperands(pass);
}

/// Arrays in scratch have no negative strides.
bool mayWrite(const Pass& pass, const Operand& operand, Overlap overlap) {
  if (pass.sink.buffer != Buffer::Scratch || operand.buffer != Buffer::Scratch)
    return overlapOf({.buffer = pass.sink.buffer}, {.buffer = operand.buffer}, overlap) !=
           Overlap::None;
  const Footprint written =
      footprintOf(pass.sink, Side::Out, tileAxes(pass, Side::Out), pass.loops);
  return written.highest() >= operand.offset &&
         written.lowest() < operand.offset + operand.extent * scalarsPerStride(operand.layout);
}

/// Blocks are proved independent by what passes load and store through their views, and by no more.
/// And each operand is an argument of the kernel, which has room for only so many.
bool mayShareOperands(std::span<const Pass> passes, Overlap overlap) {
  constexpr std::size_t kMostOperands = 16;
  std::size_t count = 0;
  for (const Pass& reader : passes) {
    for (const Operand& operand : operandsOf(reader)) {
      const auto writes = [&](const Pass& pass) { return mayWrite(pass, operand, overlap); };
      if (++count > kMostOperands || std::any_of(passes.begin(), passes.end(), writes))
        return false;
    }
  }
  return true;
}

}  // namespace

bool mayShareLaunch(std::span<const Pass> passes, const Demands& demands) {
  const auto hasCode = [&](Side side) {
    return std::any_of(passes.begin(), passes.end(),
                       [&](const Pass& pass) { return userCodeOf(pass, side) != nullptr; });
  };
  if (std::any_of(passes.begin(), passes.end(), needsOwnLaunch) ||
      !mayShareOperands(passes, demands.overlap))
    return false;
  if (demands.separateCallbacks && hasCode(Side::In) && hasCode(Side::Out)) return false;
  if (demands.callbacksShareMemory && (hasCode(Side::In) || hasCode(Side::Out))) return false;
  return std::adjacent_find(passes.begin(), passes.end(), [](const Pass& a, const Pass& b) {
           return b.source.buffer != a.sink.buffer || b.source.offset != a.sink.offset;
         }) == passes.end();
}

std::vector<Pass> inBlocks(std::span<const Pass> passes, Overlap overlap, Count leastBytes) {
  std::vector<Pass> cut(passes.begin(), passes.end());
  splitAlike(cut);
  while (cutFurther(cut, overlap, leastBytes)) {
  }
  for (Pass& pass : cut) {
    const std::vector<Axis> outer = mergedLoops(std::span(pass.loops).last(pass.blockLoops));
    pass.loops = mergedLoops(pass.innerLoops());
    pass.loops.insert(pass.loops.end(), outer.begin(), outer.end());
    pass.blockLoops = outer.size();
  }
  return cut;
}

Count blockBytes(std::span<const Pass> passes) {
  Count most = 0;
  for (const Pass& pass : passes) {
    for (const Side side : kSides) most = std::max(most, accessOf(pass, side).bytes);
  }
  return most / passes.front().blockCount();
}

}  // namespace clfft
