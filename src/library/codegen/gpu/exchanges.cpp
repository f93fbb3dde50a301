#include "codegen/gpu/exchanges.hpp"

#include <algorithm>

#include "codegen/steps/constants.hpp"

namespace clfft {
namespace {

std::vector<Part> partsBefore(const Phase& phase, bool split) {
  if (phase.takesReals) return {Part::Re};
  return split ? std::vector{Part::Re, Part::Im} : std::vector{Part::Whole};
}

Count scalarsIn(Part held) {
  return held == Part::Whole ? 2 : 1;
}

bool movesPairs(const Permute* permute) {
  return permute != nullptr && permute->inPairs;
}

}  // namespace

Exchanges::Exchanges(Emitter& emitter, const GpuSchedule& schedule,
                     std::span<const Arrangement> arrangements)
    : emitter_(emitter), source_(emitter.source()), split_(schedule.splitExchange) {
  const Count scalar = scalarBytes(source_.precision());
  Count bareBytes = 0;
  Count paddedBytes = 0;
  for (std::size_t i = 0; i + 1 < arrangements.size(); ++i) {
    const Phase& writer = *arrangements[i].phase;
    const Phase& reader = *arrangements[i + 1].phase;
    const std::vector<Part> parts = partsBefore(reader, split_);
    const Count bytes = scalarsIn(parts.front()) * scalar;
    exchanges_.push_back({chooseLayout(arrangements[i], arrangements[i + 1], schedule, bytes),
                          parts, writer.permute(Permute::Direction::Scatter),
                          reader.permute(Permute::Direction::Gather)});
    bareBytes = std::max(bareBytes, product(writer.after) * schedule.lines * bytes);
    paddedBytes = std::max(paddedBytes, exchanges_.back().layout.size() * bytes);
  }
  if (exchanges_.empty()) return;
  source_.comment(
      concat("the tile holds ", bareBytes, " bytes, and ", paddedBytes - bareBytes, " of padding"));
  const Count each = split_ ? scalar : 2 * scalar;
  array_ = emitter.scope().localArray(split_ ? "clfft_real" : "clfft_complex", "tile",
                                      ceilDiv(paddedBytes, each), each);
}

void Exchanges::run(std::size_t i, const std::vector<Task>& from, std::vector<Task>& to) {
  for (const Part held : exchanges_[i].parts) {
    write(i, from, held);
    for (Task& task : to) {
      for (Element& element : task.elements) read(i, element, held);
    }
  }
}

void Exchanges::publish(std::size_t i, const std::vector<Task>& from) {
  write(i, from, exchanges_[i].parts.front());
}

Index Exchanges::scalarAt(std::size_t i, const Coordinates& at, const Index& part) const {
  const Index element = exchanges_[i].layout.address(at, source_);
  return exchanges_[i].parts.front() == Part::Whole ? element * 2 + part : element;
}

Real Exchanges::loadScalar(const Index& index, const Condition& wanted) const {
  return loadReal(source_, index.subscript(arrayOf(Part::Re)), wanted);
}

Exchanges::Half Exchanges::halfAt(std::size_t i, const Coordinates& at, Part held) const {
  const auto [pair, part] = at.front().divide(2);
  return {scalarAt(i, along(at, 0, pair), part),
          held == Part::Whole ? Condition() : differs(part, held == Part::Re ? 1 : 0)};
}

Code Exchanges::arrayOf(Part held) const {
  return held == Part::Whole || split_ ? array_ : splice("((__local clfft_real*)", array_, ")");
}

void Exchanges::barrier() {
  // The first barrier also orders all loads before any store to the same memory.
  source_.effect(splice(inUse_ ? "barrier(CLK_LOCAL_MEM_FENCE);"
                               : "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"));
  source_.flush();
  inUse_ = true;
}

void Exchanges::write(std::size_t i, const std::vector<Task>& tasks, Part held) {
  if (inUse_) barrier();
  for (const Task& task : tasks) {
    for (const auto& [at, used, value] : task.elements) {
      if (movesPairs(exchanges_[i].scatter)) {
        const auto [index, isHeld] = halfAt(i, at, held);
        runIf(source_, task.active && used && isHeld,
              splice(index.subscript(arrayOf(Part::Re)), " = ", value.re.code(source_), ";"));
        continue;
      }
      const Code code = held == Part::Whole
                            ? packed(value, source_)
                            : (held == Part::Re ? value.re : value.im).code(source_);
      const Code slot = exchanges_[i].layout.address(at, source_).subscript(arrayOf(held));
      runIf(source_, task.active && used, splice(slot, " = ", code, ";"));
    }
  }
  barrier();
}

void Exchanges::read(std::size_t i, Element& element, Part held) {
  auto& [at, used, value] = element;
  const Permute* gather = exchanges_[i].gather;
  const Coordinates from = gather != nullptr ? permuted(emitter_, *gather, at) : at;
  if (movesPairs(gather)) {
    const auto [index, isHeld] = halfAt(i, from, held);
    value.re = value.re + loadScalar(index, used && isHeld);
    return;
  }
  const Code slot = exchanges_[i].layout.address(from, source_).subscript(arrayOf(held));
  if (held == Part::Whole) {
    value = loadComplex(source_, slot, used);
  } else {
    (held == Part::Re ? value.re : value.im) = loadReal(source_, slot, used);
  }
}

}  // namespace clfft
