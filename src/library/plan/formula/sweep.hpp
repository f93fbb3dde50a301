// A formula on its way to passes. A *sweep* takes data from one home to another, through up to two
// transforms along one axis. It is one pass, unless its line is too long for a tile.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "model/formula.hpp"
#include "plan/planner.hpp"

namespace clfft {

/// A place in Sweeps::homes. The first are those of the formula's arrays.
using HomeId = std::size_t;

/// Where a result is stored. Its lists have an entry for each axis of the formula, and then one
/// for the *members* of a stack, which are the inputs or the results of a step that mixes.
struct Home {
  Buffer buffer = Buffer::Scratch;
  Count offset = 0;  ///< in scalars
  Layout layout = Layout::Interleaved;
  Encoding encoding = Encoding::Native;
  std::vector<Count> lengths;  ///< 1 along the axes that it lacks
  std::vector<Count> strides;  ///< until settle(), empty if they are its host's
  Count scalars = 0;           ///< of scratch, if it has no host

  std::optional<HomeId> host;  ///< whose memory it has
  Count member = 0;
  std::pair<AxisId, AxisId> renamed;  ///< one of its axes, and the host's in the same place
};

/// A home's element for each element of a sweep.
struct Reading {
  HomeId home = 0;
  std::vector<std::pair<AxisId, Count>> shifts;  ///< added to the sweep's indices
  std::vector<AxisId> fixed;                     ///< along these, the shift is the whole index

  [[nodiscard]] bool fixes(AxisId axis) const {
    return std::find(fixed.begin(), fixed.end(), axis) != fixed.end();
  }
};

/// A stored value is their sum. Usually there is just one.
using Addends = std::vector<Reading>;

/// An Evaluate step whose loads and stores name readings. Without results, it leaves the values as
/// they are.
struct Function {
  std::vector<Term> terms;
  std::vector<TermId> results;
  std::vector<Reading> readings;
};

struct SweepLoop {
  AxisId axis = 0;  ///< of a Home, so it may be that of the members
  Count length = 1;
  Count step = 1;
  Count sinkStep = 1;
  Count first = 0;
  Count sinkFirst = 0;
  bool takesTurns = false;
};

struct Sweep {
  std::optional<Reading> source;  ///< only one without transforms may have none
  HomeId sink = 0;
  std::vector<SweepLoop> loops;
  std::vector<AxisTransform> transforms;
  std::vector<Function> functions;  ///< before each transform, and after the last
  Count inputs = 1;                 ///< members of the source
  Count outputs = 1;
  Adding adding = Adding::Never;
  bool isOneTile = false;  ///< two transforms must be, unless they are complex and have no stack
  bool isPiece = false;    ///< it does not take each element of its source to one of its sink

  /// Those that its functions load from, or else store to. Only outputs are stored to in that way.
  [[nodiscard]] std::vector<HomeId> operands(Operator use = Operator::Load) const;

  // Set by settle().
  Count scratchStart = 0;
  bool isSourceReadAgain = true;
};

/// A part of a formula's batch.
struct FormulaSlice {
  std::vector<Count> lengths;
  std::vector<Count> firsts;
};

struct Sweeps {
  std::vector<Home> homes;
  std::vector<Sweep> sweeps;
  std::size_t arrays = 0;  ///< of the formula
};

/// The homes must be settled. `firsts` are those of the slice.
Candidate solveSweep(Planner& planner, const Formula& formula, const Sweep& sweep,
                     std::span<const Home> homes, std::span<const Count> firsts);

}  // namespace clfft
