#include "plan/tuning/keys.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "model/overloaded.hpp"
#include "plan/job.hpp"
#include "plan/scheduling/scheduler.hpp"

namespace clfft {
namespace {

std::string wordFor(Precision precision) {
  return precision == Precision::Single ? "single" : "double";
}

std::string wordFor(const View& view) {
  constexpr std::array kLayouts{"interleaved", "planar", "real"};
  const std::string_view encoding = rowOf(view.format.encoding).name;
  return concat(kLayouts.at(static_cast<std::size_t>(view.format.layout)),
                view.format.accessor ? "+callback" : "", encoding.empty() ? "" : "+", encoding);
}

std::string_view wordFor(Basis basis) {
  // clang-format off
  switch (basis) {
    case Basis::Fourier:        return "dft";
    case Basis::Cosine:         return "dct";
    case Basis::Sine:           return "dst";
    case Basis::CircularFilter: return "conv";
    case Basis::LinearFilter:   break;
  }
  // clang-format on
  return "lconv";
}

std::string wordFor(const Dimension& axis) {
  std::string word = concat(wordFor(axis.basis), axis.isCosine() ? concat(axis.type) : "", "=",
                            axis.length, ":", axis.in, ":", axis.out);
  if (axis.isFiltered()) word += concat("+taps:", axis.taps, ":", axis.origin);
  for (const Side side : {Side::In, Side::Out}) {
    const char* name = side == Side::In ? "+in" : "+out";
    if (!axis.segments(side).empty()) word += concat(name, ":", axis.stored(side).length);
    if (axis.weights(side)) word += concat(name, "weights");
  }
  return word;
}

/// Beside its axes.
std::string wordsFor(const Action& action) {
  return std::visit(
      Overloaded{[](const Transform& node) {
                   return concat(node.kind != Kind::Complex ? "halved " : "",
                                 node.addsImages ? "whole" : "");
                 },
                 [](const Convolution& node) {
                   return concat(node.correlates ? "correlates " : "",
                                 node.filterIndices.empty() ? "" : "filters");
                 },
                 [](const Pointwise& node) {
                   const Call* call = findStep<Call>(node.steps);
                   return concat(hasStep<Magnitude>(node.steps) ? "magnitude " : "",
                                 call == nullptr          ? ""
                                 : call->side == Side::In ? "indexed-in"
                                                          : "indexed-out");
                 },
                 [](const Copy&) { return concat("copy"); },
                 [](const Formula&) { return concat("formula"); },
                 [](const Fixed& node) { return concat("kernel=", node.kernel.name); }},
      action);
}

bool isPlaced(const Pass& pass, Side side) {
  const std::vector<IndexMap>& maps = pass.view(side).maps;
  const auto goesByPlace = [&](const Step& step) {
    const auto* weigh = std::get_if<Weigh>(&step);
    return weigh != nullptr && weigh->side == side;
  };
  return std::any_of(maps.begin(), maps.end(), std::mem_fn(&IndexMap::isPlaced)) ||
         std::any_of(pass.steps.begin(), pass.steps.end(), goesByPlace);
}

}  // namespace

std::string keyOf(const Request& request) {
  const Program& program = request.program;
  const Job job{.from = program.array(Side::In), .to = program.array(Side::Out)};
  constexpr std::array kOverlaps{"", "in-place", "overlapping"};
  std::vector<std::string> words{"problem",
                                 wordFor(program.precision),
                                 wordFor(job.from.view),
                                 wordFor(job.to.view),
                                 kOverlaps.at(static_cast<std::size_t>(request.demands.overlap)),
                                 request.demands.writeOnlyOutput ? "write-only" : ""};
  // The batch is rounded as that of a pass is.
  Pass items;
  for (const Node& node : program.nodes) {
    for (const Along& axis : axesOf(node.action)) {
      words.push_back(wordFor(job.dimension(axis)));
      items.tile.push_back({axis.length});
    }
    words.push_back(wordsFor(node.action));
  }
  for (const std::size_t index : batchIndices(program)) items.loops.push_back(job.loop(index));
  items = representative(items);
  for (const Axis& loop : items.loops)
    words.push_back(concat("loop=", loop.length, ":", loop.in, ":", loop.out));
  return join(pieces(join(words, " "), " "), " ");
}

std::string keyOf(const Pass& whole) {
  const Pass pass = representative(whole);
  std::vector<std::string> words{wordFor(pass.precision)};
  for (const Side side : {Side::In, Side::Out})
    words.push_back(concat(wordFor(pass.view(side)), isPlaced(pass, side) ? "+placed" : ""));
  for (const Axis& axis : pass.tile)
    words.push_back(concat("tile=", axis.length, ":", axis.in, ":", axis.out));
  for (const Axis& axis : pass.loops)
    words.push_back(concat("loop=", axis.length, ":", axis.in, ":", axis.out));
  for (const Step& step : pass.steps) {
    std::visit(
        Overloaded{[&](const Dft& dft) { words.push_back(concat("dft=", dft.length)); },
                   [&](const Twiddle&) { words.emplace_back("twiddle"); },
                   [&](const Product&) { words.emplace_back("product"); }, [](const auto&) {}},
        step);
  }
  return join(words, " ");
}

std::string keyOf(std::span<const Pass> plan) {
  std::vector<std::string> keys;
  for (const Pass& pass : plan) keys.push_back(keyOf(pass));
  return concat("plan ", join(keys, " ; "));
}

}  // namespace clfft
