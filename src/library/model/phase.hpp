// A scheduled pass, cut at the points where data must move between work-items or loop iterations.
#pragma once

#include <variant>
#include <vector>

#include "model/schedule.hpp"

namespace clfft {

/// One Stockham stage of a Dft. It twiddles `radix` spectra of `done` bins each, and its
/// butterflies combine them into one spectrum. With real output it does the same backwards: the
/// butterflies divide one spectrum into `radix`, and then it twiddles those.
struct Stage {
  std::size_t axis = 0;
  Count length = 1;  ///< of the axis, if every bin were kept
  Count radix = 1;
  Count done = 1;   ///< the product of `inner` and the radices of the stages with shorter spectra
  Count inner = 1;  ///< see Dft
  Symmetry symmetry = Symmetry::None;

  /// Task j has butterflies j and span() - j, and task 0 has 0 and span() / 2. So it holds the
  /// mirror image of each of its bins.
  bool isPaired = false;

  /// A task has the same butterfly of this many members of a stack. See Evaluate::joinsDfts.
  Count members = 1;

  [[nodiscard]] Count butterfliesInTask() const { return isPaired ? 2 : members; }

  /// Spectra of one bin need none. Those are the samples, so with a Symmetry they are real.
  [[nodiscard]] bool hasTwiddles() const { return done > inner; }
  [[nodiscard]] Symmetry butterflySymmetry() const {
    return hasTwiddles() ? Symmetry::None : symmetry;
  }

  /// The elements in one of the short spectra, and in a long one.
  [[nodiscard]] Count shortSpectrum() const { return keptBins(done, symmetry); }
  [[nodiscard]] Count longSpectrum() const { return keptBins(done * radix, symmetry); }
  [[nodiscard]] Count longSpectra() const { return length / (done * radix); }

  /// The number of butterflies, and the distance between the short spectra of one.
  [[nodiscard]] Count span() const { return longSpectra() * shortSpectrum(); }

  [[nodiscard]] Count extentAfter() const {
    return symmetry == Symmetry::RealOutput ? span() * radix : longSpectra() * longSpectrum();
  }

  [[nodiscard]] std::string label() const {
    return concat(butterflySymmetry() == Symmetry::None ? "" : "real ", "butterflies of radix ",
                  radix);
  }
};

/// A Step, with each Dft replaced by its stages.
using Operation = StepWith<Stage>;

/// Work that falls into independent tasks: butterflies, mirror pairs or single elements.
struct Phase {
  std::size_t axis = 0;  ///< along which the elements of a task lie
  Count taskSize = 1;    ///< the most elements that a task holds
  Extents tasks;         ///< how many there are along each axis of the tile
  Extents before;
  Extents after;
  std::vector<Operation> operations;  ///< none in a phase that only stages data
  bool takesReals = false;            ///< its inputs have no imaginary parts
  bool holdsReals = false;            ///< its tasks need one register for an element, not two

  /// The first and the last operation that rearranges a task; null if none does.
  [[nodiscard]] const Operation* opening() const;
  [[nodiscard]] const Operation* closing() const;

  [[nodiscard]] bool hasButterflies() const {
    return std::get_if<Stage>(opening()) != nullptr || std::get_if<Stage>(closing()) != nullptr;
  }

  /// Its Permute in this direction, or null. The exchange after a scatter does the reordering, and
  /// so does the exchange before a gather.
  [[nodiscard]] const Permute* permute(Permute::Direction direction) const;

  /// Whether each task can leave its results where its inputs were. A permutation cannot, nor can
  /// what keeps only half of each of several spectra.
  [[nodiscard]] bool worksInPlace() const;
};

std::vector<Phase> phasesOf(const Pass& pass, const Tiling& tiling);

/// The most real numbers of one line that are ever on their way from one phase to the next. A
/// `split` exchange moves the real and the imaginary parts one after the other.
Count exchangedScalars(const std::vector<Phase>& phases, bool split);

}  // namespace clfft
