#include "codegen/gpu/tile_layout.hpp"

#include <algorithm>
#include <array>

namespace clfft {
namespace {

/// Local memory serves 32 banks of 4 bytes in a cycle on nearly every GPU.
constexpr Count kBankRowBytes = 128;
constexpr Count kSampledThreads = 96;

/// The coordinates that each of the first work-items touches in one instruction.
using WaveAccess = std::vector<std::vector<Count>>;

/// The accesses to the first and the last element of a task; the others are much the same.
std::vector<WaveAccess> sampleAccesses(const Arrangement& arrangement, Side side,
                                       const GpuSchedule& schedule) {
  const Phase& phase = *arrangement.phase;
  const Extents box = withLines(phase.tasks, schedule.lines);
  std::vector<WaveAccess> accesses(2);
  for (Count thread = 0; thread < std::min({kSampledThreads, schedule.threads, product(box)});
       ++thread) {
    const Coordinates task = unflatten(thread, box, arrangement.order);
    const std::vector<Element> elements =
        side == Side::In ? inputsOf(phase, task, Wanted::FirstAndLast)
                         : outputsOf(phase.closing(), task, Wanted::FirstAndLast);
    for (std::size_t i = 0; i < accesses.size(); ++i) {
      std::vector<Count>& at = accesses[i].emplace_back();
      for (const Index& index : (i == 0 ? elements.front() : elements.back()).at)
        at.push_back(index.max());
    }
  }
  return accesses;
}

/// The cycles that local memory takes for the accesses. Counting stops once there are more than
/// `enough`.
Count cyclesFor(const std::vector<WaveAccess>& accesses, const TileLayout& layout, Count banks,
                Count enough = kUnbounded) {
  Count cycles = 0;
  for (const WaveAccess& access : accesses) {
    for (Count first = 0; first < std::ssize(access) && cycles <= enough; first += banks) {
      std::array<Count, kBankRowBytes / 4> hits{};
      for (Count thread = first; thread < std::min<Count>(first + banks, std::ssize(access));
           ++thread) {
        ++hits.at(layout.address(access[thread]) & (banks - 1));
      }
      cycles += *std::max_element(hits.begin(), hits.end());
    }
  }
  return cycles;
}

/// The stage, if any, whose butterflies meet this exchange at several long spectra. Those
/// work-items are a whole spectrum apart.
const Stage* stageWithSpans(const Phase& writer, const Phase& reader) {
  for (const auto& [operation, backwards] :
       {std::pair(writer.closing(), false), std::pair(reader.opening(), true)}) {
    const auto* stage = std::get_if<Stage>(operation);
    if (stage != nullptr && (stage->symmetry == Symmetry::RealOutput) == backwards &&
        stage->longSpectra() > 1)
      return stage;
  }
  return nullptr;
}

std::vector<TileLayout::Padding> paddingsFor(const Phase& writer, const Phase& reader,
                                             Count banks) {
  const Stage* stage = stageWithSpans(writer, reader);
  std::vector<TileLayout::Padding> paddings;
  for (Count afterSpan = 0; afterSpan < (stage != nullptr ? banks : 1); ++afterSpan) {
    for (Count afterRow = 0; afterRow < banks; ++afterRow) {
      TileLayout::Padding padding{.afterRow = afterRow};
      if (stage != nullptr) padding = {stage->axis, stage->longSpectrum(), afterSpan, afterRow};
      paddings.push_back(padding);
    }
  }
  return paddings;
}

}  // namespace

TileLayout::TileLayout(const Extents& box, std::span<const std::size_t> order,
                       const Padding& padding)
    : padding_(padding), strides_(box.size()) {
  for (const std::size_t dimension : order) {
    strides_[dimension] = size_;
    size_ *= box[dimension];
    if (dimension == padding.axis) size_ += box[dimension] / padding.span * padding.afterSpan;
    if (dimension == order.front()) size_ += padding.afterRow;
  }
}

TileLayout::TileLayout(const Extents& box, std::span<const std::size_t> order,
                       const Swizzle& swizzle)
    : TileLayout(box, order, Padding{}) {
  swizzle_ = swizzle;
  size_ = roundUp(size_, swizzle.banks);
}

template <class T>
T TileLayout::unswizzled(const std::vector<T>& at) const {
  T sum = padding_.afterSpan == 0 ? T(0) : at[padding_.axis] / padding_.span * padding_.afterSpan;
  for (std::size_t i = 0; i < strides_.size(); ++i) sum = sum + at[i] * strides_[i];
  return sum;
}

Count TileLayout::address(const std::vector<Count>& at) const {
  const Count plain = unswizzled(at);
  const auto [banks, rowsPerKey] = swizzle_;
  return banks == 1 ? plain : plain ^ (plain / banks / rowsPerKey % banks);
}

Index TileLayout::address(const Coordinates& at, Source& source) const {
  const auto [banks, rowsPerKey] = swizzle_;
  if (banks == 1) return unswizzled(at);
  const auto [row, column] = unswizzled(at).divide(banks);
  return row * banks + exclusiveOr(column, row / rowsPerKey % banks, banks, source);
}

TileLayout chooseLayout(const Arrangement& writer, const Arrangement& reader,
                        const GpuSchedule& schedule, Count elementBytes) {
  const Extents box = withLines(writer.phase->after, schedule.lines);
  const Count banks = kBankRowBytes / elementBytes;
  std::vector<WaveAccess> accesses = sampleAccesses(writer, Side::Out, schedule);
  for (WaveAccess& access : sampleAccesses(reader, Side::In, schedule)) {
    accesses.push_back(std::move(access));
  }

  TileLayout best(box, reader.order, TileLayout::Padding{});
  std::pair bestCost(cyclesFor(accesses, best, banks), best.size());
  Count withoutConflicts = 0;
  for (const WaveAccess& access : accesses) withoutConflicts += ceilDiv(std::ssize(access), banks);
  const auto consider = [&](const TileLayout& layout, Count weight) {
    if (layout.size() * elementBytes > schedule.localBudget ||
        std::pair(weight * withoutConflicts, layout.size()) >= bestCost)
      return;
    const std::pair cost(weight * cyclesFor(accesses, layout, banks, bestCost.first / weight),
                         layout.size());
    if (cost >= bestCost) return;
    best = layout;
    bestCost = cost;
  };
  for (const auto* order : {&reader.order, &writer.order}) {
    for (const TileLayout::Padding& padding : paddingsFor(*writer.phase, *reader.phase, banks))
      consider({box, *order, padding}, 1);
    // A swizzle takes an instruction for each address, so it must save more than half the cycles.
    for (Count rowsPerKey = 1; rowsPerKey * banks < product(box); rowsPerKey *= 2)
      consider({box, *order, TileLayout::Swizzle{banks, rowsPerKey}}, 2);
    if (reader.order == writer.order) break;
  }
  return best;
}

}  // namespace clfft
