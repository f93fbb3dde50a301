// Whether a pass may write the memory that it reads.
#pragma once

#include "model/pass.hpp"

namespace clfft {

/// How two views lie relative to each other, given how the problem's input and output do.
Overlap overlapOf(const View& a, const View& b, Overlap problem);

/// Whether the footprints of two views that overlap count the same scalars from the same start.
bool areComparable(const View& a, const View& b, Overlap problem);

/// The memory that some work reads and writes. Each combination of the loops' indices is a line.
struct LineAccesses {
  View source;
  View sink;
  std::vector<Axis> read;     ///< the axes of one line, as they lie in the source
  std::vector<Axis> written;  ///< and in the sink
  std::vector<Axis> loops;
};

/// True if the views are disjoint, or if each line provably writes nothing that another reads.
bool linesAreIndependent(const LineAccesses& lines, Overlap problem);

/// The same for a pass. A group loads its whole tile before it stores any of it.
bool isRaceFree(const Pass& pass, Overlap problem);

}  // namespace clfft
