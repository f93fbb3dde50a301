#include "codegen/cpu/nest.hpp"

#include "codegen/cpu/unstaged.hpp"
#include "codegen/steps/constants.hpp"
#include "codegen/steps/operations.hpp"

namespace clfft {
namespace {

void readInputs(Emitter& emitter, const Phase& phase, const LocalTile& tile, Task& task) {
  const Permute* gather = phase.permute(Permute::Direction::Gather);
  for (auto& [at, used, value] : task.elements) {
    const Coordinates from = gather != nullptr ? permuted(emitter, *gather, at) : at;
    if (gather != nullptr && gather->inPairs) {
      const auto [pair, part] = from.front().divide(2);
      value = {tile.readPart(along(from, 0, pair), part, used), {}};
    } else {
      value = phase.takesReals ? Complex{tile.readPart(from, 0, used), {}} : tile.read(from, used);
    }
  }
}

void writeResults(const Phase& phase, const LocalTile& tile, const Task& task) {
  const Permute* scatter = phase.permute(Permute::Direction::Scatter);
  for (const auto& [at, used, value] : task.elements) {
    if (scatter != nullptr && scatter->inPairs) {
      const auto [pair, part] = at.front().divide(2);
      tile.writePart(along(at, 0, pair), part, value.re, used);
    } else {
      tile.write(at, value, used);
    }
  }
}

void runTask(Emitter& emitter, const Nest& nest, Task& task) {
  nest.from ? readInputs(emitter, *nest.phase, *nest.from, task) : loadUnstaged(emitter, task);
  applyOperations(emitter, *nest.phase, task);
  nest.to ? writeResults(*nest.phase, *nest.to, task) : storeUnstaged(emitter, task);
}

void emitTask(Emitter& emitter, const Nest& nest, std::span<const Index> counters) {
  Coordinates own(nest.phase->tasks.size() + 1);
  Index number;
  Count tasks = 1;
  for (std::size_t i = 0; i < counters.size(); ++i) {
    number = number * nest.loops[i].length + counters[i];
    tasks *= nest.loops[i].length;
    Index& coordinate = own[nest.loops[i].dimension];
    coordinate = coordinate + counters[i] * nest.loops[i].weight;
  }
  for (const Prefetch& prefetch : nest.prefetches) prefetch.share(number, tasks).emit();
  emitter.source().comment(nest.title);
  Task task = emitter.task(*nest.phase, own);
  // A CPU has few registers, and its compilers keep close to the order of the source.
  const auto run = [&] { runTask(emitter, nest, task); };
  emitter.lanes() > 1 ? emitter.source().interleaved(run) : run();
  emitter.source().flush();
}

/// Stages that work in place leave the parts that one of their loops steps through independent.
bool shareLoop(const Nest& a, const Nest& b, std::size_t depth) {
  const auto isInnerStage = [&](const Nest& nest) {
    return nest.from && nest.phase->worksInPlace() &&
           std::get_if<Stage>(nest.phase->opening()) != nullptr && depth < nest.loops.size();
  };
  return isInnerStage(a) && isInnerStage(b) && a.loops[depth].stepsLike(b.loops[depth]);
}

/// Only the first and the last of a Mirror's pairs can be one bin twice. With those apart, the
/// others need no guards.
void emitLoop(Source& source, const Nest& nest, std::size_t depth,
              const std::function<void(const Index&)>& body) {
  const DigitLoop& loop = nest.loops[depth];
  const auto* mirror = std::get_if<Mirror>(nest.phase->opening());
  if (mirror == nullptr || mirror->axis != loop.dimension || loop.length < 3)
    return forEach(source, loop.length, body);
  source.scope({}, [&] { body(0); });
  source.scope({}, [&] { forEach(source, loop.length - 2, [&](const Index& i) { body(i + 1); }); });
  source.scope({}, [&] { body(loop.length - 1); });
}

/// `counters` are those of the loops that are open.
void emitWithin(Emitter& emitter, std::span<const Nest> nests, std::vector<Index> counters) {
  const std::size_t depth = counters.size();
  while (!nests.empty()) {
    std::size_t sharing = 1;
    while (sharing < nests.size() && shareLoop(nests[sharing - 1], nests[sharing], depth))
      ++sharing;
    if (depth == nests.front().loops.size()) {
      emitTask(emitter, nests.front(), counters);
    } else {
      emitLoop(emitter.source(), nests.front(), depth, [&](const Index& counter) {
        counters.push_back(counter);
        emitWithin(emitter, nests.first(sharing), counters);
        counters.pop_back();
      });
    }
    nests = nests.subspan(sharing);
  }
}

}  // namespace

void emitNests(Emitter& emitter, std::span<const Nest> nests) {
  emitWithin(emitter, nests, {});
}

}  // namespace clfft
