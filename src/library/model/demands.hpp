// What a run's buffers, and the caller's habits, demand of a plan. None of it changes the result.
#pragma once

#include "model/filter.hpp"

namespace clfft {

/// What planning aims at.
enum class Effort {
  Full,   ///< the fastest kernels
  Quick,  ///< kernels that many sizes share
};

struct Demands {
  Overlap overlap = Overlap::None;
  bool writeOnlyOutput = false;     ///< no pass may read it back
  bool mayStartOdd = false;         ///< even complex data: in place, it starts where its samples do
  Count scratchLimit = kUnbounded;  ///< in bytes; beyond it, the work is cut into slices
  bool avoidScratch = false;        ///< prefer a slower plan to one that needs scratch
  Count rowsWithoutScratch = 0;     ///< the same, for packed rows of up to this many points
  bool separateCallbacks = false;   ///< no kernel may contain both callbacks

  /// An accessor's data is in memory that something else writes or reads. So no item's stores may
  /// overtake another item's loads, as they do in fused passes.
  bool callbacksShareMemory = false;

  /// The passes are those that the lines of early tuning files name. An axis with a map or weights
  /// has a pass to itself, and interleaved lines stay out of the tile.
  bool keepsEarlyPasses = false;

  Effort effort = Effort::Full;

  /// If set, the program's one batch index had this length before, and its kernels serve again.
  std::optional<Count> longerBatch;

  /// If set, the filter's buffer holds this already.
  std::optional<FilterSpectrum> spectrum;

  bool operator==(const Demands&) const = default;
};

/// All that a plan depends on, beside the device.
struct Request {
  Program program;
  Demands demands;

  bool operator==(const Request&) const = default;
};

struct RequestHash {
  std::size_t operator()(const Request& request) const noexcept;
};

}  // namespace clfft
