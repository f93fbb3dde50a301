#include "plan/aliasing.hpp"

#include "model/footprint.hpp"

namespace clfft {

Overlap overlapOf(const View& a, const View& b, Overlap problem) {
  if (a.buffer == b.buffer) return a.offset == b.offset ? Overlap::SameStart : Overlap::None;
  return a.buffer == Buffer::Scratch || b.buffer == Buffer::Scratch ? Overlap::None : problem;
}

bool areComparable(const View& a, const View& b, Overlap problem) {
  return (a.buffer == b.buffer || problem == Overlap::SameStart) &&
         a.format.encoding == b.format.encoding;
}

bool linesAreIndependent(const LineAccesses& lines, Overlap problem) {
  const auto& [source, sink, read, written, loops] = lines;
  if (overlapOf(source, sink, problem) == Overlap::None) return true;
  return areComparable(source, sink, problem) &&
         meetOnlyAtEqualIndices(footprintOf(source, Side::In, read, loops),
                                footprintOf(sink, Side::Out, written, loops));
}

bool isRaceFree(const Pass& pass, Overlap problem) {
  return overlapOf(pass.source, pass.sink, problem) == Overlap::None ||
         linesAreIndependent({pass.source, pass.sink, tileAxes(pass, Side::In),
                              tileAxes(pass, Side::Out), pass.loops},
                             problem);
}

}  // namespace clfft
