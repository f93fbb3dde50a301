// A block is a range of an index that is a loop in every pass: an item of the batch, a plane of a
// volume, or a few columns of a split line. Such an index is found by its stride, which is the same
// where one pass stores and the next one loads.
#include "plan/fusion/blocks.hpp"

#include <algorithm>
#include <numeric>

#include "model/access.hpp"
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
    const Count start = scalarStride(neighbour, axis, facing);
    for (const Count edge : {start, saturatingProduct(start, axis.length)}) {
      for (std::size_t i = 0; i < pass.loops.size(); ++i) {
        const Count stride = scalarStride(pass, pass.loops[i], side);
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

/// The scalars that one side of a pass reaches, seen from one of its loops:
///   offset + (index of the loop) * stride + (less than `below`) + (a multiple of `above`)
struct Reach {
  Count offset = 0;
  Count stride = 0;  ///< 0 if a map moves elements along the loop
  Count below = 1;
  Count above = 0;
  Count end = 0;  ///< of all of them
};

/// A Reach cannot describe what lies before a line's first element.
bool hasKnownReach(const Pass& pass) {
  return std::none_of(kSides.begin(), kSides.end(), [&](Side side) {
    return reverses(pass, side) || pass.view(side).isSection();
  });
}

Reach reachOf(const Pass& pass, Side side, std::size_t position) {
  const View& view = pass.view(side);
  const auto isMapped = [&](const Axis& axis) {
    return view.map && (axis.position != 0 || axis.residue != 0);
  };
  const Axis& loop = pass.loops[position];
  const Count stride = isMapped(loop) ? 0 : scalarStride(pass, loop, side);
  Reach reach{
      .offset = view.offset, .stride = stride, .end = view.offset + stride * (loop.length - 1) + 1};
  const auto add = [&](Count step, Count length) {
    if (length == 1) return;
    reach.end += step * (length - 1);
    if (step < stride) reach.below += step * (length - 1);
    if (step >= stride) reach.above = std::gcd(reach.above, step);
  };
  const Count scalars = scalarsPerStride(view.format.layout);
  add(1, scalars);
  if (view.map) add(view.map->stride * scalars, storedLength(view.map->segments));
  if (view.format.pairStride && (!view.map || view.map->spread == 1))
    add(*view.format.pairStride, 2);
  for (const Axis& axis : tileAxes(pass, side)) {
    if (!isMapped(axis)) add(scalarStride(pass, axis, side), axis.length);
  }
  for (const Axis& other : pass.loops) {
    if (&other != &loop && !isMapped(other)) add(scalarStride(pass, other, side), other.length);
  }
  return reach;
}

/// Whether two views of one buffer meet only where their loops of `length` have the same index.
bool meetOnlyAtEqualIndices(const Reach& a, const Reach& b, Count length) {
  if (a.end <= b.offset || b.end <= a.offset) return true;
  const Count above = std::gcd(a.above, b.above);
  return a.offset == b.offset && a.stride == b.stride && std::max(a.below, b.below) <= a.stride &&
         (above == 0 || above >= a.stride * length);
}

/// Whether no pass writes, at one index of the loop, what another pass reaches at another.
bool separates(std::span<const Pass> passes, const SharedLoop& shared, Overlap overlap) {
  const Count length = passes.front().loops[shared.front()].length;
  for (std::size_t writer = 0; writer < passes.size(); ++writer) {
    const View& sink = passes[writer].sink;
    const Reach written = reachOf(passes[writer], Side::Out, shared[writer]);
    for (std::size_t other = 0; other < passes.size(); ++other) {
      for (const Side side : kSides) {
        const View& view = passes[other].view(side);
        const bool sameBuffer = view.buffer == sink.buffer;
        if (other == writer || (!sameBuffer && overlapOf(view, sink, overlap) == Overlap::None))
          continue;
        const bool comparable = (sameBuffer || overlap == Overlap::SameStart) &&
                                view.format.encoding == sink.format.encoding;
        if (!comparable ||
            !meetOnlyAtEqualIndices(written, reachOf(passes[other], side, shared[other]), length))
          return false;
      }
    }
  }
  return true;
}

/// How many neighbouring indices of the loop a block takes: enough for its bytes, and for runs of
/// whole cache lines.
Count indicesInBlock(std::span<const Pass> passes, const SharedLoop& shared, Count leastBytes) {
  constexpr Count kLeastRunBytes = 128;
  const Count length = passes.front().loops[shared.front()].length;
  Count least = ceilDiv(leastBytes, std::max<Count>(blockBytes(passes) / length, 1));
  for (std::size_t i = 0; i < passes.size(); ++i) {
    for (const Side side : kSides) {
      const Count stride =
          passes[i].loops[shared[i]].stride(side) * accessOf(passes[i], side).strideBytes;
      least = std::max(least, ceilDiv(kLeastRunBytes, std::max<Count>(stride, 1)));
    }
  }
  const std::vector<Count> counts = divisorsUpTo(length, length / least);
  return counts.empty() ? length : length / counts.back();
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

}  // namespace

bool readEachOther(std::span<const Pass> passes) {
  return std::adjacent_find(passes.begin(), passes.end(), [](const Pass& a, const Pass& b) {
           return b.source.buffer != a.sink.buffer || b.source.offset != a.sink.offset;
         }) == passes.end();
}

std::vector<Pass> inBlocks(std::span<const Pass> passes, Overlap overlap, Count leastBytes) {
  std::vector<Pass> cut(passes.begin(), passes.end());
  if (!std::all_of(cut.begin(), cut.end(), hasKnownReach)) return cut;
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
